// Vector instructions on UB. A call takes a count, or repeats and strides under the core's mask.
#pragma once

#include "shmsim/ascendc/vector/cast.h"
#include "shmsim/c_api/calls.h"

constexpr int32_t ASC_VDEQ_SIZE = 16;
constexpr int32_t ASC_C_API_MRGSORT_ELEMENT_LEN = 4;

namespace shmsim::ascendc::c_api {

template <typename T>
__aicore__ inline Vector lanes(__ubuf__ T* start, uint32_t block_stride = 1,
                               uint32_t repeat_stride = 8) {
  return {ub(start), element_type_of<T>, Vector::Kind::tensor, block_stride, repeat_stride};
}

// dav-3510 has registers in place of these calls.
template <const chip_table::Instruction& kCall, typename Source, typename Result = void,
          chip_table::Modes kMode = chip_table::kAnyMode>
__aicore__ __forceinline__ void require_in_ub() {
  if constexpr (kArch != 2201) {
    SHMSIM_REQUIRE(c_api::CallOf2201, Source);
  } else {
    chip_table::require<kCall, Source, Result, kMode>();
  }
}

}  // namespace shmsim::ascendc::c_api

namespace shmsim::ascendc::c_api::calls {

// ---- The unit's registers ----

SHMSIM_C_CALL void asc_set_mask_count() {
  SHMSIM_C_ON(2201);
  set_mask_mode(AscendC::MaskMode::COUNTER);
}
SHMSIM_C_CALL void asc_set_mask_norm() {
  SHMSIM_C_ON(2201);
  set_mask_mode(AscendC::MaskMode::NORMAL);
}
SHMSIM_C_CALL void asc_set_vector_mask(uint64_t high, uint64_t low) {
  SHMSIM_C_ON(2201);
  set_mask({Repeats::Mask::bits, 1, low, high});
}

SHMSIM_C_CALL void asc_set_cmp_mask(__ubuf__ void* src) {
  SHMSIM_C_ON(2201);
  set_comparison({ub(src), ElementType::uint8, Vector::Kind::tensor});
}
SHMSIM_C_CALL void asc_get_cmp_mask(__ubuf__ void* dst) {
  SHMSIM_C_ON(2201);
  get_comparison({ub(dst), ElementType::uint8, Vector::Kind::tensor});
}

SHMSIM_C_CALL void asc_set_deq_scale(half scale) {
  SHMSIM_C_ON(2201);
  set_dequantization(to_bits(scale));
}
SHMSIM_C_CALL void asc_set_deq_scale(float scale, int16_t offset, bool is_signed) {
  SHMSIM_C_ON(2201);
  set_dequantization(quantization_word(scale, offset, is_signed));
}
SHMSIM_C_CALL void asc_set_deq_scale(__ubuf__ uint64_t* table, const float* scales,
                                     const int16_t* offsets, const bool* are_signed) {
  SHMSIM_C_ON(2201);
  for (int32_t lane = 0; lane < ASC_VDEQ_SIZE; ++lane) {
    table[lane] = quantization_word(scales[lane], offsets[lane], are_signed[lane]);
  }
  set_dequantization(ub(table).address / AscendC::ONE_BLK_SIZE);
}

#define SHMSIM_OUTCOME(name, which)            \
  SHMSIM_C_CALL int64_t name() {               \
    SHMSIM_C_ON(2201);                         \
    return read_outcome(VectorOutcome::which); \
  }
SHMSIM_OUTCOME(asc_get_rsvd_count, kept)
SHMSIM_OUTCOME(asc_get_acc_val, sum)
#undef SHMSIM_OUTCOME

SHMSIM_C_CALL void asc_get_reduce_max_cnt(T& value, uint32_t& index) {
  require_in_ub<chip_table::GetReduceRepeatMaxMinSpr, T>();
  value = from_bits<T>(read_outcome(VectorOutcome::extreme));
  index = read_outcome(VectorOutcome::extreme_index);
}
SHMSIM_C_CALL void asc_get_reduce_min_cnt(T& value, uint32_t& index) {
  asc_get_reduce_max_cnt(value, index);
}
SHMSIM_C_CALL void asc_get_vms4_sr(uint16_t* taken) {
  SHMSIM_C_ON(2201);
  const uint64_t counts = read_outcome(VectorOutcome::merged);
  for (int32_t list = 0; list < ASC_C_API_MRGSORT_ELEMENT_LEN; ++list) {
    taken[list] = static_cast<uint16_t>(counts >> 16 * list);
  }
}

// ---- The shapes of calls ----
//
// `Types` is ALIKE or MIXED, for the result `T` and the sources `S`. `call` names the rows of the
// chip table, and the rest is the formula.

#define SHMSIM_ALIKE template <typename T, typename S = T>
#define SHMSIM_MIXED template <typename T, typename S>
#define SHMSIM_SOURCE_ALIKE __ubuf__ T*
#define SHMSIM_SOURCE_MIXED __ubuf__ S*
#define SHMSIM_TWO_STRIDES \
  uint8_t repeat, uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat
#define SHMSIM_THREE_STRIDES                                                                     \
  uint8_t repeat, uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, \
      uint8_t src0_repeat, uint8_t src1_repeat
#define SHMSIM_FORMULA(name, op, ...) \
  Formula { #name, ElementOp::op, __VA_ARGS__ }

#define SHMSIM_UNARY(name, Types, call, op, ...)                                            \
  SHMSIM_##Types __aicore__ inline void name(__ubuf__ T* dst, SHMSIM_SOURCE_##Types src,    \
                                             uint32_t count) {                              \
    require_in_ub<chip_table::call, S, T>();                                                \
    compute(SHMSIM_FORMULA(name, op, __VA_ARGS__), counted(count), lanes(dst), lanes(src)); \
  }                                                                                         \
  SHMSIM_##Types __aicore__ inline void name(__ubuf__ T* dst, SHMSIM_SOURCE_##Types src,    \
                                             SHMSIM_TWO_STRIDES) {                          \
    require_in_ub<chip_table::call, S, T>();                                                \
    compute(SHMSIM_FORMULA(name, op, __VA_ARGS__), repeated(repeat),                        \
            lanes(dst, dst_block, dst_repeat), lanes(src, src_block, src_repeat));          \
  }                                                                                         \
  SHMSIM_C_SYNC_OF(name, 3)

#define SHMSIM_BINARY(name, Types, call, op, ...)                                                \
  SHMSIM_##Types __aicore__ inline void name(__ubuf__ T* dst, SHMSIM_SOURCE_##Types src0,        \
                                             SHMSIM_SOURCE_##Types src1, uint32_t count) {       \
    require_in_ub<chip_table::call, S, T>();                                                     \
    compute(SHMSIM_FORMULA(name, op, __VA_ARGS__), counted(count), lanes(dst), lanes(src0),      \
            lanes(src1));                                                                        \
  }                                                                                              \
  SHMSIM_##Types __aicore__ inline void name(__ubuf__ T* dst, SHMSIM_SOURCE_##Types src0,        \
                                             SHMSIM_SOURCE_##Types src1, SHMSIM_THREE_STRIDES) { \
    require_in_ub<chip_table::call, S, T>();                                                     \
    compute(SHMSIM_FORMULA(name, op, __VA_ARGS__), repeated(repeat),                             \
            lanes(dst, dst_block, dst_repeat), lanes(src0, src0_block, src0_repeat),             \
            lanes(src1, src1_block, src1_repeat));                                               \
  }                                                                                              \
  SHMSIM_C_SYNC_OF(name, 4)

#define SHMSIM_WITH_SCALAR(name, Types, call, op)                                            \
  SHMSIM_##Types __aicore__ inline void name(__ubuf__ T* dst, SHMSIM_SOURCE_##Types src,     \
                                             Like<S> value, uint32_t count) {                \
    require_in_ub<chip_table::call, S, T>();                                                 \
    compute(SHMSIM_FORMULA(name, op, ), counted(count), lanes(dst), lanes(src),              \
            scalar_of<S>(value));                                                            \
  }                                                                                          \
  SHMSIM_##Types __aicore__ inline void name(__ubuf__ T* dst, SHMSIM_SOURCE_##Types src,     \
                                             Like<S> value, SHMSIM_TWO_STRIDES) {            \
    require_in_ub<chip_table::call, S, T>();                                                 \
    compute(SHMSIM_FORMULA(name, op, ), repeated(repeat), lanes(dst, dst_block, dst_repeat), \
            lanes(src, src_block, src_repeat), scalar_of<S>(value));                         \
  }                                                                                          \
  SHMSIM_C_SYNC_OF(name, 4)

// ---- Arithmetic and logic ----

SHMSIM_UNARY(asc_abs, ALIKE, Abs, absolute, )
SHMSIM_UNARY(asc_relu, ALIKE, Relu, copy, kRectifies)
SHMSIM_UNARY(asc_not, ALIKE, Not, bit_not, )
SHMSIM_UNARY(asc_exp, ALIKE, Exp, exp, )
SHMSIM_UNARY(asc_log, ALIKE, Ln, ln, )
SHMSIM_UNARY(asc_sqrt, ALIKE, Sqrt, square_root, )
SHMSIM_UNARY(asc_rsqrt, ALIKE, Rsqrt, reciprocal_square_root, )
SHMSIM_UNARY(asc_rcp, ALIKE, Reciprocal, reciprocal, )
SHMSIM_UNARY(asc_deq_int322half, MIXED, c_api::DequantizeToHalf, copy, kDequantizes)

#define SHMSIM_RECTIFIES __is_same(T, S) ? kRectifies : kRectifies | kDropsNan
SHMSIM_BINARY(asc_add, ALIKE, Add, add, )
SHMSIM_BINARY(asc_sub, ALIKE, Sub, subtract, )
SHMSIM_BINARY(asc_mul, ALIKE, Mul, multiply, )
SHMSIM_BINARY(asc_div, ALIKE, Div, divide, )
SHMSIM_BINARY(asc_max, ALIKE, Max, maximum, )
SHMSIM_BINARY(asc_min, ALIKE, Min, minimum, )
SHMSIM_BINARY(asc_and, ALIKE, c_api::Logic, bit_and, )
SHMSIM_BINARY(asc_or, ALIKE, c_api::Logic, bit_or, )
SHMSIM_BINARY(asc_mul_add, ALIKE, FusedMulAdd, scale_and_add, )
SHMSIM_BINARY(asc_mul_add_relu, ALIKE, MulAddRelu, scale_and_add, kRectifies)
SHMSIM_BINARY(asc_fma, MIXED, MulAddDst, add_product, )
SHMSIM_BINARY(asc_add_relu, MIXED, c_api::AddOrSubRelu, add, SHMSIM_RECTIFIES)
SHMSIM_BINARY(asc_sub_relu, MIXED, c_api::AddOrSubRelu, subtract, SHMSIM_RECTIFIES)
SHMSIM_BINARY(asc_mul_cast_half2int8, MIXED, c_api::MulCastToInt8, multiply, )
SHMSIM_BINARY(asc_mul_cast_half2uint8, MIXED, c_api::MulCastToUint8, multiply, )
#undef SHMSIM_RECTIFIES

SHMSIM_WITH_SCALAR(asc_add_scalar, ALIKE, Adds, add)
SHMSIM_WITH_SCALAR(asc_sub_scalar, ALIKE, Adds, subtract)
SHMSIM_WITH_SCALAR(asc_mul_scalar, ALIKE, Muls, multiply)
SHMSIM_WITH_SCALAR(asc_max_scalar, ALIKE, Maxs, maximum)
SHMSIM_WITH_SCALAR(asc_min_scalar, ALIKE, Mins, minimum)
SHMSIM_WITH_SCALAR(asc_leakyrelu, ALIKE, LeakyRelu, leaky_relu)
SHMSIM_WITH_SCALAR(asc_shiftleft, ALIKE, ShiftLeft, shift_left)
SHMSIM_WITH_SCALAR(asc_shiftright, ALIKE, ShiftRight, shift_right)
SHMSIM_WITH_SCALAR(asc_shiftright_round, ALIKE, c_api::RoundedShift, shift_right_rounded)
SHMSIM_WITH_SCALAR(asc_axpy, MIXED, Axpy, add_product)

// ---- Conversions ----

#define SHMSIM_CAST(name, To, From, mode)                                                        \
  SHMSIM_C_CALL void name(__ubuf__ To* dst, __ubuf__ From* src, uint32_t count) {                \
    SHMSIM_C_ON(2201);                                                                           \
    compute(SHMSIM_FORMULA(name, cast, 0, AscendC::RoundMode::mode), counted(count), lanes(dst), \
            lanes(src));                                                                         \
  }                                                                                              \
  SHMSIM_C_CALL void name(__ubuf__ To* dst, __ubuf__ From* src, SHMSIM_TWO_STRIDES) {            \
    SHMSIM_C_ON(2201);                                                                           \
    compute(SHMSIM_FORMULA(name, cast, 0, AscendC::RoundMode::mode), repeated(repeat),           \
            lanes(dst, dst_block, dst_repeat), lanes(src, src_block, src_repeat));               \
  }                                                                                              \
  SHMSIM_C_SYNC_OF(name, 3)
#define SHMSIM_PLAIN(name, To, From) SHMSIM_CAST(name, To, From, CAST_NONE)
#define SHMSIM_ROUNDED(name, To, From)          \
  SHMSIM_CAST(name##_rn, To, From, CAST_RINT)   \
  SHMSIM_CAST(name##_rna, To, From, CAST_ROUND) \
  SHMSIM_CAST(name##_rd, To, From, CAST_FLOOR)  \
  SHMSIM_CAST(name##_ru, To, From, CAST_CEIL)   \
  SHMSIM_CAST(name##_rz, To, From, CAST_TRUNC)
#define SHMSIM_EITHER(name, To, From) SHMSIM_PLAIN(name, To, From) SHMSIM_ROUNDED(name, To, From)

SHMSIM_PLAIN(asc_half2float, float, half)
SHMSIM_PLAIN(asc_bfloat162float, float, bfloat16_t)
SHMSIM_PLAIN(asc_int42half, half, int4b_t)
SHMSIM_PLAIN(asc_int82half, half, int8_t)
SHMSIM_PLAIN(asc_uint82half, half, uint8_t)
SHMSIM_PLAIN(asc_int162float, float, int16_t)
SHMSIM_PLAIN(asc_int322int16, int16_t, int32_t)
SHMSIM_PLAIN(asc_int322int64, int64_t, int32_t)
SHMSIM_PLAIN(asc_int642int32, int32_t, int64_t)
SHMSIM_ROUNDED(asc_bfloat162int32, int32_t, bfloat16_t)
SHMSIM_ROUNDED(asc_float2bfloat16, bfloat16_t, float)
SHMSIM_ROUNDED(asc_float2float, float, float)
SHMSIM_ROUNDED(asc_float2int16, int16_t, float)
SHMSIM_ROUNDED(asc_float2int32, int32_t, float)
SHMSIM_ROUNDED(asc_float2int64, int64_t, float)
SHMSIM_ROUNDED(asc_half2int16, int16_t, half)
SHMSIM_ROUNDED(asc_half2int32, int32_t, half)
SHMSIM_ROUNDED(asc_int642float, float, int64_t)
SHMSIM_EITHER(asc_float2half, half, float)
SHMSIM_EITHER(asc_half2int4, int4b_t, half)
SHMSIM_EITHER(asc_half2int8, int8_t, half)
SHMSIM_EITHER(asc_half2uint8, uint8_t, half)
SHMSIM_EITHER(asc_int162half, half, int16_t)
SHMSIM_EITHER(asc_int322float, float, int32_t)
SHMSIM_CAST(asc_float2half_ro, half, float, CAST_ODD)
#undef SHMSIM_EITHER
#undef SHMSIM_ROUNDED
#undef SHMSIM_PLAIN
#undef SHMSIM_CAST

#define SHMSIM_TO_BYTES(name, per_lane, upper_half)                                                \
  SHMSIM_MIXED __aicore__ inline void name(__ubuf__ T* dst, __ubuf__ S* src, uint32_t count) {     \
    require_in_ub<chip_table::c_api::DequantizeToBytes, S, T>();                                   \
    requantize(counted(count), lanes(dst), lanes(src), per_lane, upper_half);                      \
  }                                                                                                \
  SHMSIM_MIXED __aicore__ inline void name(__ubuf__ T* dst, __ubuf__ S* src, SHMSIM_TWO_STRIDES) { \
    require_in_ub<chip_table::c_api::DequantizeToBytes, S, T>();                                   \
    requantize(repeated(repeat), lanes(dst, dst_block, dst_repeat),                                \
               lanes(src, src_block, src_repeat), per_lane, upper_half);                           \
  }                                                                                                \
  SHMSIM_C_SYNC_OF(name, 3)
SHMSIM_TO_BYTES(asc_deq_int162b8_l, false, false)
SHMSIM_TO_BYTES(asc_deq_int162b8_h, false, true)
SHMSIM_TO_BYTES(asc_vdeq_int162b8_l, true, false)
SHMSIM_TO_BYTES(asc_vdeq_int162b8_h, true, true)
#undef SHMSIM_TO_BYTES

// ---- Comparing and choosing. The bits of a result lie end to end, whatever its strides. ----

#define SHMSIM_COMPARISON(name, MODE)                                                          \
  SHMSIM_C_CALL void name(__ubuf__ uint8_t* dst, __ubuf__ T* src0, __ubuf__ T* src1,           \
                          uint8_t repeat, uint8_t, uint8_t src0_block, uint8_t src1_block,     \
                          uint8_t, uint8_t src0_repeat, uint8_t src1_repeat) {                 \
    require_in_ub<chip_table::Compare, T, void, chip_table::mode(AscendC::CMPMODE::MODE)>();   \
    compare(AscendC::CMPMODE::MODE, repeated(repeat), lanes(dst),                              \
            lanes(src0, src0_block, src0_repeat), lanes(src1, src1_block, src1_repeat));       \
  }                                                                                            \
  SHMSIM_C_CALL void name(__ubuf__ T* src0, __ubuf__ T* src1, uint8_t, uint8_t,                \
                          uint8_t src0_block, uint8_t src1_block, uint8_t, uint8_t, uint8_t) { \
    require_in_ub<chip_table::CompareIntoRegister, T>();                                       \
    compare(AscendC::CMPMODE::MODE, repeated(1), {}, lanes(src0, src0_block),                  \
            lanes(src1, src1_block));                                                          \
  }                                                                                            \
  SHMSIM_C_CALL void name##_scalar(__ubuf__ uint8_t* dst, __ubuf__ T* src, Like<T> value,      \
                                   uint8_t repeat, uint16_t, uint16_t src_block, uint16_t,     \
                                   uint16_t src_repeat) {                                      \
    require_in_ub<chip_table::Compares, T, void, chip_table::mode(AscendC::CMPMODE::MODE)>();  \
    compare(AscendC::CMPMODE::MODE, repeated(repeat), lanes(dst),                              \
            lanes(src, src_block, src_repeat), scalar_of<T>(value));                           \
  }                                                                                            \
  SHMSIM_C_SYNC(name)                                                                          \
  SHMSIM_C_SYNC(name##_scalar)
SHMSIM_COMPARISON(asc_lt, LT)
SHMSIM_COMPARISON(asc_gt, GT)
SHMSIM_COMPARISON(asc_eq, EQ)
SHMSIM_COMPARISON(asc_le, LE)
SHMSIM_COMPARISON(asc_ge, GE)
SHMSIM_COMPARISON(asc_ne, NE)
#undef SHMSIM_COMPARISON

#define SHMSIM_THREE_OPERANDS __ubuf__ T *dst, __ubuf__ T *src0, __ubuf__ T *src1

SHMSIM_C_CALL void asc_select(SHMSIM_THREE_OPERANDS, uint32_t count) {
  require_in_ub<chip_table::Select, T>();
  select(AscendC::SELMODE::VSEL_CMPMASK_SPR, counted(count), lanes(dst), {}, lanes(src0),
         lanes(src1));
}
SHMSIM_C_CALL void asc_select(SHMSIM_THREE_OPERANDS, SHMSIM_THREE_STRIDES) {
  require_in_ub<chip_table::Select, T>();
  select(AscendC::SELMODE::VSEL_CMPMASK_SPR, repeated(repeat), lanes(dst, dst_block, dst_repeat),
         {}, lanes(src0, src0_block, src0_repeat), lanes(src1, src1_block, src1_repeat));
}
SHMSIM_C_SYNC_OF(asc_select, 4)

// These keep the elements whose bits are set in `src1`, or in a built-in pattern other than 0.
SHMSIM_C_CALL void asc_reduce(SHMSIM_THREE_OPERANDS, uint32_t count) {
  require_in_ub<chip_table::c_api::MoveOfWords, T>();
  keep_chosen(lanes(dst), lanes(src0), lanes(src1), count, 1);
}
SHMSIM_C_CALL void asc_reduce(SHMSIM_THREE_OPERANDS, uint16_t repeat, uint8_t src0_block,
                              uint8_t pattern, uint16_t src0_repeat, uint8_t src1_repeat) {
  require_in_ub<chip_table::c_api::MoveOfWords, T>();
  keep_chosen_under_mask(lanes(dst), lanes(src0, src0_block, src0_repeat),
                         pattern == 0 ? lanes(src1, 1, src1_repeat) : scalar_of<uint8_t>(pattern),
                         repeat);
}
SHMSIM_C_SYNC_OF(asc_reduce, 4)
SHMSIM_C_CALL void asc_squeeze(SHMSIM_THREE_OPERANDS, uint8_t repeat, uint8_t, uint8_t src0_block,
                               uint8_t, uint8_t, uint8_t src0_repeat, uint8_t src1_repeat) {
  asc_reduce(dst, src0, src1, repeat, src0_block, 0, src0_repeat, src1_repeat);
}
#undef SHMSIM_THREE_OPERANDS

// ---- Reductions. The result's stride counts what one repeat yields. ----

#define SHMSIM_REDUCTION(name, KIND, scope, ORDER)                                               \
  SHMSIM_C_CALL void name(__ubuf__ T* dst, __ubuf__ T* src, uint32_t count) {                    \
    require_in_ub<chip_table::ReduceDataBlock, T>();                                             \
    reduce({#name, AscendC::ReduceType::KIND, Reduction::Scope::scope,                           \
            AscendC::ReduceOrder::ORDER_##ORDER},                                                \
           counted(count), lanes(dst, 1, 1), lanes(src));                                        \
  }                                                                                              \
  SHMSIM_C_CALL void name(__ubuf__ T* dst, __ubuf__ T* src, uint8_t repeat, uint16_t dst_repeat, \
                          uint16_t src_block, uint16_t src_repeat) {                             \
    require_in_ub<chip_table::ReduceDataBlock, T>();                                             \
    reduce({#name, AscendC::ReduceType::KIND, Reduction::Scope::scope,                           \
            AscendC::ReduceOrder::ORDER_##ORDER},                                                \
           repeated(repeat), lanes(dst, 1, dst_repeat), lanes(src, src_block, src_repeat));      \
  }                                                                                              \
  SHMSIM_C_SYNC_OF(name, 3)
#define SHMSIM_EXTREMES(kind, KIND)                                                   \
  SHMSIM_REDUCTION(asc_datablock_reduce_##kind, KIND, block, ONLY_VALUE)              \
  SHMSIM_REDUCTION(asc_repeat_reduce_##kind##_value_index, KIND, repeat, VALUE_INDEX) \
  SHMSIM_REDUCTION(asc_repeat_reduce_##kind##_index_value, KIND, repeat, INDEX_VALUE) \
  SHMSIM_REDUCTION(asc_repeat_reduce_##kind##_only_value, KIND, repeat, ONLY_VALUE)   \
  SHMSIM_REDUCTION(asc_repeat_reduce_##kind##_only_index, KIND, repeat, ONLY_INDEX)
SHMSIM_REDUCTION(asc_pair_reduce_sum, SUM, pair, ONLY_VALUE)
SHMSIM_REDUCTION(asc_datablock_reduce_sum, SUM, block, ONLY_VALUE)
SHMSIM_REDUCTION(asc_repeat_reduce_sum, SUM, repeat, ONLY_VALUE)
SHMSIM_EXTREMES(max, MAX)
SHMSIM_EXTREMES(min, MIN)
#undef SHMSIM_EXTREMES
#undef SHMSIM_REDUCTION

// ---- Filling and moving ----

SHMSIM_C_CALL void asc_duplicate(__ubuf__ T* dst, Like<T> value, uint32_t count) {
  require_in_ub<chip_table::Duplicate, T>();
  compute(SHMSIM_FORMULA(asc_duplicate, copy, ), counted(count), lanes(dst), scalar_of<T>(value));
}
SHMSIM_C_CALL void asc_duplicate(__ubuf__ T* dst, Like<T> value, uint8_t repeat, uint16_t dst_block,
                                 uint16_t dst_repeat) {
  require_in_ub<chip_table::Duplicate, T>();
  compute(SHMSIM_FORMULA(asc_duplicate, copy, ), repeated(repeat),
          lanes(dst, dst_block, dst_repeat), scalar_of<T>(value));
}
SHMSIM_C_SYNC_OF(asc_duplicate, 3)

SHMSIM_C_CALL void asc_copy(__ubuf__ T* dst, __ubuf__ T* src, uint32_t count) {
  require_in_ub<chip_table::c_api::CopyOfLanes, T>();
  compute(SHMSIM_FORMULA(asc_copy, copy, ), counted(count), lanes(dst), lanes(src));
}
SHMSIM_C_CALL void asc_copy(__ubuf__ T* dst, __ubuf__ T* src, SHMSIM_TWO_STRIDES) {
  require_in_ub<chip_table::c_api::CopyOfLanes, T>();
  copy_repeats(repeated(repeat), lanes(dst, dst_block, dst_repeat),
               lanes(src, src_block, src_repeat));
}
SHMSIM_C_SYNC_OF(asc_copy, 3)

SHMSIM_C_CALL void asc_brcb(__ubuf__ T* dst, __ubuf__ T* src, uint16_t dst_block,
                            uint16_t dst_repeat, uint8_t repeat) {
  require_in_ub<chip_table::c_api::MoveOfWords, T>();
  fill_blocks(lanes(dst, dst_block, dst_repeat), lanes(src), repeat);
}
SHMSIM_C_SYNC(asc_brcb)

SHMSIM_C_CALL void asc_gather(__ubuf__ T* dst, __ubuf__ T* src, __ubuf__ uint32_t* offsets,
                              uint32_t count) {
  require_in_ub<chip_table::Gather, T>();
  gather(counted(count), lanes(dst), lanes(src), lanes(offsets), 0);
}
SHMSIM_C_CALL void asc_gather(__ubuf__ T* dst, __ubuf__ T* src, __ubuf__ uint32_t* offsets,
                              uint16_t dst_repeat, uint8_t repeat) {
  require_in_ub<chip_table::Gather, T>();
  gather(repeated(repeat), lanes(dst, 1, dst_repeat), lanes(src), lanes(offsets), 0);
}
SHMSIM_C_SYNC_OF(asc_gather, 4)

SHMSIM_C_CALL void asc_gather_datablock(__ubuf__ T* dst, __ubuf__ T* src,
                                        __ubuf__ uint32_t* offsets, uint16_t dst_repeat,
                                        uint8_t dst_block, uint8_t repeat) {
  require_in_ub<chip_table::c_api::MoveOfWords, T>();
  gather_blocks(lanes(dst, dst_block, dst_repeat), lanes(src), lanes(offsets), repeat);
}
SHMSIM_C_SYNC(asc_gather_datablock)

// ---- Transposing and sorting, which dav-3510 has too ----

SHMSIM_C_CALL void asc_transpose(__ubuf__ T* dst, __ubuf__ T* src) {
  SHMSIM_REQUIRE(c_api::TransposeOfWords, T);
  transpose(lanes(dst), lanes(src), 1, 16, 16);
}
SHMSIM_C_SYNC(asc_transpose)

SHMSIM_C_CALL void asc_set_va_reg(ub_addr8_t address_register, __ubuf__ T** blocks) {
  SHMSIM_C_ON(Both);
  for (uint32_t index = 0; index < 8; ++index) {
    set_block_address(address_register, index, ub(blocks[index]).address);
  }
}

#define SHMSIM_OF_BLOCKS(name, type, dst_upper, src_upper, ...)                                \
  SHMSIM_C_CALL void name(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride, \
                          __VA_ARGS__) {                                                       \
    SHMSIM_C_ON(Both);                                                                         \
    transpose_set_blocks(ElementType::type, dst, src, {{}, dst_stride, dst_upper},             \
                         {{}, src_stride, src_upper}, repeat);                                 \
  }                                                                                            \
  SHMSIM_C_SYNC(name)
SHMSIM_OF_BLOCKS(asc_transto5hd_b32, uint32, false, false, uint16_t src_stride)
SHMSIM_OF_BLOCKS(asc_transto5hd_b16, uint16, false, false, uint16_t src_stride)
SHMSIM_OF_BLOCKS(asc_transto5hd_b8, uint8, dst_upper, src_upper, uint16_t src_stride,
                 bool dst_upper, bool src_upper)
#undef SHMSIM_OF_BLOCKS

SHMSIM_C_CALL void asc_bitsort(__ubuf__ T* dst, __ubuf__ T* scores, __ubuf__ uint32_t* indices,
                               int32_t repeat) {
  SHMSIM_REQUIRE(Sort32, T);
  sort(lanes(dst), lanes(scores), lanes(indices), repeat, 32);
}
SHMSIM_C_SYNC(asc_bitsort)

SHMSIM_C_CALL void asc_mrgsort4(__ubuf__ T* dst, __ubuf__ T** lists, uint8_t repeat,
                                uint16_t length0, uint16_t length1, uint16_t length2,
                                uint16_t length3, bool stops_early, uint8_t valid) {
  SHMSIM_REQUIRE(MrgSort, T);
  merge(lanes(dst), {{lanes(lists[0]), lanes(lists[1]), lanes(lists[2]), lanes(lists[3])},
                     {length0, length1, length2, length3},
                     valid,
                     repeat,
                     stops_early});
}
SHMSIM_C_SYNC(asc_mrgsort4)

#undef SHMSIM_WITH_SCALAR
#undef SHMSIM_BINARY
#undef SHMSIM_UNARY
#undef SHMSIM_FORMULA
#undef SHMSIM_THREE_STRIDES
#undef SHMSIM_TWO_STRIDES
#undef SHMSIM_SOURCE_MIXED
#undef SHMSIM_SOURCE_ALIKE
#undef SHMSIM_MIXED
#undef SHMSIM_ALIKE

}  // namespace shmsim::ascendc::c_api::calls
