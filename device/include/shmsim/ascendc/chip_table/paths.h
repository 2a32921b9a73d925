// The paths between memories, as modes of the instructions that move data.
#pragma once

#include "shmsim/ascendc/chip_table/table.h"

namespace shmsim::chip_table {

// Empty where `from` is a memory that no instruction moves data out of.
constexpr Modes path(AscendC::Hardware from, AscendC::Hardware to) {
  using AscendC::Hardware;
  const uint32_t target = static_cast<uint32_t>(to);
  return from == Hardware::L0C  ? mode(24 + target)
         : from <= Hardware::L1 ? mode(8 * static_cast<uint32_t>(from) + target)
                                : Modes{};
}

#define SHMSIM_PATH(name, from, to) \
  inline constexpr Modes name = path(AscendC::Hardware::from, AscendC::Hardware::to);
SHMSIM_PATH(kGmToUb, GM, UB)
SHMSIM_PATH(kGmToL1, GM, L1)
SHMSIM_PATH(kGmToL0a, GM, L0A)
SHMSIM_PATH(kGmToL0b, GM, L0B)
SHMSIM_PATH(kUbToGm, UB, GM)
SHMSIM_PATH(kUbToUb, UB, UB)
SHMSIM_PATH(kUbToL1, UB, L1)
SHMSIM_PATH(kL1ToGm, L1, GM)
SHMSIM_PATH(kL1ToUb, L1, UB)
SHMSIM_PATH(kL1ToL0a, L1, L0A)
SHMSIM_PATH(kL1ToL0b, L1, L0B)
SHMSIM_PATH(kL1ToBias, L1, BIAS)
SHMSIM_PATH(kL1ToFixpipe, L1, FIXBUF)
SHMSIM_PATH(kL0cToGm, L0C, GM)
SHMSIM_PATH(kL0cToUb, L0C, UB)
SHMSIM_PATH(kL0cToL1, L0C, L1)
#undef SHMSIM_PATH

}  // namespace shmsim::chip_table
