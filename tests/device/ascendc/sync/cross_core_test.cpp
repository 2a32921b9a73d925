// Order between cores. When operations run late, a missing wait gives wrong data.
#include <numeric>

#include "tests/device/ascendc/device_array.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kCores = 6;

enum class Meeting { hardware, workspace, flag, events, group };

// Only dav-3510 can meet after one pipe.
constexpr SyncAllConfig kAfterStores = {SHMSIM_ARCH == 3510 ? PIPE_MTE3 : PIPE_ALL, PIPE_ALL};

// Each core publishes a number, meets the others, and reads that of its neighbour.
__global__ __mix__(0, 1) void exchange(int32_t* slots, int32_t* workspace, int32_t* out,
                                       Meeting how) {
  const uint32_t own = GetBlockIdx();
  const uint32_t neighbour = (own + 1) % kCores;
  const LocalTensor<int32_t> ub(TPosition::VECIN, 0, 8);
  GroupBarrier<PipeMode::MTE3_MODE> group(reinterpret_cast<uint8_t*>(workspace), kCores, kCores);
  for (uint32_t round = 0; round < 2; ++round) {
    for (uint32_t index = 0; index < 8; ++index) {
      ub.SetValue(index, 100 * round + own);
    }
    DataCopy(global(slots)[8 * (round * kCores + own)], ub, 8);
    if (how == Meeting::hardware) {
      round == 0 ? SyncAll() : SyncAll<true, kAfterStores>();
    } else if (how == Meeting::workspace) {
      SyncAll(global(workspace), ub);
    } else if (how == Meeting::flag) {
      CrossCoreSetFlag<0, PIPE_MTE3>(3);
      CrossCoreWaitFlag(3);
    } else if (how == Meeting::events) {
      IBSet(global(workspace), ub, own, 0);
      IBWait(global(workspace), ub, neighbour, 0);
    } else {
      group.Arrive(own);
      group.Wait(own);
    }
    WriteGmByPassDCache(out + own,
                        ReadGmByPassDCache(out + own) +
                            ReadGmByPassDCache(slots + 8 * (round * kCores + neighbour)));
  }
}

TEST(Cores, MeetInEveryWay) {
  for (const Meeting how :
       {Meeting::hardware, Meeting::workspace, Meeting::flag, Meeting::events, Meeting::group}) {
    DeviceArray<int32_t> slots(16 * kCores), workspace(128 * kCores), out(kCores);
    exchange<<<kCores, 0, nullptr>>>(slots.data(), workspace.data(), out.data(), how);
    EXPECT_EQ(out.read(), (std::vector<int32_t>{102, 104, 106, 108, 110, 100}))
        << static_cast<int>(how);
  }
}

// The two vector cores of a pair swap their numbers.
__global__ __mix__(1, 2) void swap_within_pair(int32_t* slots, int32_t* out) {
  if ASCEND_IS_AIV {
    const uint32_t own = GetBlockIdx();
    const LocalTensor<int32_t> ub(TPosition::VECIN, 0, 8);
    Duplicate(ub, static_cast<int32_t>(own + 1), 8);
    TQueSync<PIPE_V, PIPE_MTE3> filled;
    filled.SetFlag(0);
    filled.WaitFlag(0);
    DataCopy(global(slots)[8 * own], ub, 8);
    CrossCoreSetFlag<1, PIPE_MTE3>(2);
    CrossCoreWaitFlag(2);
    WriteGmByPassDCache(out + own, ReadGmByPassDCache(slots + 8 * (own ^ 1)));
    DataSyncBarrier<MemDsbT::DDR>();
  }
}

TEST(Cores, MeetWithinTheirPair) {
  DeviceArray<int32_t> slots(32), out(4);
  swap_within_pair<<<2, 0, nullptr>>>(slots.data(), out.data());
  EXPECT_EQ(out.read(), (std::vector<int32_t>{2, 1, 4, 3}));
}

__global__ __vector__ void take_turns(int32_t* workspace, int32_t* counter, int32_t* out) {
  const LocalTensor<int32_t> ub(TPosition::VECIN, 0, 64);
  InitDetermineComputeWorkspace(global(workspace), ub);
  for (int64_t round = 0; round < 2; ++round) {
    WaitPreBlock(global(workspace), ub);
    const int32_t turn = ReadGmByPassDCache(counter);
    WriteGmByPassDCache(counter, turn + 1);
    WriteGmByPassDCache(out + round * kCores + GetBlockIdx(), turn);
    NotifyNextBlock(global(workspace), ub);
  }
}

TEST(Cores, TakeTurnsInOrderWhateverTheWorkspaceHeld) {
  DeviceArray workspace(random_values<int32_t>(8 * kCores, 0, 3));
  DeviceArray<int32_t> counter(1), out(2 * kCores);
  std::vector<int32_t> expected(2 * kCores);
  for (const int first : {0, 2 * static_cast<int>(kCores)}) {
    std::iota(expected.begin(), expected.end(), first);
    take_turns<<<kCores, 0, nullptr>>>(workspace.data(), counter.data(), out.data());
    EXPECT_EQ(out.read(), expected);
  }
}

}  // namespace
}  // namespace shmsim::test
