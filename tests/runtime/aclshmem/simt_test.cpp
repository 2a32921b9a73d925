#define USE_SIMT

#include "shmsim/testing.h"

namespace {

constexpr int kCount = 64;
constexpr int kParts = 4;

// Each part of the right neighbour's inbox is filled in another way.
__simt_vf__ inline void send(__gm__ int32_t* inbox, __gm__ int32_t* outbox,
                             __ubuf__ int32_t* staging) {
  const int me = simt::aclshmem_my_pe();
  const int right = (me + 1) % simt::aclshmem_n_pes();
  const uint32_t thread = threadIdx.x;
  simt::aclshmem_int32_p(inbox + thread, simt::aclshmem_int32_g(outbox + thread, me), right);
  simt::aclshmem_put32(inbox + kCount + thread, outbox + thread, 1, right);

  const uint32_t first = thread / warpSize * warpSize;
  simt::aclshmemx_int32_get_warp(staging + first, outbox + first, warpSize, me);
  simt::aclshmemx_putmem_nbi_warp(inbox + 2 * kCount + first, staging + first,
                                  warpSize * sizeof(int32_t), right);
  simt::aclshmemx_int32_put_block(inbox + 3 * kCount, staging, kCount, right);
}

__global__ __vector__ void send_by_threads(__gm__ int32_t* inbox, __gm__ int32_t* outbox) {
  __ubuf__ int32_t staging[kCount];
  asc_vf_call<send>(dim3(kCount), inbox, outbox, staging);
  AscendC::PipeBarrier<PIPE_ALL>();
}

std::vector<int32_t> words_of(int pe, int parts) {
  std::vector<int32_t> words(parts * kCount);
  for (int index = 0; index < parts * kCount; ++index) {
    words[index] = 1000 * pe + index % kCount;
  }
  return words;
}

SHMSIM_TEST(SimtTransfers, ReachTheNeighbourFromThreadsWarpsAndBlocks, pes(3)) {
  auto outbox = pe.symmetric(words_of(pe.id(), 1));
  auto inbox = pe.symmetric<int32_t>(kParts * kCount);
  send_by_threads<<<1, nullptr, pe.stream()>>>(inbox.data(), outbox.data());
  pe.wait_all();
  EXPECT_EQ(inbox.read(), words_of(pe.left(), kParts));
}

}  // namespace
