// What compiled code says when a value that means nothing is put to use.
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

void shmsim_use_unset_variable(const shmsim::abi::SourceSite* variable) {
  using namespace shmsim;
  const Core& core = Core::current();
  const Site site(variable, core.registers().callers);
  if (!count_repeat(FindingKind::uninitialized, Gravity::fault, site)) {
    report(FindingKind::uninitialized, Gravity::fault, site,
           fmt::format("{} uses this variable, or a member of it, before anything has set it",
                       describe(core.agent())),
           {{core.site().locate(), "the value is used here"}});
  }
}
