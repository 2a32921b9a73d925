// Votes, shuffles and reductions among the lanes of a warp that reach the call together.
#pragma once

#include "simt_api/device_types.h"

namespace shmsim::simt {

__aicore__ inline uint32_t rank_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

template <typename T>
__aicore__ inline T shuffle(Shuffle kind, T value, uint32_t operand, int32_t width) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a shuffle carries at most 8 bytes");
  return ascendc::from_bits<T>(shmsim_warp_shuffle(kind, ascendc::to_bits(value), operand, width));
}

template <typename T>
__aicore__ inline T reduce(ascendc::AtomicKind kind, T value) {
  return ascendc::from_bits<T>(
      shmsim_warp_reduce(kind, element_type_of<T>, ascendc::to_bits(value)));
}

}  // namespace shmsim::simt

__aicore__ inline int32_t laneid() { return shmsim::simt::rank_in_block() % warpSize; }
__aicore__ inline int32_t lanemask_eq() { return 1U << laneid(); }
__aicore__ inline int32_t lanemask_lt() { return (1U << laneid()) - 1; }
__aicore__ inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
__aicore__ inline int32_t lanemask_gt() { return ~lanemask_le(); }
__aicore__ inline int32_t lanemask_ge() { return ~lanemask_lt(); }

__aicore__ inline uint32_t asc_ballot(int32_t vote) { return shmsim_warp_ballot(vote != 0); }
__aicore__ inline uint32_t asc_activemask() { return asc_ballot(1); }
__aicore__ inline int32_t asc_any(int32_t vote) { return asc_ballot(vote) != 0; }
__aicore__ inline int32_t asc_all(int32_t vote) { return asc_ballot(vote == 0) == 0; }

#define SHMSIM_SIMT_SHUFFLE(name, kind)                                               \
  template <typename T>                                                               \
  __aicore__ inline T name(T value, uint32_t operand, int32_t width = warpSize) {     \
    return shmsim::simt::shuffle(shmsim::simt::Shuffle::kind, value, operand, width); \
  }
SHMSIM_SIMT_SHUFFLE(asc_shfl, index)
SHMSIM_SIMT_SHUFFLE(asc_shfl_up, up)
SHMSIM_SIMT_SHUFFLE(asc_shfl_down, down)
SHMSIM_SIMT_SHUFFLE(asc_shfl_xor, butterfly)
#undef SHMSIM_SIMT_SHUFFLE

// Types narrower than `int` are promoted, as the vendor's overloads do.
#define SHMSIM_SIMT_REDUCE(kind)                                            \
  template <typename T>                                                     \
  __aicore__ inline auto asc_reduce_##kind(T value) {                       \
    return shmsim::simt::reduce(shmsim::ascendc::AtomicKind::kind, +value); \
  }
SHMSIM_SIMT_REDUCE(add)
SHMSIM_SIMT_REDUCE(max)
SHMSIM_SIMT_REDUCE(min)
#undef SHMSIM_SIMT_REDUCE
