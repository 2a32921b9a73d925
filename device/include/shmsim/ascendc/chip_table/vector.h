// The vector instructions on tensors.
#pragma once

#include "shmsim/ascendc/chip_table/table.h"
#include "shmsim/ascendc/vector/modes.h"

namespace shmsim::chip_table {

#define SHMSIM_CALL(Name, ...) SHMSIM_INSTRUCTION(Name, vector, __VA_ARGS__)
#define SHMSIM_FORM(Name, wording, ...) \
  SHMSIM_INSTRUCTION_AS(Name, wording, vector, "", __VA_ARGS__)

inline constexpr Types kFloats = f16 | f32;
inline constexpr Types kIntegers = i8 | i16 | i32 | i64;
inline constexpr Types kNumbers = kIntegers | kFloats | bf16;

// ---- Forms that many calls have ----

// Elements of 8 and of 64 bits take only a count.
SHMSIM_FORM(CallWithMask, "call with a mask and repeats", {kAllChips, b16 | b32})
SHMSIM_FORM(ScalarFirstOrFromTensor, "call whose scalar comes first or from a tensor", {k3510})

// ---- Arithmetic ----

SHMSIM_CALL(Abs, {kAllChips, kFloats}, {k3510, s8 | s16 | s32 | s64})
SHMSIM_CALL(Neg, {k3510, kFloats | s8 | s16 | s32 | s64})
SHMSIM_CALL(Relu, {kAllChips, kFloats | s32}, {k3510, s64})
SHMSIM_CALL(Exp, {kAllChips, kFloats})
SHMSIM_SAME_ROWS(Ln, Exp)
SHMSIM_SAME_ROWS(Sqrt, Exp)
SHMSIM_SAME_ROWS(Rsqrt, Exp)
SHMSIM_SAME_ROWS(LeakyRelu, Exp)
SHMSIM_CALL(Reciprocal, {kAllChips, kFloats}, {k3510, i64})
SHMSIM_CALL(Add, {kAllChips, kFloats | s16 | s32}, {k3510, kNumbers})
SHMSIM_SAME_ROWS(Sub, Add)
SHMSIM_SAME_ROWS(Max, Add)
SHMSIM_SAME_ROWS(Min, Add)
SHMSIM_CALL(Mul, {kAllChips, kFloats | s16 | s32}, {k3510, bf16 | i16 | i32 | i64})
SHMSIM_CALL(Div, {kAllChips, kFloats}, {k3510, i16 | i32 | i64})
SHMSIM_CALL(Mull, {k3510, i32})
SHMSIM_CALL(Prelu, {k3510, kFloats})
SHMSIM_CALL(Adds, {kAllChips, kFloats | s16 | s32}, {k3510, bf16 | i8 | i64})
SHMSIM_SAME_ROWS(Maxs, Adds)
SHMSIM_SAME_ROWS(Mins, Adds)
SHMSIM_CALL(Muls, {kAllChips, kFloats | s16 | s32}, {k3510, bf16 | i64})
SHMSIM_CALL(Subs, {k3510, kFloats | bf16 | s16 | s32 | i64})
SHMSIM_CALL(Divs, {k3510, kFloats | i64})

// ---- Logic ----

SHMSIM_CALL(Not, {kAllChips, i16}, {k3510, kIntegers | kFloats})
SHMSIM_CALL(And, {kAllChips, i16}, {k2201, i32}, {k3510, kIntegers})
SHMSIM_SAME_ROWS(Or, And)
SHMSIM_FORM(AndWithMask, "And with a mask", {kAllChips, i16}, {k3510, i32})
SHMSIM_FORM(OrWithMask, "Or with a mask", {kAllChips, i16}, {k3510, i32})
SHMSIM_CALL(Ands, {k3510, i16 | i64})
SHMSIM_SAME_ROWS(Ors, Ands)
SHMSIM_CALL(ShiftLeft, {k2201, i16 | i32}, {k3510, kIntegers})
SHMSIM_SAME_ROWS(ShiftRight, ShiftLeft)
SHMSIM_FORM(RoundedShiftRight, "ShiftRight with roundEn", {k2201})
SHMSIM_FORM(ShiftByTensor, "shift by a tensor", {k3510, kIntegers, s8 | s16 | s32 | s64})

// ---- Fused steps ----

SHMSIM_CALL(AbsSub, {k3510, kFloats})
SHMSIM_SAME_ROWS(FusedAbsSub, AbsSub)
SHMSIM_CALL(ExpSub, {k3510, kFloats, kFloats})
SHMSIM_SAME_ROWS(FusedExpSub, ExpSub)
SHMSIM_CALL(AddRelu, {kAllChips, kFloats | s16}, {k3510, i64})
SHMSIM_SAME_ROWS(SubRelu, AddRelu)
SHMSIM_CALL(FusedMulAdd, {kAllChips, kFloats}, {k3510, bf16 | i64})
SHMSIM_CALL(MulAddRelu, {kAllChips, kFloats}, {k3510, i64})
SHMSIM_SAME_ROWS(FusedMulAddRelu, MulAddRelu)
SHMSIM_CALL(MulAddDst, {kAllChips, f16, kFloats}, {kAllChips, f32, f32}, {k3510, s64, s64},
            {k3510, u64, u64})
SHMSIM_CALL(Axpy, {kAllChips, f16, kFloats}, {kAllChips, f32, f32}, {k3510, bf16, bf16},
            {k3510, s64, s64}, {k3510, u64, u64})
SHMSIM_CALL(MulCast, {kAllChips, f16, i8}, {k3510, s64, f32 | s32})
SHMSIM_CALL(MulsCast, {k3510, f32, f16})
SHMSIM_CALL(AddReluCast, {kAllChips, f16 | s16, s8}, {kAllChips, f32, f16}, {k3510, s64, f32 | s32})
SHMSIM_SAME_ROWS(SubReluCast, AddReluCast)
SHMSIM_CALL(AddDeqRelu, {kAllChips, s32, f16})

// ---- Conversions ----

inline constexpr const char* kRoundingNames =
    "CAST_NONE CAST_RINT CAST_FLOOR CAST_CEIL CAST_ROUND CAST_TRUNC CAST_ODD CAST_HYBRID ";
inline constexpr Modes kUnrounded = mode(AscendC::RoundMode::CAST_NONE);
inline constexpr Modes kToEven = mode(AscendC::RoundMode::CAST_RINT);
inline constexpr Modes kAway = mode(AscendC::RoundMode::CAST_ROUND);
inline constexpr Modes kInward = mode(AscendC::RoundMode::CAST_TRUNC);
inline constexpr Modes kToOdd = mode(AscendC::RoundMode::CAST_ODD);
inline constexpr Modes kHybrid = mode(AscendC::RoundMode::CAST_HYBRID);
inline constexpr Modes kUpOrDown =
    mode(AscendC::RoundMode::CAST_FLOOR) | mode(AscendC::RoundMode::CAST_CEIL);
inline constexpr Modes kRounded = kToEven | kUpOrDown | kAway | kInward;

// Every Cast that runs searches these, so the commonest come first. dav-3510 takes CAST_NONE for
// CAST_RINT wherever dav-2201 does.
// clang-format off
SHMSIM_INSTRUCTION_AS(Cast, "Cast", vector, kRoundingNames,
  {kAllChips,     f16,             f32,                    kUnrounded},
  {k2201 | k3510, bf16 | s16,      f32,                    kUnrounded},
  {k2201 | k3510, f32,             s16 | f16 | bf16,       kRounded},
  {k2201 | k3510, f32,             s32 | f32 | s64,        kRounded},
  {kAllChips,     f32,             f16,                    kUnrounded | kToOdd},
  {k2201 | k3510, f16,             s4 | i8 | s16 | s32,    kRounded},
  {kAllChips,     f16,             s4 | i8,                kUnrounded},
  {k2201 | k3510, s32 | s64,       f32,                    kRounded},
  {kAllChips,     s32,             f32 | s16,              kUnrounded},
  {kAllChips,     s32,             f16},
  {kAllChips,     i8 | s16,        f16,                    kUnrounded},
  {k2201 | k3510, s16,             f16,                    kRounded},
  {k2201 | k3510, s4,              f16,                    kUnrounded},
  {k2201 | k3510, bf16,            s32,                    kRounded},
  {k2201 | k3510, s32,             s64,                    kUnrounded},
  {k2201 | k3510, s64,             s32,                    kUnrounded},
  {k3510,         s4,              s16 | bf16,             kUnrounded},
  {k3510,         s8,              s16 | s32,              kUnrounded},
  {k3510,         u8,              u16 | u32,              kUnrounded},
  {k3510,         s16,             s4 | u8 | i32,          kUnrounded},
  {k3510,         u16,             u8 | u32,               kUnrounded},
  {k3510,         i32,             u8 | i16,               kUnrounded},
  {k3510,         e2m1 | e1m2,     bf16,                   kUnrounded},
  {k3510,         e4m3 | e5m2,     f32,                    kUnrounded},
  {k3510,         hif8,            kFloats,                kUnrounded},
  {k3510,         kFloats,         hif8,                   kAway | kHybrid},
  {k3510,         f32,             e4m3 | e5m2,            kToEven},
  {k3510,         f16,             bf16,                   kRounded},
  {k3510,         bf16,            e2m1 | e1m2 | f16,      kRounded},
  {k3510,         s64,             f64,                    kRounded},
  {k3510,         f64,             bf16 | f32,             kRounded},
  {k3510,         f64,             s32 | s64,              kInward},
  {k2002,         f16,             i8,                     kUpOrDown | kAway | kInward},
  {k2002,         f16,             s16,                    kToEven},
  {k2002,         kFloats,         s32,                    kRounded},
  {k2002,         f32,             s64,                    kRounded})
// clang-format on
SHMSIM_CALL(Truncate, {k3510, kFloats | bf16})
SHMSIM_CALL(CastDequant, {kAllChips, s16, i8}, {k2201 | k3510, s32, f16})
SHMSIM_CALL(AscendQuant, {kAllChips, kFloats, s8}, {k3510, kFloats | bf16, s8 | e4m3 | e5m2 | hif8})
SHMSIM_CALL(AscendQuantByGroups, {k3510, kFloats | bf16, s8 | e4m3 | e5m2 | hif8},
            {k3510, f16 | bf16, e2m1 | e1m2})
SHMSIM_CALL(AscendDequant, {kAllChips, s32, kFloats}, {k2201 | k3510, s32, bf16})
SHMSIM_CALL(AscendDequantByGroups, {k3510, s32 | f32, kFloats | bf16})
SHMSIM_INSTRUCTION_AS(ScalarCast, "Cast of a scalar", any, kRoundingNames,
                      {kAllChips, f32, f16, kToOdd},
                      {kAllChips, f32, s32, kToEven | kUpOrDown | kAway})

// ---- Comparing and choosing ----

inline constexpr const char* kComparisonNames = "LT GT EQ LE GE NE ";
inline constexpr Modes kEquality = mode(AscendC::CMPMODE::EQ);
SHMSIM_INSTRUCTION_AS(Compare, "Compare", vector, kComparisonNames, {kAllChips, kFloats},
                      {k2201, s32, kAnyType, kEquality}, {k3510, kNumbers | f64})
SHMSIM_INSTRUCTION_AS(Compares, "Compares", vector, kComparisonNames, {kAllChips, kFloats},
                      {k2201, s32, kAnyType, kEquality}, {k3510, kNumbers},
                      {k3510, f64, kAnyType, kEquality})
SHMSIM_FORM(CompareIntoRegister, "Compare into the register", {kAllChips, kFloats})
SHMSIM_CALL(Select, {kAllChips, kFloats}, {k3510, kNumbers})
SHMSIM_CALL(GatherMask, {kAllChips, kFloats | i16 | i32}, {k2201 | k3510, bf16}, {k3510, i8})

// ---- Reductions ----

SHMSIM_CALL(ReducePairElem, {kAllChips, f16, f16}, {kAllChips, f32, f32})
SHMSIM_SAME_ROWS(PairReduceSum, ReducePairElem)
SHMSIM_SAME_ROWS(ReduceDataBlock, ReducePairElem)
SHMSIM_SAME_ROWS(BlockReduceSum, ReducePairElem)
SHMSIM_SAME_ROWS(BlockReduceMax, ReducePairElem)
SHMSIM_SAME_ROWS(BlockReduceMin, ReducePairElem)
SHMSIM_SAME_ROWS(Sum, ReducePairElem)
SHMSIM_CALL(WholeReduceSum, {kAllChips, f16, f16}, {kAllChips, f32, f32}, {k3510, s16 | s32, s32},
            {k3510, u16 | u32, u32})
SHMSIM_SAME_ROWS(RepeatReduceSum, WholeReduceSum)
SHMSIM_CALL(WholeReduceMax, {kAllChips, f16, f16}, {kAllChips, f32, f32}, {k3510, s16, s16},
            {k3510, u16, u16}, {k3510, s32, s32}, {k3510, u32, u32})
SHMSIM_SAME_ROWS(WholeReduceMin, WholeReduceMax)
SHMSIM_RENAMED(SumOfRepeat, "ReduceRepeat<SUM>", WholeReduceSum)
SHMSIM_RENAMED(ExtremeOfRepeat, "ReduceRepeat<MAX or MIN>", WholeReduceMax)
SHMSIM_FORM(ValueOrIndexAlone, "ORDER_ONLY_VALUE or ORDER_ONLY_INDEX", {k2201 | k3510})
SHMSIM_CALL(ReduceSum, {kAllChips, kFloats}, {k3510, i32 | i64})
SHMSIM_CALL(ReduceMax, {kAllChips, kFloats}, {k3510, i16 | i32 | i64})
SHMSIM_SAME_ROWS(ReduceMin, ReduceMax)
SHMSIM_CALL(GetReduceRepeatSumSpr, {k2201 | k3510, kFloats})
SHMSIM_CALL(GetReduceRepeatMaxMinSpr, {k2002 | k2201, kFloats})

// ---- Filling and moving ----

SHMSIM_CALL(Duplicate, {kAllChips, b16 | b32}, {k3510, b8 | e2m1 | e1m2 | i64})
SHMSIM_CALL(CreateVecIndex, {kAllChips, kFloats | s16 | s32}, {k3510, s8 | s64})
SHMSIM_CALL(Copy, {k2201 | k3510, b16 | b32}, {k3510, b8 | e2m1 | e1m2 | i64})
SHMSIM_FORM(CopyWithCount, "Copy with a count", {k3510, b8 | e2m1 | e1m2 | b16 | b32 | i64})
SHMSIM_CALL(Brcb, {kAllChips, kFloats | i16 | i32}, {k2201, bf16}, {k3510, kNumbers})
// These three only move bits, so every type of a documented width will do.
SHMSIM_CALL(Broadcast, {kAllChips, i8 | b16 | b32}, {k3510})
SHMSIM_CALL(Transpose, {kAllChips, b16})
SHMSIM_CALL(Gatherb, {k2201, b16 | b32}, {k3510, kNumbers})
SHMSIM_CALL(GetBroadcastTilingInfo, {k3510})
SHMSIM_FORM(TransposeOfImages, "Transpose between NCHW and NHWC",
            {kAllChips, kFloats | i8 | i16 | i32}, {k3510, b4 | b8 | bf16})
SHMSIM_CALL(TransDataTo5HD, {kAllChips, kFloats | i8 | i16 | i32}, {k3510, bf16})
SHMSIM_CALL(Interleave, {k3510, kNumbers})
SHMSIM_SAME_ROWS(DeInterleave, Interleave)
SHMSIM_CALL(Gather, {kAllChips, kFloats | i16 | i32}, {k2201, bf16}, {k3510, kNumbers})
SHMSIM_CALL(Scatter, {k2002, kFloats | u16 | u32}, {k3510, kNumbers})

// ---- Sorting ----

SHMSIM_CALL(Sort32, {k2201 | k3510, kFloats})
SHMSIM_SAME_ROWS(MrgSort, Sort32)
SHMSIM_CALL(Sort, {kAllChips, kFloats})
SHMSIM_SAME_ROWS(Extract, Sort)

#undef SHMSIM_FORM
#undef SHMSIM_CALL

}  // namespace shmsim::chip_table
