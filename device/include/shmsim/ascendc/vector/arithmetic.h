// Arithmetic and logic on tensors. Each name is one row of a table, in the count and mask forms.
#pragma once

#include "shmsim/ascendc/vector/operands.h"

namespace shmsim::ascendc {

template <typename T, typename U>
__aicore__ inline void compute(const Formula& formula, const Repeats& repeats,
                               const AscendC::LocalTensor<T>& dst,
                               const AscendC::LocalTensor<U>& src,
                               const AscendC::UnaryRepeatParams& strides = {}) {
  compute(formula, repeats, lanes_of(dst, strides.dstBlkStride, strides.dstRepStride),
          lanes_of(src, strides.srcBlkStride, strides.srcRepStride));
}

template <typename T, typename U>
__aicore__ inline void combine_tensors(const Formula& formula, const Repeats& repeats,
                                       const AscendC::LocalTensor<T>& dst,
                                       const AscendC::LocalTensor<U>& src0,
                                       const AscendC::LocalTensor<U>& src1,
                                       const AscendC::BinaryRepeatParams& strides = {}) {
  compute(formula, repeats, lanes_of(dst, strides.dstBlkStride, strides.dstRepStride),
          lanes_of(src0, strides.src0BlkStride, strides.src0RepStride),
          lanes_of(src1, strides.src1BlkStride, strides.src1RepStride));
}

// Only calls whose rows name a result may have one of another type.
template <const chip_table::Instruction& kCall, typename T, typename First, typename Second>
__aicore__ __forceinline__ void require_with_scalar() {
  using Source = typename ElementOfEither<First, Second>::Type;
  static_assert(
      kCall.rows->results != chip_table::kAnyType || element_type_of<T> == element_type_of<Source>,
      "the destination must have the type of the source");
  chip_table::require<kCall, Source, T>();
  require_scalar_second<First, Second>();
}

// dav-2201 takes 32-bit tensors for And and Or, but goes on counting 16-bit elements.
template <typename T>
__aicore__ inline auto as_counted_bits(const AscendC::LocalTensor<T>& tensor) {
  if constexpr (kArch == 2201 && sizeof(T) == 4) {
    return tensor.template ReinterpretCast<uint16_t>();
  } else {
    return tensor;
  }
}

template <int kSingleSide, typename T, typename First, typename Second>
__aicore__ inline void combine_with_scalar(const Formula& formula, const Repeats& repeats,
                                           const AscendC::LocalTensor<T>& dst, const First& first,
                                           const Second& second,
                                           const AscendC::UnaryRepeatParams& strides = {}) {
  compute(formula, repeats, lanes_of(dst, strides.dstBlkStride, strides.dstRepStride),
          side_of<0, kSingleSide>(first, second, strides.srcBlkStride, strides.srcRepStride),
          side_of<1, kSingleSide>(first, second, strides.srcBlkStride, strides.srcRepStride));
}

}  // namespace shmsim::ascendc

namespace AscendC {

// In these, `Source` is the sources' element type, and the last arguments are further template
// parameters, each after a comma.
#define SHMSIM_FORMULA(Name, op, flags) {#Name, shmsim::ascendc::ElementOp::op, flags}
#define SHMSIM_MASK_FORM shmsim::ascendc::MaskArgument mask, uint8_t repeatTime
#define SHMSIM_MASKED shmsim::ascendc::masked<isSetMask>(mask, repeatTime)

#define SHMSIM_REQUIRE_MASKED(Name, Source, ...) \
  SHMSIM_REQUIRE(Name, Source, __VA_ARGS__);     \
  SHMSIM_REQUIRE(CallWithMask, Source)

#define SHMSIM_UNARY(Name, op, flags, ...)                                                       \
  template <typename T __VA_ARGS__>                                                              \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {    \
    SHMSIM_REQUIRE(Name, T, T);                                                                  \
    shmsim::ascendc::compute(SHMSIM_FORMULA(Name, op, flags), shmsim::ascendc::counted(count),   \
                             dst, src);                                                          \
  }                                                                                              \
  template <typename T, bool isSetMask = true __VA_ARGS__>                                       \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, SHMSIM_MASK_FORM,   \
                       const UnaryRepeatParams& strides) {                                       \
    SHMSIM_REQUIRE_MASKED(Name, T, T);                                                           \
    shmsim::ascendc::compute(SHMSIM_FORMULA(Name, op, flags), SHMSIM_MASKED, dst, src, strides); \
  }

#define SHMSIM_BINARY_OF(Name, op, flags, Source, Types, ...)                                   \
  template <Types __VA_ARGS__>                                                                  \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,              \
                       const LocalTensor<Source>& src1, int32_t count) {                        \
    SHMSIM_REQUIRE(Name, Source, T);                                                            \
    shmsim::ascendc::combine_tensors(SHMSIM_FORMULA(Name, op, flags),                           \
                                     shmsim::ascendc::counted(count), dst, src0, src1);         \
  }                                                                                             \
  template <Types, bool isSetMask = true __VA_ARGS__>                                           \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,              \
                       const LocalTensor<Source>& src1, SHMSIM_MASK_FORM,                       \
                       const BinaryRepeatParams& strides) {                                     \
    SHMSIM_REQUIRE_MASKED(Name, Source, T);                                                     \
    shmsim::ascendc::combine_tensors(SHMSIM_FORMULA(Name, op, flags), SHMSIM_MASKED, dst, src0, \
                                     src1, strides);                                            \
  }
#define SHMSIM_BITWISE(Name, op)                                                                  \
  template <typename T>                                                                           \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0,                     \
                       const LocalTensor<T>& src1, int32_t count) {                               \
    using namespace shmsim::ascendc;                                                              \
    SHMSIM_REQUIRE(Name, T);                                                                      \
    combine_tensors(SHMSIM_FORMULA(Name, op, 0), counted(count), as_counted_bits(dst),            \
                    as_counted_bits(src0), as_counted_bits(src1));                                \
  }                                                                                               \
  template <typename T, bool isSetMask = true>                                                    \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0,                     \
                       const LocalTensor<T>& src1, SHMSIM_MASK_FORM,                              \
                       const BinaryRepeatParams& strides) {                                       \
    SHMSIM_REQUIRE(Name##WithMask, T);                                                            \
    shmsim::ascendc::combine_tensors(SHMSIM_FORMULA(Name, op, 0), SHMSIM_MASKED, dst, src0, src1, \
                                     strides);                                                    \
  }
#define SHMSIM_TWO_TYPES typename T, typename U
#define SHMSIM_BINARY(Name, op, flags) SHMSIM_BINARY_OF(Name, op, flags, T, typename T, )
#define SHMSIM_MIXED(Name, op, flags) SHMSIM_BINARY_OF(Name, op, flags, U, SHMSIM_TWO_TYPES, )

// The scalar may stand on either side, and may be the first element of a tensor. The second pair
// serves calls that spell out two types.
#define SHMSIM_WITH_SCALAR(Name, op, flags)                                                       \
  template <typename = BinaryDefaultType, bool isSetMask = true,                                  \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename First,       \
            typename Second>                                                                      \
  __aicore__ void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1,          \
                       int32_t count) {                                                           \
    using namespace shmsim::ascendc;                                                              \
    require_with_scalar<shmsim::chip_table::Name, T, First, Second>();                            \
    combine_with_scalar<config.scalarTensorIndex>(SHMSIM_FORMULA(Name, op, flags),                \
                                                  counted<isSetMask>(count), dst, src0, src1);    \
  }                                                                                               \
  template <typename = BinaryDefaultType, bool isSetMask = true,                                  \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename First,       \
            typename Second>                                                                      \
  __aicore__ void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1,          \
                       SHMSIM_MASK_FORM, const UnaryRepeatParams& strides) {                      \
    using namespace shmsim::ascendc;                                                              \
    require_with_scalar<shmsim::chip_table::Name, T, First, Second>();                            \
    SHMSIM_REQUIRE(CallWithMask, T);                                                              \
    combine_with_scalar<config.scalarTensorIndex>(SHMSIM_FORMULA(Name, op, flags), SHMSIM_MASKED, \
                                                  dst, src0, src1, strides);                      \
  }                                                                                               \
  template <typename T, typename U, bool isSetMask = true>                                        \
  __aicore__ void Name(const LocalTensor<T>& dst,                                                 \
                       const LocalTensor<shmsim::ascendc::Like<U>>& src,                          \
                       shmsim::ascendc::Like<U> scalar, int32_t count) {                          \
    Name<BinaryDefaultType, isSetMask>(dst, src, scalar, count);                                  \
  }                                                                                               \
  template <typename T, typename U, bool isSetMask = true>                                        \
  __aicore__ void Name(                                                                           \
      const LocalTensor<T>& dst, const LocalTensor<shmsim::ascendc::Like<U>>& src,                \
      shmsim::ascendc::Like<U> scalar, SHMSIM_MASK_FORM, const UnaryRepeatParams& strides) {      \
    Name<BinaryDefaultType, isSetMask>(dst, src, scalar, mask, repeatTime, strides);              \
  }

#define SHMSIM_RECTIFIES_AND_CASTS \
  SHMSIM_RECTIFIES | (shmsim::ascendc::kArch == 2201 ? shmsim::ascendc::kDropsNan : 0)
#define SHMSIM_RECTIFIES shmsim::ascendc::kRectifies
#define SHMSIM_CONFIGURED shmsim::ascendc::flags_of(config.algo)

SHMSIM_UNARY(Abs, absolute, 0, )
SHMSIM_UNARY(Neg, negate, 0, )
SHMSIM_UNARY(Not, bit_not, 0, )
SHMSIM_UNARY(Relu, copy, SHMSIM_RECTIFIES, )
SHMSIM_UNARY(Exp, exp, SHMSIM_CONFIGURED, , const ExpConfig& config = DEFAULT_EXP_CONFIG)
SHMSIM_UNARY(Ln, ln, SHMSIM_CONFIGURED, , const LnConfig& config = DEFAULT_LN_CONFIG)
SHMSIM_UNARY(Sqrt, square_root, SHMSIM_CONFIGURED, , const SqrtConfig& config = DEFAULT_SQRT_CONFIG)
SHMSIM_UNARY(Rsqrt, reciprocal_square_root, SHMSIM_CONFIGURED, ,
             const RsqrtConfig& config = DEFAULT_RSQRT_CONFIG)
SHMSIM_UNARY(Reciprocal, reciprocal, SHMSIM_CONFIGURED, ,
             const ReciprocalConfig& config = DEFAULT_RECIPROCAL_CONFIG)

SHMSIM_BINARY(Add, add, 0)
SHMSIM_BINARY(Sub, subtract, 0)
SHMSIM_BINARY(Mul, multiply, 0)
SHMSIM_BINARY(Max, maximum, 0)
SHMSIM_BINARY(Min, minimum, 0)
SHMSIM_BITWISE(And, bit_and)
SHMSIM_BITWISE(Or, bit_or)
SHMSIM_BINARY(Prelu, leaky_relu, 0)
SHMSIM_BINARY(AbsSub, absolute_difference, 0)
SHMSIM_BINARY(FusedAbsSub, absolute_difference, 0)
SHMSIM_BINARY(AddRelu, add, SHMSIM_RECTIFIES)
SHMSIM_BINARY(SubRelu, subtract, SHMSIM_RECTIFIES)
SHMSIM_BINARY(FusedMulAdd, scale_and_add, 0)
SHMSIM_BINARY(MulAddRelu, scale_and_add, SHMSIM_RECTIFIES)
SHMSIM_BINARY(FusedMulAddRelu, scale_and_add, SHMSIM_RECTIFIES)
SHMSIM_BINARY_OF(Div, divide, SHMSIM_CONFIGURED, T, typename T, ,
                 const DivConfig& config = DEFAULT_DIV_CONFIG)

SHMSIM_MIXED(MulAddDst, add_product, 0)
SHMSIM_MIXED(MulCast, multiply, 0)
SHMSIM_MIXED(ExpSub, exp_of_difference, 0)
SHMSIM_MIXED(FusedExpSub, exp_of_difference, 0)
SHMSIM_MIXED(AddReluCast, add, SHMSIM_RECTIFIES_AND_CASTS)
SHMSIM_MIXED(SubReluCast, subtract, SHMSIM_RECTIFIES_AND_CASTS)
SHMSIM_MIXED(AddDeqRelu, add, shmsim::ascendc::kDequantizes | SHMSIM_RECTIFIES)

SHMSIM_WITH_SCALAR(Adds, add, 0)
SHMSIM_WITH_SCALAR(Subs, subtract, 0)
SHMSIM_WITH_SCALAR(Muls, multiply, 0)
SHMSIM_WITH_SCALAR(Divs, divide, shmsim::ascendc::flags_of(DivAlgo::INTRINSIC))
SHMSIM_WITH_SCALAR(Maxs, maximum, 0)
SHMSIM_WITH_SCALAR(Mins, minimum, 0)
SHMSIM_WITH_SCALAR(Ands, bit_and, 0)
SHMSIM_WITH_SCALAR(Ors, bit_or, 0)
SHMSIM_WITH_SCALAR(LeakyRelu, leaky_relu, 0)
SHMSIM_WITH_SCALAR(Axpy, add_product, 0)
SHMSIM_WITH_SCALAR(ShiftLeft, shift_left, 0)
SHMSIM_WITH_SCALAR(ShiftRight, shift_right, 0)

#undef SHMSIM_CONFIGURED
#undef SHMSIM_RECTIFIES
#undef SHMSIM_RECTIFIES_AND_CASTS
#undef SHMSIM_WITH_SCALAR
#undef SHMSIM_MIXED
#undef SHMSIM_BINARY
#undef SHMSIM_TWO_TYPES
#undef SHMSIM_BINARY_OF
#undef SHMSIM_BITWISE
#undef SHMSIM_UNARY
#undef SHMSIM_REQUIRE_MASKED
#undef SHMSIM_MASKED
#undef SHMSIM_MASK_FORM
#undef SHMSIM_FORMULA

template <typename T, bool isSetMask = true, typename Shift>
__aicore__ void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, Shift shift,
                           shmsim::ascendc::MaskArgument mask, uint8_t repeatTime,
                           const UnaryRepeatParams& strides, bool roundEn) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(ShiftRight, T);
  SHMSIM_REQUIRE(CallWithMask, T);
  const bool rounds = roundEn && T(-1) < T(0);
  if (rounds) {
    SHMSIM_REQUIRE_WHEN_RUN(RoundedShiftRight);
  }
  combine_with_scalar<1>(
      {"ShiftRight", rounds ? ElementOp::shift_right_rounded : ElementOp::shift_right},
      masked<isSetMask>(mask, repeatTime), dst, src, shift, strides);
}

// Each element has a shift of its own.
template <typename T, typename U>
__aicore__ void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const LocalTensor<U>& shifts, int32_t count) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(ShiftByTensor, T, U);
  compute({"ShiftLeft", ElementOp::shift_left}, counted(count), lanes_of(dst), lanes_of(src),
          lanes_of(shifts));
}

template <typename T, typename U>
__aicore__ void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LocalTensor<U>& shifts, int32_t count) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(ShiftByTensor, T, U);
  compute({"ShiftRight", ElementOp::shift_right}, counted(count), lanes_of(dst), lanes_of(src),
          lanes_of(shifts));
}

template <typename T>
__aicore__ void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high,
                     const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(Mull, T);
  combine_tensors({"Mull", ElementOp::high_product}, counted(count), high, src0, src1);
  combine_tensors({"Mull", ElementOp::low_product}, counted(count), low, src0, src1);
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename First,
          typename Second>
__aicore__ void MulsCast(const LocalTensor<T>& dst, const First& src0, const Second& src1,
                         uint32_t count) {
  using namespace shmsim::ascendc;
  require_with_scalar<shmsim::chip_table::MulsCast, T, First, Second>();
  combine_with_scalar<config.scalarTensorIndex>(
      {"MulsCast", ElementOp::multiply, 0, RoundMode::CAST_ROUND}, counted(count), dst, src0, src1);
}

}  // namespace AscendC
