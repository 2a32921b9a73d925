// Where the C API has other chips or types than the C++ call for the same instruction.
#pragma once

#include "shmsim/ascendc/chip_table/vector.h"

namespace shmsim::chip_table::c_api {

#define SHMSIM_CALL(Name, ...) SHMSIM_INSTRUCTION(Name, any, __VA_ARGS__)

// Each call, or form of a call, belongs to one of these.
SHMSIM_CALL(CallOf2201, {k2201})
SHMSIM_CALL(CallOf3510, {k3510})
SHMSIM_CALL(CallOfBoth, {k2201 | k3510})

// ---- In UB ----

SHMSIM_CALL(Logic, {k2201, i16})
SHMSIM_CALL(RoundedShift, {k2201, s16 | s32})
SHMSIM_CALL(AddOrSubRelu, {k2201, f16, f16 | s8}, {k2201, f32, kFloats}, {k2201, s16, s16 | s8})
SHMSIM_CALL(MulCastToInt8, {k2201, f16, s8})
SHMSIM_CALL(MulCastToUint8, {k2201, f16, u8})
SHMSIM_CALL(DequantizeToBytes, {k2201, s16, i8})
SHMSIM_CALL(DequantizeToHalf, {k2201, s32, f16})
SHMSIM_CALL(CopyOfLanes, {k2201, i16 | i32})
SHMSIM_CALL(MoveOfWords, {k2201, u16 | u32})
SHMSIM_CALL(TransposeOfWords, {k2201 | k3510, i16})

// ---- Copies ----

SHMSIM_CALL(PaddedLoad, {k2201, i8 | b16 | b32}, {k3510, b8 | b16 | b32})
SHMSIM_CALL(PaddedStore, {k2201, i8 | b16 | b32 | b64}, {k3510, b8 | b16 | b32})
SHMSIM_CALL(PadValue, {k2201 | k3510, i8 | b16 | b32})
inline constexpr Types kInFractals = i8 | f16 | bf16 | b32;

// ---- In registers, none of which does arithmetic on 64 bits ----

inline constexpr Types kWholeLanes = i8 | i16 | i32;
SHMSIM_CALL(Lanes, {k3510, kWholeLanes | kFloats | bf16})
SHMSIM_CALL(LanesOfBits, {k3510, b8 | b16 | b32})
SHMSIM_CALL(LanesBesideBfloat16, {k3510, kWholeLanes | kFloats})
SHMSIM_CALL(LanesOf8Bits, {k3510, b4 | b8})
SHMSIM_CALL(LanesUpTo16Bits, {k3510, b4 | b8 | b16})
SHMSIM_CALL(LanesUpTo32Bits, {k3510, b4 | b8 | b16 | b32})
SHMSIM_CALL(LanesOf16Or32Bits, {k3510, b16 | b32})
SHMSIM_CALL(LanesFrom16Bits, {k3510, b16 | b32 | i64})
SHMSIM_CALL(LanesOf32Bits, {k3510, b32})
SHMSIM_CALL(LanesWithCarry, {k3510, u32})
SHMSIM_CALL(MaskFromLanes, {k3510, u16 | u32})
SHMSIM_CALL(GatherIntoLanes, {k3510, s8 | s16, s16}, {k3510, u8 | u16, u16}, {k3510, f16, f16},
            {k3510, bf16, bf16}, {k3510, s32, s32}, {k3510, u32, u32}, {k3510, f32, f32},
            {k3510, e4m3, e4m3}, {k3510, e5m2, e5m2}, {k3510, e8m0, e8m0}, {k3510, hif8, hif8})
SHMSIM_CALL(GatherByIndices, {k3510, b8 | b16, u16}, {k3510, b16 | b32, u32})

#undef SHMSIM_CALL

}  // namespace shmsim::chip_table::c_api
