// The copies. They move bytes, so only the width of a type counts, where anything does.
#pragma once

#include "shmsim/ascendc/chip_table/paths.h"

namespace shmsim::chip_table {

SHMSIM_INSTRUCTION(DataCopy, any,
                   {kAllChips, kAnyType, kAnyType, kGmToUb | kGmToL1 | kUbToGm | kUbToUb | kUbToL1},
                   {k2201 | k3510, kAnyType, kAnyType, kL1ToBias | kL1ToFixpipe},
                   {k2002 | k3510, kAnyType, kAnyType, kL1ToUb},
                   {k2201, kAnyType, kAnyType, kL1ToGm})
SHMSIM_INSTRUCTION(DataCopyPad, any, {k2201 | k3510, kAnyType, kAnyType, kGmToUb | kUbToGm},
                   {k3510, kAnyType, kAnyType, kGmToL1})
SHMSIM_INSTRUCTION_AS(DataCopyOfSlices, "DataCopy of slices", any, "",
                      {kAllChips, kAnyType, kAnyType, kGmToUb | kUbToGm})
SHMSIM_INSTRUCTION_AS(DataCopyIntoNz, "DataCopy into NZ", any, "",
                      {kAllChips, kAnyType, kAnyType, kGmToUb | kGmToL1},
                      {k2201 | k3510, kAnyType, kAnyType, kUbToL1})
SHMSIM_INSTRUCTION_AS(DataCopyOutOfNz, "DataCopy out of NZ", any, "",
                      {k2002 | k2201, b16 | b32, kAnyType, kUbToGm},
                      {k3510, kAnyType, kAnyType, kUbToGm})
SHMSIM_INSTRUCTION_AS(DataCopyFromDn, "DataCopy from DN into NZ", any, "",
                      {k3510, kAnyType, kAnyType, kGmToL1})
SHMSIM_INSTRUCTION_AS(DataCopyByNdDma, "DataCopy by NDDMA", any, "",
                      {k3510, kAnyType, kAnyType, kGmToUb})
SHMSIM_INSTRUCTION(DataCopyWithSmallC0, any, {k3510})
SHMSIM_INSTRUCTION(CompactPaddingMode, any, {k3510})
SHMSIM_INSTRUCTION(SetLoopModePara, vector, {k3510})
SHMSIM_INSTRUCTION(SetPadValue, any, {k2201 | k3510})

SHMSIM_INSTRUCTION_AS(AtomicCopy, "atomic copy", any, "none add max min ",
                      {k2002, s16 | f16 | f32, kAnyType, mode(1)},
                      {k2201 | k3510, s8 | s16 | s32 | f16 | bf16 | f32})

}  // namespace shmsim::chip_table
