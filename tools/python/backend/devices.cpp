#include "backend/devices.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <limits>

#include "backend/interpreter.h"

namespace shmsim::pytorch {
namespace {

constexpr std::size_t kMostDevices = std::numeric_limits<c10::DeviceIndex>::max();
constexpr std::size_t kPooledStreams = 32;
// Any other stream's number is its handle.
constexpr c10::StreamId kDefaultStream = 0;

struct DeviceState {
  std::atomic<bool> is_open;
  std::atomic<aclrtStream> default_stream;
  std::array<std::atomic<aclrtStream>, kPooledStreams> pool;
  std::atomic<std::size_t> streams_taken;
};

std::array<DeviceState, kMostDevices> g_devices;
std::atomic<c10::DeviceIndex> g_past_highest_open = 0;
std::atomic<bool> g_is_in_bad_fork = false;
std::atomic<bool> g_has_stopped = false;

thread_local c10::DeviceIndex t_chosen = 0;
thread_local c10::DeviceIndex t_bound = -1;  // The device that ACL has for this thread.
thread_local std::array<c10::StreamId, kMostDevices> t_streams{};

[[maybe_unused]] const int kWatchForks =
    ::pthread_atfork(nullptr, nullptr, [] { g_is_in_bad_fork = g_past_highest_open != 0; });

c10::DeviceIndex or_chosen(c10::DeviceIndex device) {
  TORCH_CHECK(device >= -1 && device < static_cast<int>(kMostDevices),
              "there is no device npu:", static_cast<int>(device));
  return device == -1 ? t_chosen : device;
}

void bind(c10::DeviceIndex device) {
  TORCH_CHECK(!g_is_in_bad_fork,
              "Cannot re-initialize NPU in forked subprocess: its parent has used a device. Fork "
              "earlier, or use the start method 'spawn'");
  if (t_bound != device) {
    NPU_CHECK_ERROR(aclrtSetDevice(device));
    t_bound = device;
    g_devices[device].is_open = true;
    g_past_highest_open = std::max<c10::DeviceIndex>(g_past_highest_open, device + 1);
  }
}

// With no lock; see python_callers.
aclrtStream made_once(std::atomic<aclrtStream>& place, c10::DeviceIndex device) {
  if (place == nullptr) {
    const c10_npu::NPUGuard guard(device);
    bind(device);
    aclrtStream made = nullptr;
    NPU_CHECK_ERROR(aclrtCreateStream(&made));
    if (aclrtStream none = nullptr; !place.compare_exchange_strong(none, made)) {
      aclrtDestroyStream(made);
    }
  }
  return place;
}

c10_npu::NPUStream stream_of(c10::DeviceIndex device, c10::StreamId id) {
  return c10_npu::NPUStream(c10::Stream(c10::Stream::UNSAFE, npu(device), id));
}

}  // namespace

c10::DeviceIndex chosen_device() { return t_chosen; }

// An extension may call ACL itself under a guard.
void choose_device(c10::DeviceIndex device) {
  t_chosen = or_chosen(device);
  if (is_open(t_chosen) && devices_are_usable()) {
    bind(t_chosen);
  }
}

bool is_open(c10::DeviceIndex device) { return g_devices[or_chosen(device)].is_open; }

bool is_in_bad_fork() { return g_is_in_bad_fork; }

void stop_using_devices() { g_has_stopped = true; }

bool devices_are_usable() { return !g_has_stopped && !g_is_in_bad_fork; }

}  // namespace shmsim::pytorch

namespace c10_npu {

using namespace shmsim::pytorch;

void throw_acl_error(aclError code) {
  const char* why = aclGetRecentErrMsg();
  TORCH_CHECK(false, why != nullptr ? why : "a call of ACL failed with " + std::to_string(code));
}

// Each rank of a large job can take the device of its own number.
c10::DeviceIndex device_count() noexcept {
  std::uint32_t count = 0;
  aclrtGetDeviceCount(&count);
  const char* ranks = std::getenv("LOCAL_WORLD_SIZE");
  return static_cast<c10::DeviceIndex>(std::clamp<long>(ranks != nullptr ? std::atol(ranks) : 0,
                                                        std::max<long>(count, g_past_highest_open),
                                                        kMostDevices));
}

c10::DeviceIndex current_device() {
  bind(t_chosen);
  return t_chosen;
}

void set_device(c10::DeviceIndex device) {
  t_chosen = or_chosen(device);
  bind(t_chosen);
}

aclrtStream NPUStream::stream(bool) const {
  current_device();
  return id() == kDefaultStream
             ? made_once(g_devices[device_index()].default_stream, device_index())
             : reinterpret_cast<aclrtStream>(id());
}

bool NPUStream::query() const {
  const NPUGuard guard(device());
  aclrtStreamStatus status{};
  NPU_CHECK_ERROR(aclrtStreamQuery(stream(), &status));
  return status == ACL_STREAM_STATUS_COMPLETE;
}

void NPUStream::synchronize() const {
  const NPUGuard guard(device());
  blocking([&] { NPU_CHECK_ERROR(aclrtSynchronizeStream(stream())); });
}

NPUStream getCurrentNPUStream(c10::DeviceIndex device) {
  return stream_of(or_chosen(device), t_streams[or_chosen(device)]);
}

NPUStream getDefaultNPUStream(c10::DeviceIndex device) {
  return stream_of(or_chosen(device), kDefaultStream);
}

NPUStream getNPUStreamFromPool(c10::DeviceIndex device) {
  device = or_chosen(device);
  DeviceState& state = g_devices[device];
  return getStreamFromExternal(
      made_once(state.pool[state.streams_taken++ % kPooledStreams], device), device);
}

NPUStream getStreamFromExternal(aclrtStream stream, c10::DeviceIndex device) {
  return stream_of(or_chosen(device), reinterpret_cast<c10::StreamId>(stream));
}

void setCurrentNPUStream(NPUStream stream) {
  t_streams[or_chosen(stream.device_index())] = stream.id();
}

bool npuSynchronizeDevice(bool check_error) {
  current_device();
  aclError result = ACL_SUCCESS;
  blocking([&] { result = aclrtSynchronizeDevice(); });
  NPU_CHECK_ERROR(check_error ? result : ACL_SUCCESS);
  return result == ACL_SUCCESS;
}

}  // namespace c10_npu
