#include "device/ascendc/sync/barrier_users.h"

#include <fmt/core.h>

#include <array>

#include "device/settings/settings.h"

namespace shmsim::ascendc {
namespace {

struct BarrierUses {
  std::array<Site, 2> last;  // By user.
};

}  // namespace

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
