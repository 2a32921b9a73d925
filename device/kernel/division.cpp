// What compiled code says when the result of a division by zero is put to use.
#include <fmt/core.h>

#include "device/core/core.h"

void shmsim_use_division_by_zero(const shmsim::abi::SourceSite* division) {
  using namespace shmsim;
  const Core& core = Core::current();
  const Site site(division, core.registers().callers);
  if (!count_repeat(FindingKind::api_misuse, Gravity::certain, site)) {
    report(
        FindingKind::api_misuse, Gravity::certain, site,
        fmt::format("{} divides an integer by zero, and uses the result", describe(core.agent())),
        {{core.site().locate(), "it is used here"}});
  }
}
