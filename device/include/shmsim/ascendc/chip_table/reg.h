// The instructions on registers, which only dav-3510 has.
#pragma once

#include "shmsim/ascendc/chip_table/vector.h"

namespace shmsim::chip_table::reg {

// The modes of MaskMergeMode. Few instructions can leave inactive lanes as they were.
inline constexpr Modes kMerging = mode(1);
inline constexpr Modes kZeroing = mode(0) | mode(2);

#define SHMSIM_CALL(Name, ...) SHMSIM_INSTRUCTION(Name, vector, __VA_ARGS__)
#define SHMSIM_ANY_MODE(Name, types) SHMSIM_CALL(Name, {k3510, types})
#define SHMSIM_ZEROING(Name, types) SHMSIM_CALL(Name, {k3510, types, kAnyType, kZeroing})

// ---- Lane by lane ----

SHMSIM_ANY_MODE(Add, kNumbers)
SHMSIM_SAME_ROWS(Max, Add)
SHMSIM_SAME_ROWS(Min, Add)
SHMSIM_SAME_ROWS(Select, Add)
SHMSIM_SAME_ROWS(Compare, Add)
SHMSIM_SAME_ROWS(Compares, Add)
SHMSIM_SAME_ROWS(CompareScalar, Add)
SHMSIM_ZEROING(Sub, kNumbers)
SHMSIM_SAME_ROWS(Adds, Sub)
SHMSIM_SAME_ROWS(Maxs, Sub)
SHMSIM_SAME_ROWS(Mins, Sub)
SHMSIM_ANY_MODE(AddC, i32)
SHMSIM_SAME_ROWS(SubC, AddC)
SHMSIM_SAME_ROWS(Mull, AddC)
SHMSIM_ZEROING(Mul, kFloats | bf16 | i16 | i32 | i64)
SHMSIM_SAME_ROWS(MulAddDst, Mul)
SHMSIM_ZEROING(Muls, kFloats | i16 | i32 | i64)
SHMSIM_SAME_ROWS(Div, Muls)
SHMSIM_ZEROING(Abs, kFloats | s8 | s16 | s32 | s64)
SHMSIM_SAME_ROWS(Neg, Abs)
SHMSIM_ZEROING(Relu, kFloats | s32 | s64)
SHMSIM_ZEROING(Exp, kFloats)
SHMSIM_SAME_ROWS(Sqrt, Exp)
SHMSIM_SAME_ROWS(Ln, Exp)
SHMSIM_SAME_ROWS(Log, Exp)
SHMSIM_SAME_ROWS(Log2, Exp)
SHMSIM_SAME_ROWS(Log10, Exp)
SHMSIM_SAME_ROWS(Prelu, Exp)
SHMSIM_SAME_ROWS(LeakyRelu, Exp)
SHMSIM_SAME_ROWS(PairReduceElem, Exp)
SHMSIM_ZEROING(AbsSub, kFloats | s64)
SHMSIM_SAME_ROWS(FusedAbsSub, AbsSub)
SHMSIM_ZEROING(Axpy, kFloats | i64)
SHMSIM_ZEROING(MulDstAdd, kFloats | bf16)
SHMSIM_SAME_ROWS(FusedMulDstAdd, MulDstAdd)
SHMSIM_SAME_ROWS(Truncate, MulDstAdd)
SHMSIM_CALL(ExpSub, {k3510, kFloats, f32, kZeroing})
SHMSIM_SAME_ROWS(FusedExpSub, ExpSub)
SHMSIM_CALL(MulsCast, {k3510, f32, f16})
SHMSIM_SAME_ROWS(FusedMulsCast, MulsCast)
SHMSIM_ZEROING(Not, kIntegers | kFloats)
SHMSIM_ZEROING(And, kIntegers)
SHMSIM_SAME_ROWS(Or, And)
SHMSIM_SAME_ROWS(Xor, And)
SHMSIM_SAME_ROWS(ShiftLeft, And)
SHMSIM_SAME_ROWS(ShiftRight, And)
SHMSIM_SAME_ROWS(ShiftLefts, And)
SHMSIM_SAME_ROWS(ShiftRights, And)
SHMSIM_CALL(Move, {k3510, kNumbers, kAnyType, kMerging})
SHMSIM_SAME_ROWS(Copy, Move)
SHMSIM_ANY_MODE(Duplicate, b8 | e2m1 | e1m2 | b16 | b32 | i64)
SHMSIM_ANY_MODE(Arange, kFloats | s8 | s16 | s32 | s64)

// A rounding counts only where a value can be lost, and there CAST_NONE stands for CAST_RINT.
// clang-format off
SHMSIM_INSTRUCTION_AS(Cast, "Cast", vector, kRoundingNames,
  {k3510, s4,                        s16 | f16 | bf16},
  {k3510, s8,                        s16 | f16 | s32},
  {k3510, u8,                        u16 | f16 | u32},
  {k3510, s16,                       s4 | u8 | i32 | f32},
  {k3510, u16,                       u8 | u32},
  {k3510, i32,                       u8 | i16},
  {k3510, s32,                       s64},
  {k3510, s64,                       s32},
  {k3510, e2m1 | e1m2 | e8m0,        bf16},
  {k3510, e4m3 | e5m2 | f16 | bf16,  f32},
  {k3510, hif8,                      kFloats},
  {k3510, bf16,                      e8m0},
  {k3510, s16,                       f16,                          kRounded | kUnrounded},
  {k3510, s32 | s64,                 f32,                          kRounded | kUnrounded},
  {k3510, f16,                       s4 | i8 | s16 | s32 | bf16,   kRounded | kUnrounded},
  {k3510, bf16,                      e2m1 | e1m2 | f16 | s32,      kRounded | kUnrounded},
  {k3510, f32,                       s16 | s32 | s64 | bf16,       kRounded | kUnrounded},
  {k3510, f32,                       f16,                          kRounded | kUnrounded | kToOdd},
  {k3510, f32,                       e4m3 | e5m2,                  kToEven | kUnrounded},
  {k3510, kFloats,                   hif8,                         kAway | kHybrid})
// clang-format on
SHMSIM_CALL(MergeModeOfCast, {k3510, kAnyType, kAnyType, kZeroing})

// ---- Across lanes ----

SHMSIM_CALL(ReduceSum, {k3510, f16, f16}, {k3510, f32, f32}, {k3510, s16 | s32, s32},
            {k3510, u16 | u32, u32}, {k3510, s64, s64}, {k3510, u64, u64})
SHMSIM_CALL(ReduceMax, {k3510, f16, f16}, {k3510, f32, f32}, {k3510, s16, s16}, {k3510, u16, u16},
            {k3510, s32, s32}, {k3510, u32, u32}, {k3510, s64, s64}, {k3510, u64, u64})
SHMSIM_SAME_ROWS(ReduceMin, ReduceMax)
SHMSIM_ZEROING(Reduce, kFloats | i16 | i32 | i64)
SHMSIM_ZEROING(ReduceDataBlock, kFloats | i16 | i32)
SHMSIM_CALL(Histograms, {k3510, u8, u16})
SHMSIM_ANY_MODE(Interleave, kNumbers)
SHMSIM_SAME_ROWS(DeInterleave, Interleave)
SHMSIM_CALL(Pack, {k3510, i16, u8}, {k3510, i32, u16}, {k3510, i64, u32})
SHMSIM_CALL(UnPack, {k3510, s8, s16}, {k3510, u8, u16}, {k3510, s16, s32}, {k3510, u16, u32},
            {k3510, s32, s64}, {k3510, u32, u64})
SHMSIM_ANY_MODE(Squeeze, kFloats | i8 | i16 | i32)
SHMSIM_SAME_ROWS(GatherMask, Squeeze)
SHMSIM_ANY_MODE(Unsqueeze, i8 | i16 | i32)

// ---- By index. The second type is that of the indices. ----

SHMSIM_CALL(GatherFromRegister, {k3510, b8, u8}, {k3510, b16, u16}, {k3510, b32, u32})
SHMSIM_CALL(Gather, {k3510, i8 | b16, u16}, {k3510, b32, u32}, {k3510, i64, u32 | u64})
SHMSIM_SAME_ROWS(Scatter, Gather)

#undef SHMSIM_ZEROING
#undef SHMSIM_ANY_MODE
#undef SHMSIM_CALL

}  // namespace shmsim::chip_table::reg
