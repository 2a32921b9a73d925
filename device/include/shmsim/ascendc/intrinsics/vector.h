// The compiler's own calls for the vector unit before dav-3510. Each is a call of Ascend C that
// leaves the mask as it is.
#pragma once

#include "shmsim/ascendc/intrinsics/operands.h"
#include "shmsim/ascendc/vector.h"

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

#define SHMSIM_AT(T, pointer) shmsim::ascendc::tensor_at<T>(pointer)
#define SHMSIM_REPEATS AscendC::MASK_PLACEHOLDER, repeats
#define SHMSIM_STRIDES \
  uint16_t to_block, uint16_t from_block, uint8_t to_repeat, uint8_t from_repeat
#define SHMSIM_UNARY_REPEATS \
  SHMSIM_REPEATS, AscendC::UnaryRepeatParams(to_block, from_block, to_repeat, from_repeat)

#define SHMSIM_UNARY(name, Call)                                                            \
  template <typename T>                                                                     \
  __aicore__ void name(__ubuf__ T* to, __ubuf__ T* from, uint8_t repeats, SHMSIM_STRIDES) { \
    AscendC::Call<T, false>(SHMSIM_AT(T, to), SHMSIM_AT(T, from), SHMSIM_UNARY_REPEATS);    \
  }
SHMSIM_UNARY(vabs, Abs)
SHMSIM_UNARY(vexp, Exp)
SHMSIM_UNARY(vln, Ln)
SHMSIM_UNARY(vnot, Not)
SHMSIM_UNARY(vrec, Reciprocal)
SHMSIM_UNARY(vrelu, Relu)
SHMSIM_UNARY(vrsqrt, Rsqrt)
SHMSIM_UNARY(vsqrt, Sqrt)
#undef SHMSIM_UNARY

// The strides are those of BinaryRepeatParams.
#define SHMSIM_BINARY(name, Call)                                                              \
  template <typename T, typename... Strides>                                                   \
  __aicore__ void name(__ubuf__ T* to, __ubuf__ T* first, __ubuf__ T* second, uint8_t repeats, \
                       Strides... strides) {                                                   \
    AscendC::Call<T, false>(SHMSIM_AT(T, to), SHMSIM_AT(T, first), SHMSIM_AT(T, second),       \
                            SHMSIM_REPEATS, AscendC::BinaryRepeatParams(strides...));          \
  }
SHMSIM_BINARY(vadd, Add)
SHMSIM_BINARY(vaddrelu, AddRelu)
SHMSIM_BINARY(vand, And)
SHMSIM_BINARY(vdiv, Div)
SHMSIM_BINARY(vmadd, FusedMulAdd)
SHMSIM_BINARY(vmaddrelu, MulAddRelu)
SHMSIM_BINARY(vmax, Max)
SHMSIM_BINARY(vmin, Min)
SHMSIM_BINARY(vmul, Mul)
SHMSIM_BINARY(vor, Or)
SHMSIM_BINARY(vsub, Sub)
SHMSIM_BINARY(vsubrelu, SubRelu)
#undef SHMSIM_BINARY

#define SHMSIM_WITH_SCALAR(name, Call)                                                           \
  template <typename T>                                                                          \
  __aicore__ void name(__ubuf__ T* to, __ubuf__ T* from, shmsim::ascendc::Like<T> scalar,        \
                       uint8_t repeats, SHMSIM_STRIDES) {                                        \
    AscendC::Call<T, false>(SHMSIM_AT(T, to), SHMSIM_AT(T, from), scalar, SHMSIM_UNARY_REPEATS); \
  }
SHMSIM_WITH_SCALAR(vadds, Adds)
SHMSIM_WITH_SCALAR(vlrelu, LeakyRelu)
SHMSIM_WITH_SCALAR(vmaxs, Maxs)
SHMSIM_WITH_SCALAR(vmins, Mins)
SHMSIM_WITH_SCALAR(vmuls, Muls)
SHMSIM_WITH_SCALAR(vshl, ShiftLeft)
#undef SHMSIM_WITH_SCALAR

template <typename T>
__aicore__ void vshr(__ubuf__ T* to, __ubuf__ T* from, shmsim::ascendc::Like<T> bits,
                     uint8_t repeats, SHMSIM_STRIDES, bool rounds = false) {
  AscendC::ShiftRight<T, false>(SHMSIM_AT(T, to), SHMSIM_AT(T, from), bits, SHMSIM_UNARY_REPEATS,
                                rounds);
}

// The sums of these two may be wider than the factors.
template <typename T, typename U>
__aicore__ void vaxpy(__ubuf__ T* sums, __ubuf__ U* from, shmsim::ascendc::Like<U> factor,
                      uint8_t repeats, SHMSIM_STRIDES) {
  AscendC::Axpy<T, U, false>(SHMSIM_AT(T, sums), SHMSIM_AT(U, from), factor, SHMSIM_UNARY_REPEATS);
}
template <typename T, typename U, typename... Strides>
__aicore__ void vmla(__ubuf__ T* sums, __ubuf__ U* first, __ubuf__ U* second, uint8_t repeats,
                     Strides... strides) {
  AscendC::MulAddDst<T, U, false>(SHMSIM_AT(T, sums), SHMSIM_AT(U, first), SHMSIM_AT(U, second),
                                  SHMSIM_REPEATS, AscendC::BinaryRepeatParams(strides...));
}

template <typename T>
__aicore__ void vector_dup(__ubuf__ T* to, shmsim::ascendc::Like<T> value, uint8_t repeats,
                           uint16_t to_block, uint16_t, uint8_t to_repeat, uint8_t) {
  AscendC::Duplicate<T, false>(SHMSIM_AT(T, to), value, SHMSIM_REPEATS, to_block, to_repeat);
}

template <typename T>
__aicore__ void vbrcb(__ubuf__ T* to, __ubuf__ T* from, uint16_t to_block, uint16_t to_repeat,
                      uint8_t repeats) {
  AscendC::Brcb(SHMSIM_AT(T, to), SHMSIM_AT(T, from), repeats,
                AscendC::BrcbRepeatParams(to_block, to_repeat));
}

#undef SHMSIM_STRIDES

#define SHMSIM_STRIDES uint16_t to_repeat, uint16_t from_block, uint16_t from_repeat
#define SHMSIM_REDUCE(Call, kind) AscendC::Call<AscendC::ReduceType::kind, T, T, false>
#define SHMSIM_OPERANDS \
  SHMSIM_AT(T, to), SHMSIM_AT(T, from), SHMSIM_REPEATS, to_repeat, from_block, from_repeat
#define SHMSIM_OF_GROUPS(name, Call, kind)                                                  \
  template <typename T>                                                                     \
  __aicore__ void name(__ubuf__ T* to, __ubuf__ T* from, uint8_t repeats, SHMSIM_STRIDES) { \
    SHMSIM_REDUCE(Call, kind)(SHMSIM_OPERANDS);                                             \
  }
SHMSIM_OF_GROUPS(vcgadd, ReduceDataBlock, SUM)
SHMSIM_OF_GROUPS(vcgmax, ReduceDataBlock, MAX)
SHMSIM_OF_GROUPS(vcgmin, ReduceDataBlock, MIN)
SHMSIM_OF_GROUPS(vcpadd, ReducePairElem, SUM)
#undef SHMSIM_OF_GROUPS

#define SHMSIM_EXTREME(name, kind)                                                                \
  template <typename T>                                                                           \
  __aicore__ void name(__ubuf__ T* to, __ubuf__ T* from, uint8_t repeats, SHMSIM_STRIDES,         \
                       Order_t order) {                                                           \
    SHMSIM_REDUCE(ReduceRepeat, kind)(SHMSIM_OPERANDS, static_cast<AscendC::ReduceOrder>(order)); \
  }
SHMSIM_EXTREME(vcmax, MAX)
SHMSIM_EXTREME(vcmin, MIN)
#undef SHMSIM_EXTREME

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
template <typename T>
__aicore__ void vcadd(__ubuf__ T* to, __ubuf__ T* from, uint8_t repeats, SHMSIM_STRIDES,
                      bool into_register)
    __attribute__((diagnose_if(into_register, "shmsim does not simulate a sum into a register",
                               "error")));
#pragma clang diagnostic pop
template <typename T>
__aicore__ void vcadd(__ubuf__ T* to, __ubuf__ T* from, uint8_t repeats, SHMSIM_STRIDES, bool) {
  SHMSIM_REDUCE(ReduceRepeat, SUM)(SHMSIM_OPERANDS);
}

#undef SHMSIM_OPERANDS
#undef SHMSIM_REDUCE
#undef SHMSIM_UNARY_REPEATS
#undef SHMSIM_STRIDES
#undef SHMSIM_REPEATS
#undef SHMSIM_AT
