// Internal forms of calls on UB, which programs without tensors use.
#pragma once

#include "shmsim/ascendc/data_copy.h"
#include "shmsim/ascendc/intrinsics/operands.h"
#include "shmsim/ascendc/vector/arithmetic.h"
#include "shmsim/ascendc/vector/cast.h"
#include "shmsim/ascendc/vector/fill.h"

namespace AscendC {

template <typename To, typename From>
__aicore__ void CastImpl(__ubuf__ To* to, __ubuf__ From* from, RoundMode mode, uint32_t count) {
  using shmsim::ascendc::tensor_at;
  Cast(tensor_at<To>(to), tensor_at<From>(from), mode, count);
}

template <typename T, typename Params, typename Padding>
__aicore__ void DataCopyPadGm2UBImpl(__ubuf__ T* to, __gm__ T* from, const Params& params,
                                     const Padding& padding) {
  GlobalTensor<T> source;
  source.SetGlobalBuffer(from);
  DataCopyPad(shmsim::ascendc::tensor_at<T>(to), source, params, padding);
}

// Under the mask that is set.
template <typename T>
__aicore__ void DuplicateIntrinsicsImpl(__ubuf__ T* to, T value, uint8_t repeats,
                                        uint16_t block_stride, uint8_t repeat_stride) {
  Duplicate<T, false>(shmsim::ascendc::tensor_at<T>(to), value, uint64_t{0}, repeats, block_stride,
                      repeat_stride);
}

#define SHMSIM_ON_POINTERS(Name)                                                                   \
  template <typename T>                                                                            \
  __aicore__ void Name##Impl(__ubuf__ T* to, __ubuf__ T* left, __ubuf__ T* right, int32_t count) { \
    using shmsim::ascendc::tensor_at;                                                              \
    Name(tensor_at<T>(to), tensor_at<T>(left), tensor_at<T>(right), count);                        \
  }                                                                                                \
  template <typename T>                                                                            \
  __aicore__ void Name##sImpl(__ubuf__ T* to, __ubuf__ T* left, const T& right, int32_t count) {   \
    using shmsim::ascendc::tensor_at;                                                              \
    Name##s(tensor_at<T>(to), tensor_at<T>(left), right, count);                                   \
  }
SHMSIM_ON_POINTERS(Add)
SHMSIM_ON_POINTERS(Mul)
SHMSIM_ON_POINTERS(Max)
SHMSIM_ON_POINTERS(Min)
#undef SHMSIM_ON_POINTERS

}  // namespace AscendC
