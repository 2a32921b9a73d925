// The cube unit: its loads, its products and the Fixpipe.
#pragma once

#include "shmsim/ascendc/chip_table/paths.h"

namespace shmsim::chip_table {

// ---- Loads. Only the width of a type counts. ----

inline constexpr Modes kL1ToL0 = kL1ToL0a | kL1ToL0b;

SHMSIM_INSTRUCTION(LoadData, cube, {k2002, b4 | b8 | b16, kAnyType, kL1ToL0},
                   {k2002, b8 | b16, kAnyType, kGmToL1 | kGmToL0a | kGmToL0b},
                   {k2201, b4 | b8 | b16 | b32, kAnyType, kL1ToL0},
                   {k2201, b8 | b16 | b32, kAnyType, kGmToL1 | kGmToL0a | kGmToL0b},
                   {k3510, b8 | b16 | b32, kAnyType, kGmToL1 | kL1ToL0})
SHMSIM_INSTRUCTION_AS(LoadDataV2, "LoadData with LoadData2DParamsV2", cube, "",
                      {k3510, b4 | b8 | b16 | b32, kAnyType, kGmToL1 | kL1ToL0})
SHMSIM_INSTRUCTION_AS(LoadDataWithScales, "LoadData with scales", cube, "",
                      {k3510, e2m1 | e1m2 | e4m3 | e5m2})
SHMSIM_INSTRUCTION_AS(LoadDataOfImage, "LoadData with LoadData3DParamsV2", cube, "",
                      {k2002, b4 | b8 | b16, kAnyType, kL1ToL0},
                      {k2201, b4 | b8 | b16 | b32, kAnyType, kL1ToL0a},
                      {k2201, b16 | b32, kAnyType, kL1ToL0b},
                      {k3510, b8 | b16 | b32, kAnyType, kL1ToL0})
SHMSIM_INSTRUCTION(LoadDataWithTranspose, cube, {k2201, b8 | b16 | b32, kAnyType, kL1ToL0a},
                   {k2201 | k3510, b4 | b8 | b16 | b32, kAnyType, kL1ToL0b})
SHMSIM_INSTRUCTION(LoadData2dTransposeParamsV2, cube, {k3510})
SHMSIM_INSTRUCTION(LoadDataWithSparse, cube, {k2201, s8, kAnyType, kL1ToL0b})
SHMSIM_INSTRUCTION(LoadDataWithStride, cube, {k3510})
SHMSIM_INSTRUCTION(SetLoadDataBoundary, cube, {k2002 | k2201})
SHMSIM_INSTRUCTION(SetLoadDataRepeat, cube, {k2201 | k3510})
SHMSIM_INSTRUCTION_AS(DataCopyOfBias, "DataCopy that widens a bias", cube, "", {k2201, f16, f32},
                      {k3510, f16 | bf16, f32})

// The modes are the memories.
inline constexpr Modes kL1OrL0 =
    mode(AscendC::Hardware::L1) | mode(AscendC::Hardware::L0A) | mode(AscendC::Hardware::L0B);
SHMSIM_INSTRUCTION_AS(FillOfTiles, "Fill", cube, "GM UB L1 L0A L0B L0C BIAS FIXBUF ",
                      {k2002, i16 | f16, kAnyType, kL1OrL0}, {k2201, b16 | b32, kAnyType, kL1OrL0},
                      {k3510, b16 | b32, kAnyType, mode(AscendC::Hardware::L1)})

// ---- Products. The left matrix is the source, and the right one is the result of a pairing. ----

SHMSIM_INSTRUCTION(MmadOfPair, cube, {kAllChips, s8, s8}, {kAllChips, f16, f16}, {k2002, u8, i8},
                   {k2002 | k2201, s4, s4}, {k2201 | k3510, bf16, bf16}, {k2201 | k3510, f32, f32},
                   {k3510, e4m3 | e5m2, e4m3 | e5m2}, {k3510, hif8, hif8})
SHMSIM_INSTRUCTION(MmadMxOfPair, cube, {k3510, e2m1 | e1m2, e2m1 | e1m2},
                   {k3510, e4m3 | e5m2, e4m3 | e5m2})
SHMSIM_INSTRUCTION(MmadWithSparseOfPair, cube, {k2201, s8, s8})
SHMSIM_INSTRUCTION(MmadInto, cube, {kAllChips, s4 | i8, s32}, {k2002, f16, f16},
                   {kAllChips, e2m1 | e1m2 | e4m3 | e5m2 | hif8 | f16 | bf16 | f32, f32})
SHMSIM_INSTRUCTION(SetHF32Mode, cube, {k2201 | k3510})

// ---- Out of L0C ----

SHMSIM_INSTRUCTION(Fixpipe, cube, {k2201, b32, kAnyType, kL0cToGm | kL0cToL1},
                   {k3510, b32, kAnyType, kL0cToGm | kL0cToL1 | kL0cToUb})
// The modes are the memories that it writes.
SHMSIM_INSTRUCTION_AS(FixpipeOfTypes, "Fixpipe", cube, "GM UB L1 ", {k2201, f32, i8 | f16 | bf16},
                      {k2201, s32, i8 | f16}, {k2201, f32, f32, mode(AscendC::Hardware::GM)},
                      {k2201, s32, s32, mode(AscendC::Hardware::GM)},
                      {k3510, f32, i8 | hif8 | e4m3 | f16 | bf16 | f32},
                      {k3510, s32, i8 | f16 | bf16 | s32})
SHMSIM_INSTRUCTION_AS(FixpipeScalingWideFloats, "Fixpipe that scales float into a wide float", cube,
                      "", {k3510})
SHMSIM_INSTRUCTION_AS(FixpipeIntoColumns, "Fixpipe into COLUMN_MAJOR", cube, "", {k3510})
SHMSIM_INSTRUCTION(FixpipeParamsArch3510, cube, {k3510})

}  // namespace shmsim::chip_table
