// The SIMT interface under its C++ names, in AscendC::Simt.
#pragma once

#include "simt_api/common_functions.h"
#include "simt_api/device_functions.h"

namespace AscendC::Simt {

using Dim3 = dim3;

template <auto kFunction, typename... Arguments>
__aicore__ inline void VF_CALL(Dim3 threads, Arguments... arguments) {
  asc_vf_call<kFunction>(threads, arguments...);
}

template <int32_t kAxis = 0>
__aicore__ inline uint32_t GetThreadIdx() {
  return kAxis == 0 ? threadIdx.x : kAxis == 1 ? threadIdx.y : threadIdx.z;
}
template <int32_t kAxis = 0>
__aicore__ inline uint32_t GetThreadNum() {
  return kAxis == 0 ? blockDim.x : kAxis == 1 ? blockDim.y : blockDim.z;
}
__aicore__ inline uint32_t GetBlockIdx() { return blockIdx.x; }
__aicore__ inline uint32_t GetBlockNum() { return gridDim.x; }
__aicore__ inline int32_t GetWarpSize() { return warpSize; }

#define SHMSIM_SIMT_ALIAS(Name, function)               \
  template <typename = void, typename... Arguments>     \
  __aicore__ inline auto Name(Arguments... arguments) { \
    return function(arguments...);                      \
  }
SHMSIM_SIMT_ALIAS(ThreadBarrier, asc_syncthreads)
SHMSIM_SIMT_ALIAS(ThreadFence, asc_threadfence)
SHMSIM_SIMT_ALIAS(WarpAllSync, asc_all)
SHMSIM_SIMT_ALIAS(WarpAnySync, asc_any)
SHMSIM_SIMT_ALIAS(WarpBallotSync, asc_ballot)
SHMSIM_SIMT_ALIAS(WarpActiveMask, asc_activemask)
SHMSIM_SIMT_ALIAS(WarpShflSync, asc_shfl)
SHMSIM_SIMT_ALIAS(WarpShflUpSync, asc_shfl_up)
SHMSIM_SIMT_ALIAS(WarpShflDownSync, asc_shfl_down)
SHMSIM_SIMT_ALIAS(WarpShflXorSync, asc_shfl_xor)
SHMSIM_SIMT_ALIAS(WarpReduceAddSync, asc_reduce_add)
SHMSIM_SIMT_ALIAS(WarpReduceMaxSync, asc_reduce_max)
SHMSIM_SIMT_ALIAS(WarpReduceMinSync, asc_reduce_min)
SHMSIM_SIMT_ALIAS(AtomicAdd, asc_atomic_add)
SHMSIM_SIMT_ALIAS(AtomicSub, asc_atomic_sub)
SHMSIM_SIMT_ALIAS(AtomicExch, asc_atomic_exch)
SHMSIM_SIMT_ALIAS(AtomicMax, asc_atomic_max)
SHMSIM_SIMT_ALIAS(AtomicMin, asc_atomic_min)
SHMSIM_SIMT_ALIAS(AtomicInc, asc_atomic_inc)
SHMSIM_SIMT_ALIAS(AtomicDec, asc_atomic_dec)
SHMSIM_SIMT_ALIAS(AtomicCas, asc_atomic_cas)
SHMSIM_SIMT_ALIAS(AtomicAnd, asc_atomic_and)
SHMSIM_SIMT_ALIAS(AtomicOr, asc_atomic_or)
SHMSIM_SIMT_ALIAS(AtomicXor, asc_atomic_xor)
SHMSIM_SIMT_ALIAS(Brev, __brev)
SHMSIM_SIMT_ALIAS(Clz, __clz)
SHMSIM_SIMT_ALIAS(Popc, __popc)
SHMSIM_SIMT_ALIAS(Ffs, __ffs)
SHMSIM_SIMT_ALIAS(BytePerm, __byte_perm)
#undef SHMSIM_SIMT_ALIAS

#define SHMSIM_THROUGH_FLOAT(Name, function)                                             \
  template <typename T, typename... Others>                                              \
  __aicore__ inline T Name(T x, Others... others) {                                      \
    return shmsim::simt::in_mode(                                                        \
        static_cast<T>(function(static_cast<float>(x), static_cast<float>(others)...))); \
  }
SHMSIM_THROUGH_FLOAT(Round, __builtin_roundf)
SHMSIM_THROUGH_FLOAT(Rint, __builtin_rintf)
SHMSIM_THROUGH_FLOAT(Floor, __builtin_floorf)
SHMSIM_THROUGH_FLOAT(Ceil, __builtin_ceilf)
SHMSIM_THROUGH_FLOAT(Trunc, __builtin_truncf)
SHMSIM_THROUGH_FLOAT(Sqrt, __builtin_sqrtf)
SHMSIM_THROUGH_FLOAT(Rsqrt, 1 / __builtin_sqrtf)
SHMSIM_THROUGH_FLOAT(Exp, __builtin_expf)
SHMSIM_THROUGH_FLOAT(Log, __builtin_logf)
SHMSIM_THROUGH_FLOAT(Sin, __builtin_sinf)
SHMSIM_THROUGH_FLOAT(Cos, __builtin_cosf)
SHMSIM_THROUGH_FLOAT(Tanh, __builtin_tanhf)
SHMSIM_THROUGH_FLOAT(Erf, __builtin_erff)
SHMSIM_THROUGH_FLOAT(Pow, __builtin_powf)
SHMSIM_THROUGH_FLOAT(Mod, __builtin_fmodf)
SHMSIM_THROUGH_FLOAT(Fma, __builtin_fmaf)
#undef SHMSIM_THROUGH_FLOAT

template <typename T>
__aicore__ inline bool IsNan(T x) {
  return x != x;
}
template <typename T>
__aicore__ inline bool IsInf(T x) {
  return __builtin_isinf(static_cast<float>(x));
}
template <typename T>
__aicore__ inline bool IsFinite(T x) {
  return !IsNan(x) && !IsInf(x);
}
template <typename T>
__aicore__ inline T Abs(T x) {
  return x <= 0 ? T{} - x : x;
}
template <typename T>
__aicore__ inline T Max(T x, T y) {
  return x < y || IsNan(x) ? y : x;
}
template <typename T>
__aicore__ inline T Min(T x, T y) {
  return y < x || IsNan(x) ? y : x;
}

template <typename T>
__aicore__ inline T MulHi(T x, T y) {
  using Wide = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
  return static_cast<T>(static_cast<Wide>(x) * y >> 8 * sizeof(T));
}

// Division by a number for which the caller has worked out a multiplier and a shift.
template <typename T>
__aicore__ inline T UintDiv(T dividend, T magic, T shift) {
  return (MulHi(dividend, magic) + dividend) >> shift;
}

}  // namespace AscendC::Simt
