#include "device/ascendc/core/chip_table.h"

#include <fmt/core.h>

namespace shmsim::chip_table {

void report_refusal(Unit unit, const char* refusal) {
  Core& core = Core::current();
  if (unit == Unit::any || core.has(unit == Unit::vector ? Pipe::vector : Pipe::cube)) {
    core.report(FindingKind::unsupported, Gravity::certain,
                [&] { return fmt::format("makes a call that its chip lacks: {}", refusal); });
  }
}

void report_refusal(Core& core, const Instruction& instruction, const Use& use) {
  report_refusal(instruction.unit, Refusal(ascendc::arch_of(core), instruction, use).data());
}

}  // namespace shmsim::chip_table
