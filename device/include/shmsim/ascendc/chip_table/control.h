// The calls that reach the CTRL register.
#pragma once

#include "shmsim/ascendc/chip_table/table.h"

namespace shmsim::chip_table {

SHMSIM_INSTRUCTION(SetSaturationFlag, any, {k2201})
SHMSIM_SAME_ROWS(GetSaturationFlag, SetSaturationFlag)
SHMSIM_INSTRUCTION(SetCtrlSpr, any, {k2201 | k3510})
SHMSIM_SAME_ROWS(GetCtrlSpr, SetCtrlSpr)
SHMSIM_INSTRUCTION(ResetCtrlSpr, any, {k3510})

// The bits that those calls may name.
inline constexpr uint64_t kCtrlBitsOfAll = uint64_t{1} << 48;
inline constexpr uint64_t kCtrlBitsOf3510 =
    uint64_t{0x1F} << 6 | uint64_t{1} << 45 | uint64_t{0b100101} << 48 | uint64_t{0b11} << 59;
SHMSIM_INSTRUCTION_AS(FurtherCtrlBits, "call for bits of CTRL other than 48", any, "", {k3510})
SHMSIM_INSTRUCTION_AS(ReservedCtrlBits, "call for the reserved bits of CTRL", any, "", {Chips{}})

}  // namespace shmsim::chip_table
