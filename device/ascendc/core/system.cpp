#include "shmsim/ascendc/system.h"

#include "device/core/core.h"

namespace shmsim::ascendc {

std::uint32_t usable_ub_bytes() {
  const Core& core = Core::current();
  return std::min(core.chip().offered_ub_bytes(), core.capacity(Space::ub));
}

void spend_cycles(std::uint32_t cycles) {
  Core& core = Core::current();
  core.spend(core.chip().time_of(Cycles{cycles}));
}

}  // namespace shmsim::ascendc
