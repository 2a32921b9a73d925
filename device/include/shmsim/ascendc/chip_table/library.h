// The high-level calls of the vector unit.
#pragma once

#include "shmsim/ascendc/chip_table/vector.h"

namespace shmsim::chip_table::library {

#define SHMSIM_CALL(Name, ...) SHMSIM_INSTRUCTION(Name, vector, __VA_ARGS__)

// Most calls have one of these two sets of rows, and are given it where they are declared.
SHMSIM_CALL(Common, {kAllChips, kFloats})
SHMSIM_CALL(Newest, {k3510, kFloats})

SHMSIM_CALL(ReGlu, {kAllChips, kFloats}, {k2201 | k3510, bf16})
SHMSIM_CALL(Sign, {kAllChips, kFloats}, {k3510, s64})
SHMSIM_CALL(Power, {kAllChips, kFloats | s32}, {k3510, bf16 | i8 | i16 | u32})
SHMSIM_CALL(Hypot, {k3510, kFloats | bf16})
SHMSIM_CALL(IsFinite, {k3510, kFloats | bf16})
SHMSIM_CALL(Xor, {kAllChips, i16})
SHMSIM_CALL(Exp, {k2201 | k3510, kFloats})
SHMSIM_CALL(Axpy, {kAllChips, f16, kFloats}, {kAllChips, f32, f32})
SHMSIM_CALL(Bitwise, {k3510, kIntegers})
SHMSIM_CALL(Logical, {k3510, kNumbers, u8})
SHMSIM_CALL(Clamp, {k3510, kNumbers})
SHMSIM_SAME_ROWS(Where, Clamp)

SHMSIM_CALL(SoftmaxFlashV3, {k2201 | k3510, f16, f32})
SHMSIM_CALL(GroupNorm, {k2201 | k3510, kFloats})
// From the data to the type of gamma and beta.
SHMSIM_CALL(Normalize, {kAllChips, f16, f16}, {kAllChips, kFloats, f32}, {k3510, bf16, bf16 | f32})
SHMSIM_RENAMED(LayerNormOfRows, "LayerNorm", Normalize)
SHMSIM_CALL(WelfordUpdate, {kAllChips, kFloats, f32}, {k3510, bf16, f32})

SHMSIM_CALL(AscendAntiQuant, {kAllChips, s8, f16}, {k2201, s4 | s8, f16 | bf16},
            {k3510, s4 | s8 | e4m3 | e5m2 | hif8 | e2m1 | e1m2, f16 | bf16})
SHMSIM_CALL(AntiQuantize, {k3510, s8 | e4m3 | e5m2 | hif8, kFloats | bf16},
            {k3510, e2m1 | e1m2, f16 | bf16})
SHMSIM_CALL(Quantize, {k3510, kFloats | bf16, s8 | e4m3 | e5m2 | hif8 | e2m1 | e1m2})
SHMSIM_CALL(Dequantize, {k3510, s32 | f32, kFloats | bf16})

SHMSIM_CALL(ReduceSum, {k2201 | k3510, f32}, {k3510, i32 | i64})
SHMSIM_CALL(ReduceMax, {k2201, kFloats}, {k3510, kNumbers})
SHMSIM_SAME_ROWS(ReduceMin, ReduceMax)
SHMSIM_CALL(ReduceMean, {k2201 | k3510, f32})
SHMSIM_SAME_ROWS(ReduceProd, ReduceMean)
SHMSIM_CALL(ReduceAny, {k2201 | k3510, u8 | f32})
SHMSIM_SAME_ROWS(ReduceAll, ReduceAny)
SHMSIM_CALL(ReduceXorSum, {kAllChips, s16})

SHMSIM_CALL(TopK, {kAllChips, kFloats}, {k3510, kNumbers})
SHMSIM_INSTRUCTION_AS(Sort, "Sort with a SortConfig", vector, "", {k3510, kNumbers})

SHMSIM_CALL(Pad, {kAllChips, kFloats | i16 | i32})
SHMSIM_SAME_ROWS(UnPad, Pad)
SHMSIM_CALL(Transpose, {kAllChips, kFloats | i16 | i32}, {k3510, i8 | bf16})
SHMSIM_CALL(TransData, {k2201 | k3510, b16})
SHMSIM_CALL(Arange, {kAllChips, kFloats | s16 | s32}, {k3510, s64})
SHMSIM_CALL(DropOut, {kAllChips, kFloats}, {k3510, bf16})
SHMSIM_CALL(PhiloxRandom, {k3510, b32})

#undef SHMSIM_CALL

}  // namespace shmsim::chip_table::library

// At global scope: the call has the rows of another.
#define SHMSIM_LIBRARY_ROWS(Name, Like)   \
  namespace shmsim::chip_table::library { \
  SHMSIM_SAME_ROWS(Name, Like)            \
  }
