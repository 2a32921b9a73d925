// What the host chooses for its kernels: the limits of the process, which a device takes up when it
// is opened, and a device's mode for floats, which a stream takes up when it is made.
#pragma once

#include <cstdint>
#include <span>

#include "acl/acl.h"
#include "device/core/device.h"
#include "device/core/launch.h"

namespace shmsim::acl {

bool chip_has(aclrtDeviceLimit limit);

// Rounds as the runtime does. A value that it refuses changes nothing.
struct LimitChoice {
  aclrtDeviceLimit limit;
  std::uint64_t bytes;
};
void set_limits(std::span<const LimitChoice> choices);

// A device is open from its first context to the end of its last.
void open_settings(Device& device);
void close_settings(Device& device);

KernelSettings settings_for_new_streams(Device& device);

}  // namespace shmsim::acl
