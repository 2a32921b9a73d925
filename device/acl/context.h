// Devices and contexts, as the program's threads see them.
#pragma once

#include <cstdint>
#include <memory>

#include "device/acl/handles.h"
#include "device/core/device.h"

namespace shmsim::acl {

struct Context {
  static constexpr const char* kNoun = "context";

  Device& device;
  aclrtStream default_stream = nullptr;  // Made at first use.
};

// Refuses a number that names no device. It starts nothing.
DeviceId device_id(std::int64_t number);

std::shared_ptr<Context> find_current_context(Host& host);
std::shared_ptr<Context> current_context(Host& host);  // Refuses a thread that has none.
void set_device(Host& host, DeviceId id);

// Waits for all streams of the current device.
void wait_for_device(Host& host);

bool has_peer_access(Device& from, Device& to);

}  // namespace shmsim::acl
