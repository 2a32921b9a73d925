#include "device/acl/context.h"

#include <set>

#include "device/acl/kernel_settings.h"
#include "device/acl/services.h"
#include "device/acl/stream.h"

namespace shmsim::acl {
namespace {

// What aclrtSetDevice keeps for one device.
struct DeviceUse {
  aclrtContext default_context = nullptr;
  std::uint64_t users = 0;
  std::uint64_t contexts = 0;  // The default one and those of aclrtCreateContext.
  bool was_reset = false;
};

struct DefaultDevice {
  std::optional<DeviceId> id;
};

aclrtContext& current_handle(Host& host) {
  struct CurrentContext {
    aclrtContext handle = nullptr;
  };
  return host.attachments.get<CurrentContext>().handle;
}

void make_current(Host& host, aclrtContext handle) {
  host.device = &Handles<Context>::get(handle)->device;
  current_handle(host) = handle;
}

aclrtContext create_context(Device& device) {
  if (device.state<DeviceUse>().contexts++ == 0) {
    open_settings(device);
  }
  return Handles<Context>::add(
      std::make_shared<Context>(Context{device, settings_for_new_streams(device)}));
}

void close_device(Host& host, Device& device) {
  destroy_events_of(device);
  destroy_notifies_of(device);
  destroy_graphs_of(device);
  free_blocks_of(host, device);
  close_settings(device);
  device.peers.clear();
}

void destroy_context(Host& host, aclrtContext handle) {
  const std::shared_ptr<Context> context = Handles<Context>::get(handle);
  Handles<Context>::destroy(handle);
  for (const auto& [stream_handle, stream] : all_streams()) {
    if (stream->context() == context.get()) {
      destroy_stream(host, stream_handle);
    }
  }
  if (--context->device.state<DeviceUse>().contexts == 0) {
    close_device(host, context->device);
  }
}

void reset_device(Host& host, std::int32_t number, bool force) {
  DeviceUse& use = Device::get(device_id(number)).state<DeviceUse>();
  require(use.contexts != 0 || !use.was_reset, ACL_ERROR_RT_CONTEXT_NULL,
          "device {} has been reset as often as it was set", number);
  use.users = force || use.users == 0 ? 0 : use.users - 1;
  if (use.users == 0 && use.default_context != nullptr) {
    use.was_reset = true;
    destroy_context(host, std::exchange(use.default_context, nullptr));
  }
}

void synchronize_device(Host& host, std::int32_t milliseconds) {
  const std::optional<Duration> timeout = timeout_of(milliseconds);
  const Device& device = current_context(host)->device;
  Handles<Stream>::Table streams = all_streams();
  std::erase_if(streams, [&](const auto& entry) { return &entry.second->device() != &device; });
  for (const auto& [handle, stream] : streams) {
    stream->wait(host, timeout);
  }
  for (const auto& [handle, stream] : streams) {
    stream->pass_on_failure();
  }
}

std::set<DeviceId>& peers_of_current_device(Host& host, std::int32_t peer) {
  Device& device = current_context(host)->device;
  require(device_id(peer) != device.id(), ACL_ERROR_INVALID_PARAM,
          "device {} is the current device, not a peer", peer);
  return device.peers;
}

}  // namespace

DeviceId device_id(std::int64_t number) {
  require(number >= 0 && number < Device::kMaxDevices, ACL_ERROR_RT_INVALID_DEVICEID,
          "there is no device {}; they are 0 to {}", number, Device::kMaxDevices - 1);
  return DeviceId{static_cast<std::uint32_t>(number)};
}

std::shared_ptr<Context> find_current_context(Host& host) {
  const std::optional<DeviceId> fallback = machine_state<DefaultDevice>().id;
  if (fallback && Handles<Context>::find(current_handle(host)) == nullptr) {
    const DeviceUse& use = Device::get(*fallback).state<DeviceUse>();
    use.users == 0 ? set_device(host, *fallback) : make_current(host, use.default_context);
  }
  return Handles<Context>::find(current_handle(host));
}

std::shared_ptr<Context> current_context(Host& host) {
  std::shared_ptr<Context> context = find_current_context(host);
  require(context != nullptr, ACL_ERROR_RT_CONTEXT_NULL,
          "this thread has no context; call aclrtSetDevice first");
  return context;
}

Device* current_device(Host& host) {
  const std::shared_ptr<Context> context = find_current_context(host);
  return context ? &context->device : nullptr;
}

void set_device(Host& host, DeviceId id) {
  Device& device = Device::get(id);
  DeviceUse& use = device.state<DeviceUse>();
  if (use.users++ == 0) {
    use.default_context = create_context(device);
  }
  make_current(host, use.default_context);
}

void set_default_device(std::optional<DeviceId> id) { machine_state<DefaultDevice>().id = id; }

void wait_for_device(Host& host) { synchronize_device(host, kForEver); }

extern "C" {

aclError aclrtSetDevice(int32_t device) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { set_device(host, device_id(device)); });
}

aclError aclrtGetDevice(int32_t* device) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    output(device) = static_cast<int32_t>(raw(current_context(host)->device.id()));
  });
}

aclError aclrtResetDevice(int32_t device) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { reset_device(host, device, false); });
}

aclError aclrtResetDeviceForce(int32_t device) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { reset_device(host, device, true); });
}

aclError aclrtSynchronizeDevice() {
  return call(SHMSIM_HOST_CALL, [](Host& host) { wait_for_device(host); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t milliseconds) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { synchronize_device(host, milliseconds); });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    aclrtContext& result = output(context);
    result = create_context(Device::get(device_id(device)));
    make_current(host, result);
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const DeviceUse& use = Handles<Context>::get(context)->device.state<DeviceUse>();
    require(context != use.default_context, ACL_ERROR_RT_PARAM_INVALID,
            "a device's default context ends only with aclrtResetDevice");
    destroy_context(host, context);
    if (current_handle(host) == context && use.default_context != nullptr) {
      make_current(host, use.default_context);
    }
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { make_current(host, context); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    current_context(host);
    output(context) = current_handle(host);
  });
}

aclError aclrtDeviceCanAccessPeer(int32_t* can_access, int32_t device, int32_t peer) {
  return answer(__func__, [&] {
    require(device_id(device) != device_id(peer), ACL_ERROR_INVALID_PARAM,
            "a device is not its own peer");
    output(can_access) = 1;
  });
}

aclError aclrtDeviceEnablePeerAccess(int32_t peer, uint32_t flags) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(flags == 0, ACL_ERROR_FEATURE_UNSUPPORTED, "the flags must be 0");
    peers_of_current_device(host, peer).insert(device_id(peer));
  });
}

aclError aclrtDeviceDisablePeerAccess(int32_t peer) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { peers_of_current_device(host, peer).erase(device_id(peer)); });
}

aclError aclrtDevicePeerAccessStatus(int32_t device, int32_t peer, int32_t* enabled) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    output(enabled) = Device::get(device_id(device)).peers.contains(device_id(peer));
  });
}

}  // extern "C"
}  // namespace shmsim::acl
