// Devices and contexts, as the program's threads see them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "device/acl/handles.h"
#include "device/core/device.h"
#include "device/core/launch.h"

namespace shmsim::acl {

struct Context {
  static constexpr const char* kNoun = "context";

  Device& device;
  // The default stream is made at first use, but as if with the context.
  KernelSettings settings_at_creation;
  aclrtStream default_stream = nullptr;
  std::optional<Failure> halt = {};  // The failure that stopped all its streams.
};

// Refuses a number that names no device. It starts nothing.
DeviceId device_id(std::int64_t number);

std::shared_ptr<Context> find_current_context(Host& host);
std::shared_ptr<Context> current_context(Host& host);  // Refuses a thread that has none.
void set_device(Host& host, DeviceId id);
// A thread that needs a context and has none then sets this device by itself.
void set_default_device(std::optional<DeviceId> id);

// Waits for all streams of the current device.
void wait_for_device(Host& host);

// What a device takes with it when its last context ends. Each is defined with its kind.
void destroy_events_of(const Device& device);
void destroy_notifies_of(const Device& device);
void destroy_graphs_of(const Device& device);
void free_blocks_of(Host& host, Device& device);

}  // namespace shmsim::acl
