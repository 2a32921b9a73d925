// One simulated NPU.
#pragma once

#include <set>

#include "device/base/units.h"
#include "device/memory/window.h"
#include "device/order/attachments.h"
#include "device/timing/chip.h"
#include "device/timing/device_timing.h"

namespace shmsim {

class CorePool;

class Device {
 public:
  static constexpr std::uint32_t kMaxDevices = 16384;

  // Made at first use; it then lives as long as the process.
  static Device& get(DeviceId id);

  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  DeviceId id() const { return id_; }
  const Chip& chip() const { return chip_; }
  DeviceTiming& timing() { return timing_; }
  CorePool& cores() { return *cores_; }

  // The chip's GM, private to this process and costing memory only where it is written. Reserved at
  // first use; throws std::system_error if the address space cannot be had.
  const Window& memory();
  const Window* memory_if_reserved() const { return memory_; }
  // Gives the whole pages in a range of it back to the system; they then read as zeros.
  void discard(GmRange range);

  // Either side's leave will do.
  bool reaches(const Device& other) const {
    return &other == this || peers.contains(other.id_) || other.peers.contains(id_);
  }
  static bool several_exist() { return several_exist_; }

  std::set<DeviceId> peers;  // The devices of this process to which it has enabled access.

  template <typename State>
  State& state() {
    return attachments_.get<State>();
  }

 private:
  explicit Device(DeviceId id);

  static inline bool several_exist_ [[gnu::visibility("hidden")]] = false;

  DeviceId id_;
  const Chip& chip_;
  DeviceTiming timing_;
  CorePool* cores_;
  const Window* memory_ = nullptr;
  Attachments attachments_;
};

}  // namespace shmsim
