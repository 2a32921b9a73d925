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

// Of a physical core. A kernel that does not set it finds what an earlier one did.
struct FlagAddress {
  bool was_ever_set = false;
};

}  // namespace

void note_flag_address() {
  Core& core = Core::current();
  core.state<BarrierUses>().has_address = true;
  core.agent().state<FlagAddress>().was_ever_set = true;
}

bool require_flag_address(Core& core) {
  if ((core.launch().kernel->flags & abi::kSetsFlagAddressItself) == 0 ||
      core.launch().kernel->arch != abi::Arch::dav_2201 ||
      core.agent().state<FlagAddress>().was_ever_set) {
    return true;
  }
  core.report(FindingKind::api_misuse, Gravity::fault, [] {
    return std::string(
        "uses the flags between cores, but nothing has set their address, which "
        "--cce-auto-set-ffts=false leaves to the kernel; call SetSyncBaseAddr or "
        "util_set_ffts_config first");
  });
  return false;
}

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
