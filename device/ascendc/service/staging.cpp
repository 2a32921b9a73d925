// The GM between a vector core and its cube core. A card has it in the system workspace, in places
// that the vendor does not document. Here it is a window of its own, so it cannot be too small.
#include <vector>

#include "device/ascendc/core/place.h"
#include "device/core/device.h"
#include "device/memory/global_memory.h"
#include "device/os/address_plan.h"
#include "shmsim/ascendc/matmul/calls.h"

namespace shmsim::ascendc::matmul {
namespace {

constexpr std::uint64_t kStagingBytes = 256 * kKiB;
constexpr std::uint64_t kStagingStride = kStagingBytes + kGuardBytes;

struct Staging {
  const Window* window = nullptr;
  std::vector<bool> is_announced;
};

Staging& staging_of(Device& device) {
  Staging& staging = device.state<Staging>();
  if (staging.window == nullptr) {
    static AddressSupply& supply = *new AddressSupply(AddressPlan::of_this_host().staging, kGiB);
    staging.is_announced.resize(std::size_t{device.chip().vector_cores} * kStagingBuffers);
    // The plan has room for more of these than for devices.
    const GmRange range = supply.make_room(staging.is_announced.size() * kStagingStride).value();
    staging.window =
        &the<GlobalMemory>().map({range, nullptr, range.bytes, nullptr, &device, false}, -1, 0);
    supply.note_mapped(range);
  }
  return staging;
}

}  // namespace

Operand staging_buffer(std::uint32_t index) {
  Core& core = Core::current();
  Staging& staging = staging_of(core.device());
  const std::size_t buffer = core.physical_index() * kStagingBuffers + index;
  const GmRange range{staging.window->range.start + buffer * kStagingStride, kStagingBytes};
  if (!staging.is_announced.at(buffer)) {
    staging.is_announced[buffer] = true;
    announce_allocation(core.agent(),
                        {range, kStagingStride, AllocationKind::library, {"Matmul", core.site()}});
  }
  return {raw(range.start), 0, AscendC::TPosition::GM, false};
}

void stage(Operand to, Operand from, std::uint64_t bytes) {
  Core& core = Core::current();
  const GmRange target{GmAddress{to.address}, bytes};
  const Place source = place_of(core, from);
  require_aligned(core, "Matmul", source);
  Operation operation("Matmul", Pipe::mte3);
  operation.touch(Space::ub, AccessMode::read, Extent::contiguous(source.address, bytes), true);
  operation.via_tensor = true;
  core.order(Pipe::vector, Pipe::mte3);
  core.barrier(Pipe::mte3);
  core.issue(operation.writes(target),
             [=](Port& port) { port.write(target.start, bytes_at(port, source), bytes); });
}

}  // namespace shmsim::ascendc::matmul
