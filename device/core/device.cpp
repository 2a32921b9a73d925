#include "device/core/device.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <system_error>

#include "device/core/backlog.h"
#include "device/core/core_pool.h"
#include "device/memory/global_memory.h"
#include "device/os/address_plan.h"

namespace shmsim {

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
    const AddressPlan& plan = AddressPlan::of_this_host();
    static AddressSupply& supply = *new AddressSupply(plan.devices, plan.device_alignment);
    const std::optional<GmRange> range = supply.make_room(chip_.capacity(Space::gm));
    if (!range) {
      throw std::system_error(std::make_error_code(std::errc::not_enough_memory),
                              fmt::format("the memories of this process's devices need more than "
                                          "the {} GiB of addresses that Linux leaves for them",
                                          plan.devices.bytes / kGiB));
    }
    memory_ =
        &the<GlobalMemory>().map({*range, nullptr, range->bytes, nullptr, this, false}, -1, 0);
    supply.note_mapped(*range);
  }
  return *memory_;
}

void Device::discard(GmRange range) {
  const auto page = static_cast<std::uint64_t>(::getpagesize());
  const std::uint64_t start = range.start - memory().range.start;
  const std::uint64_t first = round_up(start, page);
  const std::uint64_t end = round_down(start + range.bytes, page);
  if (first < end) {
    the<Backlogs>().make_way(range);
    ::madvise(memory().backing + first, end - first, MADV_DONTNEED);
  }
}

}  // namespace shmsim
