// Internal forms of vector calls, which programs without tensors use.
#pragma once

#include "shmsim/ascendc/vector/arithmetic.h"
#include "shmsim/ascendc/vector/cast.h"

namespace shmsim::ascendc {

template <typename T>
__aicore__ AscendC::LocalTensor<T> tensor_at(__ubuf__ T* start, uint32_t count) {
  return {AscendC::TPosition::VECCALC, static_cast<uint32_t>((uint64_t)start), count};
}

}  // namespace shmsim::ascendc

namespace AscendC {

template <typename To, typename From>
__aicore__ void CastImpl(__ubuf__ To* to, __ubuf__ From* from, RoundMode mode, uint32_t count) {
  using shmsim::ascendc::tensor_at;
  Cast(tensor_at(to, count), tensor_at(from, count), mode, count);
}

#define SHMSIM_ON_POINTERS(Name)                                                                   \
  template <typename T>                                                                            \
  __aicore__ void Name##Impl(__ubuf__ T* to, __ubuf__ T* left, __ubuf__ T* right, int32_t count) { \
    using shmsim::ascendc::tensor_at;                                                              \
    Name(tensor_at(to, count), tensor_at(left, count), tensor_at(right, count), count);            \
  }                                                                                                \
  template <typename T>                                                                            \
  __aicore__ void Name##sImpl(__ubuf__ T* to, __ubuf__ T* left, const T& right, int32_t count) {   \
    using shmsim::ascendc::tensor_at;                                                              \
    Name##s(tensor_at(to, count), tensor_at(left, count), right, count);                           \
  }
SHMSIM_ON_POINTERS(Add)
SHMSIM_ON_POINTERS(Mul)
SHMSIM_ON_POINTERS(Max)
SHMSIM_ON_POINTERS(Min)
#undef SHMSIM_ON_POINTERS

}  // namespace AscendC
