// What compiled code says when a value that means nothing is put to use.
#include <fmt/core.h>

#include "device/core/core.h"

namespace shmsim {
namespace {

void report_use(FindingKind kind, Gravity gravity, const abi::SourceSite* origin, const char* deed,
                const char* use) {
  const Core& core = Core::current();
  const Site site(origin, core.registers().callers);
  if (!count_repeat(kind, gravity, site)) {
    report(kind, gravity, site, fmt::format("{} {}", describe(core.agent()), deed),
           {{core.site().locate(), use}});
  }
}

}  // namespace
}  // namespace shmsim

void shmsim_use_division_by_zero(const shmsim::abi::SourceSite* division) {
  shmsim::report_use(shmsim::FindingKind::api_misuse, shmsim::Gravity::certain, division,
                     "divides an integer by zero, and uses the result", "it is used here");
}

void shmsim_use_unset_variable(const shmsim::abi::SourceSite* variable) {
  shmsim::report_use(shmsim::FindingKind::uninitialized, shmsim::Gravity::fault, variable,
                     "uses this variable, or a member of it, before anything has set it",
                     "the value is used here");
}
