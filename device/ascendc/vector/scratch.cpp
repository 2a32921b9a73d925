#include "device/ascendc/vector/scratch.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/ascendc/core/place.h"
#include "device/ascendc/vector/overlap.h"

namespace shmsim::ascendc {
namespace {

constexpr std::uint64_t kReservedBytes = 8 * kKiB;
// The very end carries messages between the cores of a pair, and is no call's scratch.
constexpr std::uint64_t kMessageBytes = 256;

void announce_scratch(Operation& operation, const Extent& extent) {
  operation.touch(Space::ub, AccessMode::write, extent, true);
  operation.accesses().back().scratch = true;
}

}  // namespace

Scratch Scratch::reserved(Core& core, Operation& operation, std::uint64_t bytes) {
  if (arch_of(core) == abi::Arch::dav_3510 || operation.accesses().empty()) {
    return {};
  }
  const std::uint64_t start = core.chip().capacity(Space::ub) - kReservedBytes;
  const Extent used = Extent::contiguous(start, std::min(bytes, kReservedBytes - kMessageBytes));
  const auto is_lost = [&](const Access& access) {
    return access.reads() && share_bytes(access.extent, used);
  };
  if (std::ranges::any_of(operation.accesses(), is_lost)) [[unlikely]] {
    core.report(FindingKind::api_misuse, Gravity::certain, [&] {
      return fmt::format(
          "gives {} an operand in the last 8 KiB of UB, from byte {} on, which the call overwrites "
          "as scratch",
          operation.name, start);
    });
  }
  // The checker would take a result in these bytes for a second writer.
  const Extent all = Extent::contiguous(start, kReservedBytes - kMessageBytes);
  if (!share_bytes(operation.accesses().back().extent, all)) {
    announce_scratch(operation, all);
  } else if (!share_bytes(operation.accesses().back().extent, used)) {
    announce_scratch(operation, used);
  } else {
    return {};
  }
  return {start, used.row_bytes};
}

Scratch Scratch::given(Core& core, Operation& operation, const Operand& tensor,
                       std::uint64_t bytes) {
  const Extent used = Extent::contiguous(tensor.address, bytes);
  if (bytes == 0 || space_of(core, tensor.position) != Space::ub) {
    return {};
  }
  require_aligned(core, operation.name, {Space::ub, tensor.address});
  check_within_buffer(core, operation.name, tensor, used.end());
  // The result may lie in the scratch tensor, and programs then copy its whole block.
  const Extent& result = operation.accesses().back().extent;
  const std::uint64_t start =
      share_bytes(result, used) ? round_up(result.end(), kBlockBytes) : used.start;
  if (start >= used.end()) {
    return {};
  }
  announce_scratch(operation, Extent::contiguous(start, used.end() - start));
  return {start, used.end() - start};
}

}  // namespace shmsim::ascendc
