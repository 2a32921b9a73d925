// Asking the table of what each chip has, for uses that only a run can tell.
#pragma once

#include "device/ascendc/core/place.h"
#include "shmsim/ascendc/chip_table/table.h"

namespace shmsim::chip_table {

void report_refusal(Core& core, const Instruction& instruction, const Use& use);

// Reports an error, and returns false, if the running kernel's chip lacks the use.
inline bool require(Core& core, const Instruction& instruction, const Use& use = {}) {
  if (has(ascendc::arch_of(core), instruction, use)) [[likely]] {
    return true;
  }
  report_refusal(core, instruction, use);
  return false;
}

}  // namespace shmsim::chip_table
