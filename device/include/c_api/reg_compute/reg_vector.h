// Operations on registers. Lanes outside the mask become 0, except in asc_copy.
#pragma once

#include "shmsim/ascendc/reg/arithmetic.h"
#include "shmsim/c_api/registers.h"

// In the order of MaskPattern.
enum MaskPatternName {
  PAT_ALL,
  PAT_VL1,
  PAT_VL2,
  PAT_VL3,
  PAT_VL4,
  PAT_VL8,
  PAT_VL16,
  PAT_VL32,
  PAT_VL64,
  PAT_VL128,
  PAT_M3,
  PAT_M4,
  PAT_H,
  PAT_Q,
  PAT_ALLF,
};

enum MEM_TYPE {
  VV_ALL,
  VST_VLD,
  VLD_VST,
  VST_VST,
  VS_ALL,
  VST_LD,
  VLD_ST,
  VST_ST,
  SV_ALL,
  ST_VLD,
  LD_VST,
  ST_VST,
  SS_ALL,
  ST_LD,
  LD_ST,
  ST_ST,
};

// The turns that a loop round the call has completed; 0 is the innermost. The compiler supplies it.
extern "C" __aicore__ uint32_t shmsim_loop_turns(uint32_t level);

namespace shmsim::ascendc::c_api {

struct LoopTurns {
  uint32_t of[4];
};

// For the operations that take floats as bits.
template <typename T>
__aicore__ inline reg::Register as_bits(const RegTensor<T>& lanes) {
  reg::Register bits = view(lanes);
  bits.type = sizeof(T) == 1   ? ElementType::uint8
              : sizeof(T) == 2 ? ElementType::uint16
                               : ElementType::uint32;
  return bits;
}

// The instruction's own rows, and no lanes of 64 bits.
template <const chip_table::Instruction& kCall, typename Source, typename Result = Source>
__aicore__ __forceinline__ void require_in_registers() {
  SHMSIM_REQUIRE(c_api::LanesOfBits, Source);
  chip_table::require<kCall, Source, Result>();
}

}  // namespace shmsim::ascendc::c_api

namespace shmsim::ascendc::c_api::calls {

// ---- Masks and addresses ----

// A default argument is evaluated in the caller, whose loops these are.
#define SHMSIM_ADDRESS(name, T)                                                              \
  __aicore__ inline AddrReg name(                                                            \
      uint32_t inner, uint32_t second = 0, uint32_t third = 0, uint32_t outer = 0,           \
      LoopTurns turns = {{shmsim_loop_turns(0), shmsim_loop_turns(1), shmsim_loop_turns(2),  \
                          shmsim_loop_turns(3)}}) {                                          \
    return {static_cast<uint32_t>(sizeof(T)) * (inner * turns.of[0] + second * turns.of[1] + \
                                                third * turns.of[2] + outer * turns.of[3])}; \
  }
#define SHMSIM_OF_WIDTH(width, T)                                                               \
  __aicore__ inline MaskReg asc_create_mask_##width(MaskPatternName pattern) {                  \
    MaskReg mask;                                                                               \
    reg::make_mask(mask, reg::kLanes<T>, AscendC::Reg::MaskPattern(pattern));                   \
    return mask;                                                                                \
  }                                                                                             \
  __aicore__ inline MaskReg asc_update_mask_##width(uint32_t& remaining) {                      \
    return AscendC::Reg::UpdateMask<T>(remaining);                                              \
  }                                                                                             \
  __aicore__ inline void asc_intlv_##width(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0,   \
                                           const MaskReg& src1) {                               \
    reg::interleave_masks(false, reg::kLanes<T>, dst0, dst1, src0, src1);                       \
  }                                                                                             \
  __aicore__ inline void asc_deintlv_##width(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, \
                                             const MaskReg& src1) {                             \
    reg::interleave_masks(true, reg::kLanes<T>, dst0, dst1, src0, src1);                        \
  }                                                                                             \
  SHMSIM_ADDRESS(asc_update_addr_reg_##width, T)                                                \
  SHMSIM_ADDRESS(asc_create_iter_reg_##width, T)
SHMSIM_OF_WIDTH(b8, uint8_t)
SHMSIM_OF_WIDTH(b16, uint16_t)
SHMSIM_OF_WIDTH(b32, uint32_t)
#undef SHMSIM_OF_WIDTH
#undef SHMSIM_ADDRESS

#define SHMSIM_OF_MASKS(name, Name)                                                   \
  __aicore__ inline void name(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, \
                              const MaskReg& mask) {                                  \
    AscendC::Reg::Name(dst, src0, src1, mask);                                        \
  }
SHMSIM_OF_MASKS(asc_and, And)
SHMSIM_OF_MASKS(asc_or, Or)
SHMSIM_OF_MASKS(asc_xor, Xor)
SHMSIM_OF_MASKS(asc_select, Select)
#undef SHMSIM_OF_MASKS

__aicore__ inline void asc_not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
  AscendC::Reg::Not(dst, src, mask);
}
__aicore__ inline void asc_copy(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
  AscendC::Reg::Move(dst, src, mask);
}
__aicore__ inline void asc_copy(MaskReg& dst, const MaskReg& src) { dst = src; }
SHMSIM_C_CALL void asc_copy(MaskReg& dst, const RegTensor<T>& src, int16_t part) {
  SHMSIM_REQUIRE(c_api::MaskFromLanes, T);
  constexpr uint32_t kWords = reg::kLanes<T> / 64;
  if (part < 0 || part * kWords * sizeof(uint64_t) >= sizeof src) {
    refuse_argument("asc_copy", "a part outside its register");
  }
  reg::spread_mask(dst, reg::kLanes<T>, src.words + part * kWords);
}

__aicore__ inline void asc_mem_bar(MEM_TYPE type) {
  if (type == VV_ALL || type == VST_VLD || type == VST_VST) {
    reg::complete_stores(type != VST_VST);
  }
}
__aicore__ inline void asc_clear_ar_spr() { clear_squeezed_bytes(); }

// ---- Lane by lane. `call` names the rows of the chip table, and the rest is the formula. ----

#define SHMSIM_STEP(name, op, ...)      \
  {                                     \
    {                                   \
      #name, ElementOp::op, __VA_ARGS__ \
    }                                   \
  }
#define SHMSIM_TWO_SOURCES const RegTensor<T>&src0, const RegTensor<T>&src1
#define SHMSIM_UNARY(name, call, ...)                                                        \
  SHMSIM_C_CALL void name(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask) { \
    require_in_registers<chip_table::call, T>();                                             \
    reg::compute(SHMSIM_STEP(name, __VA_ARGS__), &mask, view(dst), view(src));               \
  }
#define SHMSIM_BINARY_AS(seen, name, call, ...)                                             \
  SHMSIM_C_CALL void name(RegTensor<T>& dst, SHMSIM_TWO_SOURCES, const MaskReg& mask) {     \
    require_in_registers<chip_table::call, T>();                                            \
    reg::compute(SHMSIM_STEP(name, __VA_ARGS__), &mask, seen(dst), seen(src0), seen(src1)); \
  }
#define SHMSIM_BINARY(...) SHMSIM_BINARY_AS(view, __VA_ARGS__)
#define SHMSIM_WITH_SCALAR(name, call, op)                                           \
  SHMSIM_C_CALL void name(RegTensor<T>& dst, const RegTensor<T>& src, Like<T> value, \
                          const MaskReg& mask) {                                     \
    require_in_registers<chip_table::call, T>();                                     \
    reg::compute(SHMSIM_STEP(name, op, ), &mask, view(dst), view(src),               \
                 view(reg::Scalar<T>(value)));                                       \
  }
// A count that the type cannot hold shifts everything out, as its width does.
#define SHMSIM_SHIFT(name, op)                                                                   \
  SHMSIM_C_CALL void name(RegTensor<T>& dst, const RegTensor<T>& src,                            \
                          const RegTensor<std::make_signed_t<T>>& counts, const MaskReg& mask) { \
    require_in_registers<chip_table::reg::ShiftLeft, T>();                                       \
    reg::compute(SHMSIM_STEP(name, op, ), &mask, view(dst), view(src), view(counts));            \
  }                                                                                              \
  SHMSIM_C_CALL void name##_scalar(RegTensor<T>& dst, const RegTensor<T>& src, int16_t count,    \
                                   const MaskReg& mask) {                                        \
    require_in_registers<chip_table::reg::ShiftLefts, T>();                                      \
    reg::compute(SHMSIM_STEP(name##_scalar, op, ), &mask, view(dst), view(src),                  \
                 view(reg::Scalar<T>(count < 64 ? count : 64)));                                 \
  }

SHMSIM_UNARY(asc_abs, reg::Abs, absolute, )
SHMSIM_UNARY(asc_neg, reg::Neg, negate, )
SHMSIM_UNARY(asc_not, reg::Not, bit_not, )
SHMSIM_UNARY(asc_relu, reg::Relu, copy, kRectifies)
SHMSIM_UNARY(asc_exp, reg::Exp, exp, kFlushesSubnormals)
SHMSIM_UNARY(asc_ln, reg::Ln, ln, kFlushesSubnormals)
SHMSIM_UNARY(asc_sqrt, reg::Sqrt, square_root, kFlushesSubnormals)

SHMSIM_BINARY(asc_add, reg::Add, add, )
SHMSIM_BINARY(asc_sub, reg::Sub, subtract, )
SHMSIM_BINARY(asc_mul, reg::Mul, multiply, )
SHMSIM_BINARY(asc_div, reg::Div, divide, kFlushesSubnormals)
SHMSIM_BINARY(asc_max, reg::Max, maximum, )
SHMSIM_BINARY(asc_min, reg::Min, minimum, )
SHMSIM_BINARY(asc_prelu, reg::Prelu, leaky_relu, )
SHMSIM_BINARY(asc_abs_sub, reg::AbsSub, absolute_difference, )
SHMSIM_BINARY(asc_madd, reg::Exp, scale_and_add, )
SHMSIM_BINARY_AS(as_bits, asc_and, c_api::LanesOfBits, bit_and, )
SHMSIM_BINARY_AS(as_bits, asc_or, c_api::LanesBesideBfloat16, bit_or, )
SHMSIM_BINARY(asc_xor, reg::Xor, bit_xor, )

SHMSIM_WITH_SCALAR(asc_add_scalar, reg::Adds, add)
SHMSIM_WITH_SCALAR(asc_mul_scalar, reg::Muls, multiply)
SHMSIM_WITH_SCALAR(asc_max_scalar, reg::Maxs, maximum)
SHMSIM_WITH_SCALAR(asc_min_scalar, reg::Mins, minimum)
SHMSIM_WITH_SCALAR(asc_leakyrelu, reg::LeakyRelu, leaky_relu)
SHMSIM_WITH_SCALAR(asc_axpy, reg::Axpy, add_product)
SHMSIM_SHIFT(asc_shiftleft, shift_left)
SHMSIM_SHIFT(asc_shiftright, shift_right)
#undef SHMSIM_SHIFT
#undef SHMSIM_WITH_SCALAR
#undef SHMSIM_BINARY
#undef SHMSIM_BINARY_AS
#undef SHMSIM_UNARY

SHMSIM_C_CALL void asc_copy(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask) {
  SHMSIM_REQUIRE(c_api::Lanes, T);
  AscendC::Reg::Move(dst, src, mask);
}
SHMSIM_C_CALL void asc_mull(RegTensor<T>& low, RegTensor<T>& high, SHMSIM_TWO_SOURCES,
                            const MaskReg& mask) {
  AscendC::Reg::Mull(low, high, src0, src1, mask);
}

#define SHMSIM_WITH_CARRY(name, subtracts)                                                     \
  SHMSIM_C_CALL void name(MaskReg& carry, RegTensor<T>& dst, SHMSIM_TWO_SOURCES,               \
                          const MaskReg& mask) {                                               \
    SHMSIM_REQUIRE(c_api::LanesWithCarry, T);                                                  \
    reg::add_with_carry(subtracts, mask, nullptr, carry, view(dst), view(src0), view(src1));   \
  }                                                                                            \
  SHMSIM_C_CALL void name##c(MaskReg& carry, RegTensor<T>& dst, SHMSIM_TWO_SOURCES,            \
                             const MaskReg& carry_in, const MaskReg& mask) {                   \
    SHMSIM_REQUIRE(c_api::LanesWithCarry, T);                                                  \
    reg::add_with_carry(subtracts, mask, &carry_in, carry, view(dst), view(src0), view(src1)); \
  }
SHMSIM_WITH_CARRY(asc_add, false)
SHMSIM_WITH_CARRY(asc_sub, true)
#undef SHMSIM_WITH_CARRY

// The halves are at the even places, or under _v2 at the odd ones.
#define SHMSIM_CONVERTING(exp_sub, muls, PLACE)                                                \
  SHMSIM_C_CALL void exp_sub(RegTensor<float>& dst, SHMSIM_TWO_SOURCES, const MaskReg& mask) { \
    AscendC::Reg::ExpSub<float, T, AscendC::Reg::RegLayout::PLACE>(dst, src0, src1, mask);     \
  }                                                                                            \
  SHMSIM_C_CALL void muls(RegTensor<T>& dst, const RegTensor<float>& src, float value,         \
                          const MaskReg& mask) {                                               \
    AscendC::Reg::MulsCast<T, float, float, AscendC::Reg::RegLayout::PLACE>(dst, src, value,   \
                                                                            mask);             \
  }
SHMSIM_CONVERTING(asc_exp_sub, asc_muls, ZERO)
SHMSIM_CONVERTING(asc_exp_sub_v2, asc_muls_v2, ONE)
#undef SHMSIM_CONVERTING

// ---- Comparing and choosing ----

#define SHMSIM_COMPARISON(name, MODE)                                                        \
  SHMSIM_C_CALL void name(MaskReg& dst, SHMSIM_TWO_SOURCES, const MaskReg& mask) {           \
    SHMSIM_REQUIRE(c_api::Lanes, T);                                                         \
    reg::compare(AscendC::CMPMODE::MODE, mask, dst, view(src0), view(src1));                 \
  }                                                                                          \
  SHMSIM_C_CALL void name##_scalar(MaskReg& dst, const RegTensor<T>& src, Like<T> value,     \
                                   const MaskReg& mask) {                                    \
    SHMSIM_REQUIRE(c_api::Lanes, T);                                                         \
    reg::compare(AscendC::CMPMODE::MODE, mask, dst, view(src), view(reg::Scalar<T>(value))); \
  }
SHMSIM_COMPARISON(asc_lt, LT)
SHMSIM_COMPARISON(asc_gt, GT)
SHMSIM_COMPARISON(asc_eq, EQ)
SHMSIM_COMPARISON(asc_le, LE)
SHMSIM_COMPARISON(asc_ge, GE)
SHMSIM_COMPARISON(asc_ne, NE)
#undef SHMSIM_COMPARISON

SHMSIM_C_CALL void asc_select(RegTensor<T>& dst, SHMSIM_TWO_SOURCES, const MaskReg& choices) {
  SHMSIM_REQUIRE(c_api::LanesOfBits, T);
  reg::select(choices, view(dst), view(src0), view(src1));
}

// ---- Filling ----

SHMSIM_C_CALL void asc_duplicate_scalar(RegTensor<T>& dst, Like<T> value) {
  SHMSIM_REQUIRE(c_api::LanesOfBits, T);
  AscendC::Reg::Duplicate(dst, value);
}
SHMSIM_C_CALL void asc_duplicate_scalar(RegTensor<T>& dst, Like<T> value, const MaskReg& mask) {
  SHMSIM_REQUIRE(c_api::LanesOfBits, T);
  AscendC::Reg::Duplicate(dst, value, mask);
}
SHMSIM_C_CALL void asc_duplicate(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask) {
  SHMSIM_REQUIRE(c_api::LanesOfBits, T);
  AscendC::Reg::Duplicate(dst, src, mask);
}

#define SHMSIM_NUMBERING(name, descending)                                  \
  SHMSIM_C_CALL void name(RegTensor<T>& dst, Like<T> lowest) {              \
    require_in_registers<chip_table::reg::Arange, T>();                     \
    reg::number_lanes(descending, view(dst), view(reg::Scalar<T>(lowest))); \
  }
SHMSIM_NUMBERING(asc_arange, false)
SHMSIM_NUMBERING(asc_arange_descend, true)
#undef SHMSIM_NUMBERING

// ---- Across lanes. The last argument is the engine's call. ----

#define SHMSIM_ACROSS(name, call, ...)                                                           \
  template <typename T, typename S>                                                              \
  __aicore__ inline void name(RegTensor<T>& dst, const RegTensor<S>& src, const MaskReg& mask) { \
    require_in_registers<chip_table::reg::call, S, T>();                                         \
    reg::__VA_ARGS__;                                                                            \
  }
#define SHMSIM_REDUCTION(name, call, KIND, scope)                                         \
  SHMSIM_ACROSS(name, call,                                                               \
                reduce({#name, AscendC::ReduceType::KIND, Reduction::Scope::scope}, mask, \
                       view(dst), view(src)))
#define SHMSIM_REDUCTIONS(name, call, KIND)  \
  SHMSIM_REDUCTION(name, call, KIND, repeat) \
  SHMSIM_REDUCTION(name##_datablock, call, KIND, block)
#define SHMSIM_HISTOGRAMS(name, cumulative)                                  \
  SHMSIM_ACROSS(name##_bin0, Histograms,                                     \
                count_values(false, cumulative, mask, view(dst), view(src))) \
  SHMSIM_ACROSS(name##_bin1, Histograms, count_values(true, cumulative, mask, view(dst), view(src)))
SHMSIM_REDUCTIONS(asc_reduce_sum, ReduceSum, SUM)
SHMSIM_REDUCTIONS(asc_reduce_max, ReduceMax, MAX)
SHMSIM_REDUCTIONS(asc_reduce_min, ReduceMin, MIN)
SHMSIM_HISTOGRAMS(asc_frequency_histogram, false)
SHMSIM_HISTOGRAMS(asc_cumulative_histogram, true)
#undef SHMSIM_HISTOGRAMS
#undef SHMSIM_REDUCTIONS
#undef SHMSIM_REDUCTION
#undef SHMSIM_ACROSS

SHMSIM_C_CALL void asc_pair_reduce_sum(RegTensor<T>& dst, const RegTensor<T>& src,
                                       const MaskReg& mask) {
  AscendC::Reg::PairReduceElem(dst, src, mask);
}

#define SHMSIM_SQUEEZE(name, noted)                                                          \
  SHMSIM_C_CALL void name(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask) { \
    SHMSIM_REQUIRE(c_api::LanesOfBits, T);                                                   \
    reg::squeeze(noted, mask, view(dst), view(src));                                         \
  }
SHMSIM_SQUEEZE(asc_squeeze, false)
SHMSIM_SQUEEZE(asc_squeeze_with_status, true)
SHMSIM_SQUEEZE(asc_squeeze_v2, true)
#undef SHMSIM_SQUEEZE

SHMSIM_C_CALL void asc_unsqueeze(RegTensor<T>& dst, const MaskReg& mask) {
  AscendC::Reg::Unsqueeze(dst, mask);
}

#define SHMSIM_INTERLEAVE(name, undo)                                                   \
  SHMSIM_C_CALL void name(RegTensor<T>& dst0, RegTensor<T>& dst1, SHMSIM_TWO_SOURCES) { \
    SHMSIM_REQUIRE(c_api::LanesOfBits, T);                                              \
    reg::interleave(undo, view(dst0), view(dst1), view(src0), view(src1));              \
  }
SHMSIM_INTERLEAVE(asc_intlv, false)
SHMSIM_INTERLEAVE(asc_deintlv, true)
#undef SHMSIM_INTERLEAVE

#define SHMSIM_REPACK(name, call, unpacks, upper_half)                      \
  template <typename T, typename S>                                         \
  __aicore__ inline void name(RegTensor<T>& dst, const RegTensor<S>& src) { \
    require_in_registers<chip_table::reg::call, S, T>();                    \
    SHMSIM_REQUIRE(c_api::LanesOfBits, T);                                  \
    reg::repack(upper_half, view(dst), view(src));                          \
  }                                                                         \
  __aicore__ inline void name(MaskReg& dst, const MaskReg& src) {           \
    reg::repack_mask(unpacks, upper_half, dst, src);                        \
  }
SHMSIM_REPACK(asc_pack_to_low, Pack, false, false)
SHMSIM_REPACK(asc_pack_to_high, Pack, false, true)
SHMSIM_REPACK(asc_pack, Pack, false, false)
SHMSIM_REPACK(asc_pack_v2, Pack, false, true)
SHMSIM_REPACK(asc_unpack_lower, UnPack, true, false)
SHMSIM_REPACK(asc_unpack_upper, UnPack, true, true)
#undef SHMSIM_REPACK

#undef SHMSIM_TWO_SOURCES
#undef SHMSIM_STEP

}  // namespace shmsim::ascendc::c_api::calls
