// Asking the table of what each chip has about a path between two memories.
#pragma once

#include "device/ascendc/core/place.h"
#include "shmsim/ascendc/chip_table/paths.h"

namespace shmsim::ascendc {

[[noreturn]] void fail_without_path(Core& core, const chip_table::Instruction& instruction,
                                    Space from, Space to, std::uint32_t element_bits);

constexpr chip_table::Use use_of_path(Space from, Space to, std::uint32_t element_bits) {
  using namespace chip_table;
  const Types types = element_bits == 0    ? kAnyType
                      : element_bits == 4  ? b4
                      : element_bits == 8  ? b8
                      : element_bits == 16 ? b16
                      : element_bits == 32 ? b32
                                           : b64;
  return {types, kAnyType, path(AscendC::Hardware{raw(from)}, AscendC::Hardware{raw(to)})};
}

// Ends the run unless the chip has the path, for elements of that width if one is given, or the
// call is meant for the other core type.
inline void require_path(Core& core, const chip_table::Instruction& instruction, Space from,
                         Space to, std::uint32_t element_bits = 0) {
  if (!has(arch_of(core), instruction, use_of_path(from, to, element_bits)) &&
      reaches(core, from == Space::gm ? to : from)) [[unlikely]] {
    fail_without_path(core, instruction, from, to, element_bits);
  }
}

}  // namespace shmsim::ascendc
