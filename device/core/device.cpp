#include "device/core/device.h"

#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "device/core/core_pool.h"
#include "device/memory/global_memory.h"

namespace shmsim {
namespace {

// Fixed, so that a run's addresses repeat; clear of the symmetric heaps and the sanitizers'
// shadows.
constexpr GmAddress kFirstDeviceMemory{0x1200'0000'0000};
constexpr std::uint64_t kDeviceMemoryAlignment = 256 * kGiB;

}  // namespace

Device::Device(DeviceId id)
    : id_(id), chip_(shmsim::chip()), timing_(chip_), cores_(new CorePool(*this)) {}

Device& Device::get(DeviceId id) {
  auto& devices = machine_state<std::map<DeviceId, Device*>>();
  Device*& device = devices[id];
  if (device == nullptr) {
    device = new Device(id);
    several_exist_ = devices.size() > 1;
  }
  return *device;
}

const Window& Device::memory() {
  if (memory_ == nullptr) {
    static std::uint64_t taken = 0;  // A forked child still has its parent's mappings.
    const GmRange range{kFirstDeviceMemory + taken, chip_.capacity(Space::gm)};
    memory_ = &the<GlobalMemory>().map({range, nullptr, range.bytes, nullptr, this, false}, -1, 0);
    taken += round_up(range.bytes + 1, kDeviceMemoryAlignment);
  }
  return *memory_;
}

void Device::discard(GmRange range) {
  const auto page = static_cast<std::uint64_t>(::getpagesize());
  const std::uint64_t start = range.start - memory().range.start;
  const std::uint64_t first = round_up(start, page);
  const std::uint64_t end = round_down(start + range.bytes, page);
  if (first < end) {
    ::madvise(memory().backing + first, end - first, MADV_DONTNEED);
  }
}

}  // namespace shmsim
