#include "device/ascendc/core/inheritance.h"

#include <fmt/core.h>

#include "device/base/abridged.h"

namespace shmsim::ascendc {

void report_inherited(Core& core, const char* call, const char* mode, const std::string& kernel) {
  if (!count_repeat(FindingKind::api_misuse, Gravity::fault, core.site())) {
    report(FindingKind::api_misuse, Gravity::fault, core.site(),
           fmt::format("{} runs {} with {}, which a block of '{}' left on this core",
                       describe(core.agent()), call, mode, abridged(kernel)),
           {{Site(core.launch().kernel->site).locate(),
             "missing step: call InitSocState() at the start of this kernel"}});
  }
}

}  // namespace shmsim::ascendc
