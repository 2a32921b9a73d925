#include "device/ascendc/core/paths.h"

#include <fmt/core.h>

namespace shmsim::ascendc {

void fail_without_path(Core& core, const chip_table::Instruction& instruction, Space from, Space to,
                       std::uint32_t element_bits) {
  const abi::Arch arch = arch_of(core);
  std::string lacked = instruction.name;
  if (has(arch, instruction)) {
    lacked += fmt::format(" from {} to {}", name_of(from), name_of(to));
  }
  if (has(arch, instruction, use_of_path(from, to, 0))) {
    lacked += fmt::format(" for elements of {} bits", element_bits);
  }
  core.fail(FindingKind::unsupported,
            fmt::format("makes a call that its chip lacks: {} has no {}", name_of(arch), lacked));
}

}  // namespace shmsim::ascendc
