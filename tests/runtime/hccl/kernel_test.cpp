// The Hccl class, and the contexts that kernels read for themselves.
#include "group.h"
#include "kernel_operator.h"

namespace shmsim::test {
namespace {

constexpr uint32_t kTile = 64;
constexpr uint8_t kTiles = 3;
constexpr uint32_t kShare = kTile * kTiles;

uint8_t* context_of(testing::Pe& pe) {
  void* context = nullptr;
  EXPECT_EQ(HcclAllocComResourceByTiling(make_group(pe), pe.stream(), nullptr, &context), 0);
  return static_cast<uint8_t*>(context);
}

enum class Fault { none, no_wait, no_commit, no_finalize };

// Gathers tile by tile, and each core notes the last rank's first word of each tile as it arrives.
__global__ __vector__ void gather(GM_ADDR context, int32_t* in, int32_t* out, int32_t* seen,
                                  Fault fault) {
  AscendC::Hccl<> hccl;
  hccl.Init(context);
  const AscendC::HcclHandle handle = hccl.AllGather((GM_ADDR)in, (GM_ADDR)out, kTile,
                                                    AscendC::HCCL_DATA_TYPE_INT32, kShare, kTiles);
  for (uint32_t tile = 0; tile < kTiles; ++tile) {
    if (fault != Fault::no_commit) {
      hccl.Commit(handle);
    }
    if (fault != Fault::no_wait) {
      hccl.Wait(handle);
    }
    seen[16 * AscendC::GetBlockIdx() + tile] = out[(hccl.GetRankDim() - 1) * kShare + tile * kTile];
  }
  if (fault != Fault::no_finalize) {
    hccl.Finalize();
  }
}

void run_gather(testing::Pe& pe, Fault fault) {
  uint8_t* context = context_of(pe);
  for (int round = 0; round < 2; ++round) {
    const auto in = pe.device(values_of(pe.id() + round, kShare));
    const auto out = pe.device<int32_t>(pe.count() * kShare);
    const auto seen = pe.device<int32_t>(32);
    gather<<<2, nullptr, pe.stream()>>>(context, in.data(), out.data(), seen.data(), fault);
    pe.wait();
    if (fault == Fault::none) {
      EXPECT_EQ(out.read(), made_by(out.size(), [&](auto at) {
                  return value_at(at / kShare + round, at % kShare);
                }));
      EXPECT_EQ(seen.read(), made_by(32, [&](auto at) {
                  return at % 16 < kTiles ? value_at(pe.count() - 1 + round, at % 16 * kTile) : 0;
                }));
    }
  }
}

SHMSIM_TEST(HcclClass, RepeatsArriveTileByTileOnEveryCore, pes({1, 4}).seeds(2)) {
  run_gather(pe, Fault::none);
}
SHMSIM_TEST(HcclClass, ReadWithoutAWaitIsARace, expect_finding("race")) {
  run_gather(pe, Fault::no_wait);
}
SHMSIM_TEST(HcclClass, WaitWithoutACommitDeadlocks, expect_finding("deadlock")) {
  run_gather(pe, Fault::no_commit);
}
SHMSIM_TEST(HcclClass, MissingFinalizeIsNamed, expect_finding("api-misuse")) {
  run_gather(pe, Fault::no_finalize);
}

// As projects do, this knows the records by their bytes alone.
__global__ __vector__ void find_window(GM_ADDR context, uint32_t rank, bool is_linked,
                                       uint64_t* found) {
  AscendC::Hccl<> hccl;
  hccl.Init(context);
  const auto* words = reinterpret_cast<uint64_t*>(context);
  found[0] =
      is_linked ? reinterpret_cast<uint64_t*>(words[2984 / 8 + 2 * rank + 1])[1] : words[4 + rank];
  found[1] = reinterpret_cast<uint64_t>(hccl.GetWindowsInAddr(rank));
  found[2] = words[2];
  found[3] = words[3];
}

void expect_layout(testing::Pe& pe, bool is_linked) {
  const auto found = pe.device<uint64_t>(4);
  find_window<<<1, nullptr, pe.stream()>>>(context_of(pe), pe.right(), is_linked, found.data());
  pe.wait();
  const std::vector<uint64_t> words = found.read();
  EXPECT_NE(words[0], 0U);
  EXPECT_EQ(words[0], words[1]);
  EXPECT_EQ(words[2], uint64_t{3} << 32 | pe.id());
  EXPECT_EQ(words[3], 7U << 20);
}

SHMSIM_TEST(HcclContext, IsFlatOnThe910B, pes(3).set("HCCL_BUFFSIZE", "7")) {
  expect_layout(pe, false);
}
SHMSIM_TEST(HcclContext, IsLinkedOnThe910C,
            pes(3).set("HCCL_BUFFSIZE", "7").set("SHMSIM_CHIP", "910C")) {
  expect_layout(pe, true);
}

}  // namespace
}  // namespace shmsim::test
