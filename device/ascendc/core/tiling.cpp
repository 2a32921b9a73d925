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

struct HcclContexts {
  std::array<std::uint8_t*, 2> set_by_kernel{};
};

}  // namespace

void set_hccl_context(std::uint32_t group, std::uint8_t* context) {
  Core::current().state<HcclContexts>().set_by_kernel.at(group) = context;
}

std::uint8_t* hccl_context(std::uint32_t group) {
  Core& core = Core::current();
  std::uint8_t* own = core.state<HcclContexts>().set_by_kernel.at(group);
  return own != nullptr ? own : static_cast<std::uint8_t*>(core.launch().hccl_contexts.at(group));
}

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

std::uint8_t* system_workspace() {
  Core& core = Core::current();
  std::uint8_t* apart = core.launch().system_workspace;
  return apart != nullptr ? apart : core.state<SystemWorkspace>().start;
}

std::uint8_t* user_workspace(std::uint8_t* whole) {
  if (Core::current().launch().system_workspace != nullptr) {
    return whole;
  }
  std::uint8_t* system = system_workspace();
  return (system != nullptr ? system : whole) + AscendC::RESERVED_WORKSPACE;
}

}  // namespace shmsim::ascendc

void* shmsim_adopt_workspace(void* whole) {
  auto& system = shmsim::Core::current().state<shmsim::ascendc::SystemWorkspace>();
  if (whole == system.users_part || shmsim::Core::current().launch().system_workspace != nullptr) {
    return whole;
  }
  system.start = static_cast<std::uint8_t*>(whole);
  system.users_part = whole != nullptr ? system.start + AscendC::RESERVED_WORKSPACE : nullptr;
  return system.users_part;
}

void shmsim_require_workspace(const void* whole) {
  if (whole == nullptr) {
    const shmsim::Launch& launch = shmsim::Core::current().launch();
    fail(shmsim::FindingKind::api_misuse, launch.site,
         std::string("the workspace of the mixed kernel ") + launch.name() +
             " is null, so on a card it would return at once",
         {{{}, "missing step: allocate at least GetLibApiWorkSpaceSize() bytes for it"}});
  }
}
