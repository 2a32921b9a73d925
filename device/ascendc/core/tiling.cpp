#include "shmsim/ascendc/tiling.h"

#include <atomic>

#include "device/core/core.h"

namespace shmsim::ascendc {
namespace {

constexpr std::uint64_t kNoKey = UINT64_MAX;
std::atomic<std::uint64_t> chosen_key = kNoKey;

struct SystemWorkspace {
  std::uint8_t* start = nullptr;
  std::uint8_t* users_part = nullptr;  // As the kernel's parameter has it.
};

}  // namespace

void set_tiling_key(std::uint64_t key) { chosen_key = key; }

std::uint64_t tiling_key() {
  if (chosen_key == kNoKey) {
    Core::current().fail(FindingKind::api_misuse,
                         "tests its tiling key, and has none: compile it with "
                         "-DTILING_KEY_VAR=<key>, or call ICPU_SET_TILING_KEY before the launch");
  }
  return chosen_key;
}

void set_system_workspace(std::uint8_t* workspace) {
  SystemWorkspace& system = Core::current().state<SystemWorkspace>();
  if (workspace == nullptr || workspace != system.users_part) {
    system.start = workspace;
  }
}

std::uint8_t* system_workspace() { return Core::current().state<SystemWorkspace>().start; }

}  // namespace shmsim::ascendc

void* shmsim_adopt_workspace(void* whole) {
  auto& system = shmsim::Core::current().state<shmsim::ascendc::SystemWorkspace>();
  system.start = static_cast<std::uint8_t*>(whole);
  system.users_part = whole != nullptr ? system.start + AscendC::RESERVED_WORKSPACE : nullptr;
  return system.users_part;
}
