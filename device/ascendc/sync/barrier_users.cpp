#include "device/ascendc/sync/barrier_users.h"

#include <fmt/core.h>

#include <array>

#include "device/settings/settings.h"
#include "shmsim/ascendc/cross_core.h"

namespace shmsim::ascendc {
namespace {

struct BarrierUses {
  std::array<Site, 2> last;  // By user.
  bool has_address = false;
};

}  // namespace

void note_flag_address() { Core::current().state<BarrierUses>().has_address = true; }

bool has_flag_address(Core& core) { return core.state<BarrierUses>().has_address; }

void note_barrier_user(Core& core, BarrierUser user) {
  if (!settings().check) {
    return;
  }
  auto& last = core.state<BarrierUses>().last;
  const bool is_first_use = !std::exchange(last[raw(user)], core.site());
  const Site other = last[1 - raw(user)];
  if (is_first_use && other &&
      !count_repeat(FindingKind::api_misuse, Gravity::harmless, core.site())) {
    report(FindingKind::api_misuse, Gravity::harmless, core.site(),
           fmt::format("{} uses both SyncAll and a SHMEM barrier in one kernel, and they share the "
                       "hardware's flags",
                       describe(core.agent())),
           {{other.locate(), "the other is here"}});
  }
}

}  // namespace shmsim::ascendc
