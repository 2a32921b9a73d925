// Shorthands for the twins' kernels.
#pragma once

#include "kernel_operator.h"
#include "twin.h"

#define KERNEL [[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void

using Words = __gm__ int32_t*;
using AscendC::HardEvent;

constexpr int kWords = Job::kWords;
constexpr int kBytes = kWords * sizeof(int32_t);
constexpr int kLine = 16;  // Words.
constexpr int kSet = ACLSHMEM_SIGNAL_SET;
constexpr int kAdd = ACLSHMEM_SIGNAL_ADD;
constexpr int kEqual = ACLSHMEM_CMP_EQ;

template <HardEvent kEvent>
__aicore__ inline void order() {
  AscendC::SetFlag<kEvent>(EVENT_ID0);
  AscendC::WaitFlag<kEvent>(EVENT_ID0);
}

// Clear of the default staging buffer.
__aicore__ inline __ubuf__ int32_t* ub_words(int slot = 0) {
  return reinterpret_cast<__ubuf__ int32_t*>(uint64_t{32768} + slot * 8192);
}

__aicore__ inline AscendC::LocalTensor<int32_t> ub_tensor(int slot = 0, int words = kWords) {
  return {AscendC::TPosition::VECCALC, static_cast<uint32_t>(32768 + slot * 8192),
          static_cast<uint32_t>(words)};
}

__aicore__ inline AscendC::GlobalTensor<int32_t> gm_tensor(Words words) {
  AscendC::GlobalTensor<int32_t> tensor;
  tensor.SetGlobalBuffer(words);
  return tensor;
}

__aicore__ inline int me() { return aclshmem_my_pe(); }
__aicore__ inline int peer() { return 1 - aclshmem_my_pe(); }
__aicore__ inline int core() { return AscendC::GetBlockIdx(); }
__aicore__ inline Words on_peer(Words words) {
  return static_cast<Words>(aclshmem_ptr(words, peer()));
}
__aicore__ inline void barrier() {
  util_set_ffts_config(1);
  aclshmemx_barrier_all_vec();
}
__aicore__ inline void flush(Words word) {
  AscendC::DataCacheCleanAndInvalid<int32_t, AscendC::CacheLine::SINGLE_CACHE_LINE>(
      gm_tensor(word));
}
