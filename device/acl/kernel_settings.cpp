#include "device/acl/kernel_settings.h"

#include <array>
#include <limits>
#include <optional>

#include "device/acl/context.h"

namespace shmsim::acl {
namespace {

constexpr KernelSettings kDefaultSettings;

struct LimitRule {
  const char* what;
  bool for_threads;
  std::uint64_t granule;
  std::uint64_t least;
  std::uint64_t most;
};

// The runtime names no greatest size for the stacks of threads; a warp's must fit in 32 bits here.
constexpr std::uint64_t kMostThreadStackBytes =
    std::numeric_limits<std::uint32_t>::max() / kWarpLanes;

LimitRule rule_for(aclrtDeviceLimit limit) {
  switch (limit) {
    case ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE:
      return {"the stack of a SIMT thread", true, 128, 0, kMostThreadStackBytes};
    case ACL_RT_DEV_LIMIT_SIMT_DVG_WARP_STACK_SIZE:
      return {"the divergence stack of a warp", true, 128, 0, kMostThreadStackBytes};
    case ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE:
      return {"the stack of a core", false, 16 * kKiB, 0,
              (chip().arch == abi::Arch::dav_3510 ? 128 : 192) * kKiB};
    case ACL_RT_DEV_LIMIT_SIMD_PRINTF_FIFO_SIZE_PER_CORE:
      return {"the printf buffer of a core", false, 8, kKiB, 64 * kMiB};
    case ACL_RT_DEV_LIMIT_SIMT_PRINTF_FIFO_SIZE:
      return {"the printf buffer of SIMT threads", true, 8, kMiB, 64 * kMiB};
  }
  refuse(ACL_ERROR_RT_PARAM_INVALID, "there is no limit {}", static_cast<int>(limit));
}

void require_on_chip(aclrtDeviceLimit limit) {
  require(chip_has(limit), ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "an {} has no limit for {}",
          chip().soc_name, rule_for(limit).what);
}

struct ProcessLimits {
  // By aclrtDeviceLimit.
  std::array<std::uint64_t, 5> bytes = {kDefaultSettings.thread_stack_bytes, kKiB,
                                        kDefaultSettings.core_stack_bytes, 32 * kKiB, 2 * kMiB};
};

struct OpenSettings {
  std::optional<KernelSettings> chosen;
};

KernelSettings settings_on_opening() {
  const auto& bytes = machine_state<ProcessLimits>().bytes;
  KernelSettings settings;
  settings.saturates = chip().arch == abi::Arch::dav_2002;
  settings.core_stack_bytes = bytes[ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE];
  settings.thread_stack_bytes = bytes[ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE];
  return settings;
}

KernelSettings& settings_of_current_device(Host& host) {
  return *current_context(host)->device.state<OpenSettings>().chosen;
}

}  // namespace

bool chip_has(aclrtDeviceLimit limit) {
  return rule_for(limit).for_threads ? chip().arch == abi::Arch::dav_3510
                                     : chip().arch != abi::Arch::dav_2002;
}

void set_limits(std::span<const LimitChoice> choices) {
  ProcessLimits limits = machine_state<ProcessLimits>();
  for (const auto& [limit, bytes] : choices) {
    require_on_chip(limit);
    const LimitRule rule = rule_for(limit);
    require(bytes <= rule.most && round_up(bytes, rule.granule) >= rule.least,
            ACL_ERROR_RT_PARAM_INVALID, "{} cannot have {} bytes; on an {} it has {} to {}",
            rule.what, bytes, chip().soc_name, rule.least, rule.most);
    limits.bytes[limit] = round_up(bytes, rule.granule);
  }
  std::uint64_t& core_stack = limits.bytes[ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE];
  core_stack = std::max(core_stack, kDefaultSettings.core_stack_bytes);
  require(limits.bytes[ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE] != 0 ||
              limits.bytes[ACL_RT_DEV_LIMIT_SIMT_DVG_WARP_STACK_SIZE] != 0,
          ACL_ERROR_RT_PARAM_INVALID,
          "the stack of a SIMT thread and the divergence stack cannot both be empty");
  machine_state<ProcessLimits>() = limits;
}

void open_settings(Device& device) { device.state<OpenSettings>().chosen = settings_on_opening(); }

void close_settings(Device& device) { device.state<OpenSettings>().chosen.reset(); }

KernelSettings settings_for_new_streams(Device& device) {
  return device.state<OpenSettings>().chosen.value_or(settings_on_opening());
}

extern "C" {

aclError aclrtDeviceSetLimit(aclrtDeviceLimit limit, size_t bytes) {
  return call(SHMSIM_HOST_CALL, [&](Host&) { set_limits(std::array{LimitChoice{limit, bytes}}); });
}

aclError aclrtDeviceGetLimit(aclrtDeviceLimit limit, size_t* bytes) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    require_on_chip(limit);
    output(bytes) = machine_state<ProcessLimits>().bytes[limit] *
                    (limit == ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE ? kWarpLanes : 1);
  });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(static_cast<unsigned>(mode) <= ACL_RT_OVERFLOW_MODE_INFNAN, ACL_ERROR_RT_PARAM_INVALID,
            "there is no overflow mode {}", static_cast<int>(mode));
    bool& saturates = settings_of_current_device(host).saturates;
    const bool wanted = mode == ACL_RT_OVERFLOW_MODE_SATURATION;
    require(wanted == saturates || chip().arch == abi::Arch::dav_2201,
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "an {} has only the {} mode", chip().soc_name,
            saturates ? "saturation" : "INF/NaN");
    saturates = wanted;
  });
}

aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    output(mode) = settings_of_current_device(host).saturates ? ACL_RT_OVERFLOW_MODE_SATURATION
                                                              : ACL_RT_OVERFLOW_MODE_INFNAN;
  });
}

}  // extern "C"
}  // namespace shmsim::acl
