// What the copies between tensors have in common.
#pragma once

#include "device/ascendc/copy/row_copy.h"
#include "device/ascendc/core/control.h"
#include "device/ascendc/core/paths.h"
#include "shmsim/ascendc/chip_table/copy.h"

namespace shmsim::ascendc {

// One row of no bytes yet, with the core's atomic mode and the tensors' hints. The chip must have
// the path for this form of the call.
__attribute__((always_inline)) inline RowCopy copy_between(Core& core, const char* name,
                                                           const chip_table::Instruction& form,
                                                           const Operand& to, const Operand& from,
                                                           std::uint32_t sub_block = 0) {
  RowCopy copy = {.name = name,
                  .to = {place_of(core, to)},
                  .from = {place_of(core, from)},
                  .row_bytes = 0,
                  .via_tensor = true,
                  .bypasses_l2 = to.uncached || from.uncached};
  require_path(core, form, copy.from.place.space, copy.to.place.space);
  if (copy.to.place.space == Space::gm) {
    copy.atomic = core.state<Control>().atomic(name);
  } else if (copy.from.place.space != Space::gm) {
    reach_across_pair(core, name, copy.to.place, copy.from.place.space, sub_block);
  }
  return copy;
}

// The bytes that a copy's length and target gap count in.
inline std::int64_t burst_unit(const Core& core, Space target) {
  if (target != Space::bias && target != Space::fixpipe) {
    return kBlockBytes;
  }
  return (target == Space::bias ? 32 : 64) * (arch_of(core) == abi::Arch::dav_3510 ? 1 : 2);
}

// Also reports a copy that leaves the buffers of its tensors.
inline void issue_copy(Core& core, const RowCopy& copy, const Operand& to, const Operand& from) {
  if ((to.buffer_end | from.buffer_end) != 0 && copy.source().bytes() != 0) {
    check_source_start(core, copy.name, from);
    if (core.has(copy.to.place.space)) {
      check_within_buffer(core, copy.name, to, copy.target().end());
    }
  }
  issue_copy(core, copy);
}

}  // namespace shmsim::ascendc
