// Operations on registers. Leading type parameters are only there to be spelled out: the registers'
// own types decide.
#pragma once

#include "shmsim/ascendc/reg/engine.h"

namespace shmsim::ascendc::reg {

// The `mode` of a slow operation is a MaskMergeMode, or points to one with an algorithm.
__aicore__ constexpr Step slow_step(const char* name, ElementOp op,
                                    AscendC::Reg::MaskMergeMode merge) {
  return {{name, op, kFlushesSubnormals}, merge};
}
template <typename Mode>
__aicore__ constexpr Step slow_step(const char* name, ElementOp op, const Mode* mode) {
  return {{name, op, flags_of(mode->algo)}, mode->mrgMode};
}

constexpr chip_table::Modes merge_of(AscendC::Reg::MaskMergeMode merge) {
  return chip_table::mode(merge);
}
template <typename Mode>
constexpr chip_table::Modes merge_of(const Mode* mode) {
  return chip_table::mode(mode->mrgMode);
}
static_assert(merge_of(AscendC::Reg::MaskMergeMode::MERGING) == chip_table::reg::kMerging);

}  // namespace shmsim::ascendc::reg

namespace AscendC::Reg {

#define SHMSIM_TYPE typename = DefaultType
#define SHMSIM_MODE MaskMergeMode mode = MaskMergeMode::ZEROING
// `S` and `R` are the registers of the source and of the result.
#define SHMSIM_TAKES(Name, S, R) SHMSIM_REQUIRE(reg::Name, typename S::ActualT, typename R::ActualT)
#define SHMSIM_TAKES_IN_MODE(Name, S, R) \
  SHMSIM_REQUIRE(reg::Name, typename S::ActualT, typename R::ActualT, untyped::merge_of(mode))
#define SHMSIM_STEP(Name, op, ...) {{#Name, shmsim::ascendc::ElementOp::op}, __VA_ARGS__}
#define SHMSIM_SLOW_STEP(Name, op, mode) \
  untyped::slow_step(#Name, shmsim::ascendc::ElementOp::op, mode)

#define SHMSIM_UNARY_AS(Mode, Step, Name, op)                                              \
  template <SHMSIM_TYPE, Mode, typename R>                                                 \
  __aicore__ void Name(R& dst, const R& src, const MaskReg& mask) {                        \
    SHMSIM_TAKES_IN_MODE(Name, R, R);                                                      \
    untyped::compute(Step(Name, op, mode), &mask, untyped::view(dst), untyped::view(src)); \
  }
#define SHMSIM_BINARY_AS(Mode, Step, Name, op)                                             \
  template <SHMSIM_TYPE, Mode, typename R>                                                 \
  __aicore__ void Name(R& dst, const R& src0, const R& src1, const MaskReg& mask) {        \
    SHMSIM_TAKES_IN_MODE(Name, R, R);                                                      \
    untyped::compute(Step(Name, op, mode), &mask, untyped::view(dst), untyped::view(src0), \
                     untyped::view(src1));                                                 \
  }
#define SHMSIM_UNARY(Name, op) SHMSIM_UNARY_AS(SHMSIM_MODE, SHMSIM_STEP, Name, op)
#define SHMSIM_BINARY(Name, op) SHMSIM_BINARY_AS(SHMSIM_MODE, SHMSIM_STEP, Name, op)
#define SHMSIM_SLOW(Form, Name, op) \
  Form(auto mode = MaskMergeMode::ZEROING, SHMSIM_SLOW_STEP, Name, op)
#define SHMSIM_WITH_SCALAR(Name, op)                                                             \
  template <SHMSIM_TYPE, typename Value, SHMSIM_MODE, typename R>                                \
  __aicore__ void Name(R& dst, const R& src, Value value, const MaskReg& mask) {                 \
    SHMSIM_TAKES_IN_MODE(Name, R, R);                                                            \
    untyped::compute(SHMSIM_STEP(Name, op, mode), &mask, untyped::view(dst), untyped::view(src), \
                     untyped::view(untyped::Scalar<typename R::ActualT>(value)));                \
  }
#define SHMSIM_SHIFT(Name, op)                                                                   \
  template <SHMSIM_TYPE, SHMSIM_TYPE, SHMSIM_MODE, typename R, typename S>                       \
  __aicore__ void Name(R& dst, const R& src, const S& shifts, const MaskReg& mask) {             \
    SHMSIM_TAKES_IN_MODE(Name, R, R);                                                            \
    untyped::compute(SHMSIM_STEP(Name, op, mode), &mask, untyped::view(dst), untyped::view(src), \
                     untyped::view(shifts));                                                     \
  }

SHMSIM_UNARY(Abs, absolute)
SHMSIM_UNARY(Neg, negate)
SHMSIM_UNARY(Not, bit_not)
SHMSIM_UNARY_AS(MaskMergeMode mode = MaskMergeMode::MERGING, SHMSIM_STEP, Move, copy)
SHMSIM_UNARY_AS(MaskMergeMode mode = MaskMergeMode::MERGING, SHMSIM_STEP, Copy, copy)
SHMSIM_SLOW(SHMSIM_UNARY_AS, Exp, exp)
SHMSIM_SLOW(SHMSIM_UNARY_AS, Sqrt, square_root)
SHMSIM_SLOW(SHMSIM_UNARY_AS, Ln, ln)
SHMSIM_SLOW(SHMSIM_UNARY_AS, Log, ln)
SHMSIM_SLOW(SHMSIM_UNARY_AS, Log2, log2)
SHMSIM_SLOW(SHMSIM_UNARY_AS, Log10, log10)
SHMSIM_SLOW(SHMSIM_BINARY_AS, Div, divide)

SHMSIM_BINARY(Add, add)
SHMSIM_BINARY(Sub, subtract)
SHMSIM_BINARY(Mul, multiply)
SHMSIM_BINARY(Max, maximum)
SHMSIM_BINARY(Min, minimum)
SHMSIM_BINARY(And, bit_and)
SHMSIM_BINARY(Or, bit_or)
SHMSIM_BINARY(Xor, bit_xor)
SHMSIM_BINARY(Prelu, leaky_relu)
SHMSIM_BINARY(AbsSub, absolute_difference)
SHMSIM_BINARY(FusedAbsSub, absolute_difference)
SHMSIM_BINARY(MulAddDst, add_product)
SHMSIM_BINARY(MulDstAdd, scale_and_add)
SHMSIM_BINARY(FusedMulDstAdd, scale_and_add)
SHMSIM_SHIFT(ShiftLeft, shift_left)
SHMSIM_SHIFT(ShiftRight, shift_right)

SHMSIM_WITH_SCALAR(Adds, add)
SHMSIM_WITH_SCALAR(Muls, multiply)
SHMSIM_WITH_SCALAR(Maxs, maximum)
SHMSIM_WITH_SCALAR(Mins, minimum)
SHMSIM_WITH_SCALAR(ShiftLefts, shift_left)
SHMSIM_WITH_SCALAR(ShiftRights, shift_right)
SHMSIM_WITH_SCALAR(LeakyRelu, leaky_relu)
SHMSIM_WITH_SCALAR(Axpy, add_product)

template <SHMSIM_TYPE, SHMSIM_MODE, typename R>
__aicore__ void Relu(R& dst, const R& src, const MaskReg& mask) {
  SHMSIM_TAKES_IN_MODE(Relu, R, R);
  untyped::compute({{"Relu", shmsim::ascendc::ElementOp::copy, shmsim::ascendc::kRectifies}, mode},
                   &mask, untyped::view(dst), untyped::view(src));
}

template <SHMSIM_TYPE, typename R>
__aicore__ void Move(R& dst, const R& src) {
  dst = src;
}

template <SHMSIM_TYPE, typename R>
__aicore__ void Copy(R& dst, const R& src) {
  dst = src;
}

template <SHMSIM_TYPE, typename R>
__aicore__ void Mull(R& low, R& high, const R& src0, const R& src1, const MaskReg& mask) {
  SHMSIM_TAKES(Mull, R, R);
  R upper;
  untyped::compute(SHMSIM_STEP(Mull, high_product, ), &mask, untyped::view(upper),
                   untyped::view(src0), untyped::view(src1));
  untyped::compute(SHMSIM_STEP(Mull, low_product, ), &mask, untyped::view(low), untyped::view(src0),
                   untyped::view(src1));
  high = upper;
}

#define SHMSIM_WITH_CARRY(Name, subtracts)                                        \
  template <SHMSIM_TYPE, typename R>                                              \
  __aicore__ void Name(MaskReg& carry, R& dst, const R& src0, const R& src1,      \
                       const MaskReg& mask) {                                     \
    SHMSIM_TAKES(Name##C, R, R);                                                  \
    untyped::add_with_carry(subtracts, mask, nullptr, carry, untyped::view(dst),  \
                            untyped::view(src0), untyped::view(src1));            \
  }                                                                               \
  template <SHMSIM_TYPE, typename R>                                              \
  __aicore__ void Name##C(MaskReg& carry, R& dst, const R& src0, const R& src1,   \
                          const MaskReg& carryIn, const MaskReg& mask) {          \
    SHMSIM_TAKES(Name##C, R, R);                                                  \
    untyped::add_with_carry(subtracts, mask, &carryIn, carry, untyped::view(dst), \
                            untyped::view(src0), untyped::view(src1));            \
  }
SHMSIM_WITH_CARRY(Add, false)
SHMSIM_WITH_CARRY(Sub, true)

// ---- Between types ----

template <SHMSIM_TYPE, SHMSIM_TYPE, const CastTrait& trait = kDefaultCastTrait, typename R,
          typename S>
__aicore__ void Cast(R& dst, const S& src, const MaskReg& mask) {
  SHMSIM_REQUIRE(reg::Cast, typename S::ActualT, typename R::ActualT,
                 shmsim::chip_table::mode(trait.roundMode));
  SHMSIM_REQUIRE(reg::MergeModeOfCast, typename S::ActualT, typename R::ActualT,
                 untyped::merge_of(trait.mrgMode));
  untyped::compute({{"Cast", shmsim::ascendc::ElementOp::copy, 0, trait.roundMode},
                    trait.mrgMode,
                    trait.layoutMode,
                    trait.satMode},
                   &mask, untyped::view(dst), untyped::view(src));
}

template <SHMSIM_TYPE, RoundMode rounding = RoundMode::CAST_NONE, SHMSIM_MODE, typename R>
__aicore__ void Truncate(R& dst, const R& src, const MaskReg& mask) {
  SHMSIM_TAKES_IN_MODE(Truncate, R, R);
  untyped::compute({{"Truncate", shmsim::ascendc::ElementOp::round_to_integer, 0, rounding}, mode},
                   &mask, untyped::view(dst), untyped::view(src));
}

#define SHMSIM_CONVERTING(ExpSub, MulsCast)                                                        \
  template <SHMSIM_TYPE, SHMSIM_TYPE, RegLayout layout = RegLayout::ZERO, SHMSIM_MODE, typename R, \
            typename S>                                                                            \
  __aicore__ void ExpSub(R& dst, const S& src0, const S& src1, const MaskReg& mask) {              \
    SHMSIM_TAKES_IN_MODE(ExpSub, S, R);                                                            \
    untyped::compute(SHMSIM_STEP(ExpSub, exp_of_difference, mode, layout), &mask,                  \
                     untyped::view(dst), untyped::view(src0), untyped::view(src1));                \
  }                                                                                                \
  template <SHMSIM_TYPE, SHMSIM_TYPE, typename Value, RegLayout layout = RegLayout::ZERO,          \
            typename R, typename S>                                                                \
  __aicore__ void MulsCast(R& dst, const S& src, Value value, const MaskReg& mask) {               \
    SHMSIM_TAKES(MulsCast, S, R);                                                                  \
    untyped::compute({{#MulsCast, shmsim::ascendc::ElementOp::multiply, 0, RoundMode::CAST_ROUND}, \
                      MaskMergeMode::ZEROING,                                                      \
                      layout},                                                                     \
                     &mask, untyped::view(dst), untyped::view(src),                                \
                     untyped::view(untyped::Scalar<typename S::ActualT>(value)));                  \
  }
SHMSIM_CONVERTING(ExpSub, MulsCast)
SHMSIM_CONVERTING(FusedExpSub, FusedMulsCast)

// ---- Comparing and choosing ----

template <SHMSIM_TYPE, CMPMODE mode = CMPMODE::EQ, typename R>
__aicore__ void Compare(MaskReg& dst, const R& src0, const R& src1, const MaskReg& mask) {
  SHMSIM_TAKES(Compare, R, R);
  untyped::compare(mode, mask, dst, untyped::view(src0), untyped::view(src1));
}

#define SHMSIM_COMPARE_WITH_SCALAR(Name)                                               \
  template <SHMSIM_TYPE, CMPMODE mode = CMPMODE::EQ, typename R, typename Value>       \
  __aicore__ void Name(MaskReg& dst, const R& src, Value value, const MaskReg& mask) { \
    SHMSIM_TAKES(Name, R, R);                                                          \
    untyped::compare(mode, mask, dst, untyped::view(src),                              \
                     untyped::view(untyped::Scalar<typename R::ActualT>(value)));      \
  }
SHMSIM_COMPARE_WITH_SCALAR(Compares)
SHMSIM_COMPARE_WITH_SCALAR(CompareScalar)

template <SHMSIM_TYPE, typename R>
__aicore__ void Select(R& dst, const R& src0, const R& src1, const MaskReg& choices) {
  SHMSIM_TAKES(Select, R, R);
  untyped::select(choices, untyped::view(dst), untyped::view(src0), untyped::view(src1));
}

// ---- Filling ----

template <SHMSIM_TYPE, typename Value, typename R>
__aicore__ void Duplicate(R& dst, Value value) {
  SHMSIM_TAKES(Duplicate, R, R);
  untyped::compute(SHMSIM_STEP(Duplicate, copy, ), nullptr, untyped::view(dst),
                   untyped::view(untyped::Scalar<typename R::ActualT>(value)));
}

template <SHMSIM_TYPE, SHMSIM_MODE, typename Value, typename R>
__aicore__ void Duplicate(R& dst, Value value, const MaskReg& mask) {
  SHMSIM_TAKES(Duplicate, R, R);
  untyped::compute(SHMSIM_STEP(Duplicate, copy, mode), &mask, untyped::view(dst),
                   untyped::view(untyped::Scalar<typename R::ActualT>(value)));
}

template <SHMSIM_TYPE, HighLowPart part = HighLowPart::LOWEST, SHMSIM_MODE, typename T,
          const RegTrait& trait>
__aicore__ void Duplicate(RegTensor<T, trait>& dst, const RegTensor<T, trait>& src,
                          const MaskReg& mask) {
  static_assert(part == HighLowPart::LOWEST,
                "Duplicate takes only the lowest element of a register");
  SHMSIM_REQUIRE(reg::Duplicate, T);
  untyped::Step step = SHMSIM_STEP(Duplicate, copy, mode);
  step.spreads_lowest = true;
  untyped::compute(step, &mask, untyped::view(dst), untyped::view(src));
}

template <SHMSIM_TYPE, IndexOrder order = IndexOrder::INCREASE_ORDER, typename Value, typename R>
__aicore__ void Arange(R& dst, Value lowest) {
  SHMSIM_TAKES(Arange, R, R);
  untyped::number_lanes(order == IndexOrder::DECREASE_ORDER, untyped::view(dst),
                        untyped::view(untyped::Scalar<typename R::ActualT>(lowest)));
}

// ---- Across lanes ----

#define SHMSIM_REDUCE(Name, kind, scope)                                         \
  untyped::reduce({#Name, kind, shmsim::ascendc::Reduction::Scope::scope}, mask, \
                  untyped::view(dst), untyped::view(src))
#define SHMSIM_REDUCTION(Name, Older, scope)                                                      \
  template <ReduceType kind = ReduceType::SUM, SHMSIM_TYPE, SHMSIM_TYPE, SHMSIM_MODE, typename R, \
            typename S>                                                                           \
  __aicore__ void Name(R& dst, const S& src, const MaskReg& mask) {                               \
    SHMSIM_TAKES_IN_MODE(Name, S, R);                                                             \
    if constexpr (kind == ReduceType::SUM) {                                                      \
      SHMSIM_TAKES(ReduceSum, S, R);                                                              \
    } else if constexpr (kind == ReduceType::MAX) {                                               \
      SHMSIM_TAKES(ReduceMax, S, R);                                                              \
    } else {                                                                                      \
      SHMSIM_TAKES(ReduceMin, S, R);                                                              \
    }                                                                                             \
    SHMSIM_REDUCE(Name, kind, scope);                                                             \
  }                                                                                               \
  SHMSIM_OLDER_REDUCTION(ReduceSum##Older, Name, SUM)                                             \
  SHMSIM_OLDER_REDUCTION(ReduceMax##Older, Name, MAX)                                             \
  SHMSIM_OLDER_REDUCTION(ReduceMin##Older, Name, MIN)
#define SHMSIM_OLDER_REDUCTION(Name, Newer, kind)                            \
  template <SHMSIM_TYPE, SHMSIM_TYPE, SHMSIM_MODE, typename R, typename S>   \
  __aicore__ void Name(R& dst, const S& src, const MaskReg& mask) {          \
    Newer<ReduceType::kind, DefaultType, DefaultType, mode>(dst, src, mask); \
  }
SHMSIM_REDUCTION(Reduce, , repeat)
SHMSIM_REDUCTION(ReduceDataBlock, WithDataBlock, block)

template <PairReduce = PairReduce::SUM, SHMSIM_TYPE, SHMSIM_MODE, typename R>
__aicore__ void PairReduceElem(R& dst, const R& src, const MaskReg& mask) {
  SHMSIM_TAKES_IN_MODE(PairReduceElem, R, R);
  SHMSIM_REDUCE(PairReduceElem, ReduceType::SUM, pair);
}

template <SHMSIM_TYPE, SHMSIM_TYPE, HistogramsBinType bin, HistogramsType type, typename S,
          typename R>
__aicore__ void Histograms(R& counts, const S& src, const MaskReg& mask) {
  SHMSIM_TAKES(Histograms, S, R);
  untyped::count_values(bin == HistogramsBinType::BIN1, type == HistogramsType::ACCUMULATE, mask,
                        untyped::view(counts), untyped::view(src));
}

#define SHMSIM_REARRANGING(Interleave, undo, Pack, Squeeze)                                  \
  template <SHMSIM_TYPE, typename R>                                                         \
  __aicore__ void Interleave(R& dst0, R& dst1, const R& src0, const R& src1) {               \
    SHMSIM_TAKES(Interleave, R, R);                                                          \
    untyped::interleave(undo, untyped::view(dst0), untyped::view(dst1), untyped::view(src0), \
                        untyped::view(src1));                                                \
  }                                                                                          \
  template <SHMSIM_TYPE, SHMSIM_TYPE, HighLowPart part = HighLowPart::LOWEST, typename R,    \
            typename S>                                                                      \
  __aicore__ void Pack(R& dst, const S& src) {                                               \
    SHMSIM_TAKES(Pack, S, R);                                                                \
    untyped::repack(part == HighLowPart::HIGHEST, untyped::view(dst), untyped::view(src));   \
  }                                                                                          \
  template <SHMSIM_TYPE, GatherMaskMode noted = GatherMaskMode::NO_STORE_REG, typename R>    \
  __aicore__ void Squeeze(R& dst, const R& src, const MaskReg& mask) {                       \
    SHMSIM_TAKES(Squeeze, R, R);                                                             \
    untyped::squeeze(noted == GatherMaskMode::STORE_REG, mask, untyped::view(dst),           \
                     untyped::view(src));                                                    \
  }
SHMSIM_REARRANGING(Interleave, false, Pack, Squeeze)
SHMSIM_REARRANGING(DeInterleave, true, UnPack, GatherMask)

template <SHMSIM_TYPE, typename R>
__aicore__ void Unsqueeze(R& dst, const MaskReg& mask) {
  SHMSIM_TAKES(Unsqueeze, R, R);
  untyped::count_lanes_before(mask, untyped::view(dst));
}

template <SHMSIM_TYPE, SHMSIM_TYPE, typename R, typename S>
__aicore__ void Gather(R& dst, const R& src, const S& indices) {
  SHMSIM_TAKES(GatherFromRegister, R, S);
  untyped::permute(untyped::view(dst), untyped::view(src), untyped::view(indices));
}

using AscendC::ClearSpr;

#undef SHMSIM_REARRANGING
#undef SHMSIM_OLDER_REDUCTION
#undef SHMSIM_REDUCTION
#undef SHMSIM_REDUCE
#undef SHMSIM_COMPARE_WITH_SCALAR
#undef SHMSIM_CONVERTING
#undef SHMSIM_WITH_CARRY
#undef SHMSIM_SHIFT
#undef SHMSIM_WITH_SCALAR
#undef SHMSIM_SLOW
#undef SHMSIM_BINARY
#undef SHMSIM_UNARY
#undef SHMSIM_BINARY_AS
#undef SHMSIM_UNARY_AS
#undef SHMSIM_SLOW_STEP
#undef SHMSIM_STEP
#undef SHMSIM_TAKES_IN_MODE
#undef SHMSIM_TAKES
#undef SHMSIM_MODE
#undef SHMSIM_TYPE

}  // namespace AscendC::Reg
