// What the lanes of a warp compute together.
#include <fmt/core.h>

#include <bit>

#include "device/ascendc/core/atomic.h"
#include "device/ascendc/simt/thread_block.h"
#include "device/os/leftovers.h"
#include "shmsim/simt/calls.h"

namespace shmsim::simt {
namespace {

// A lane that would read outside its group of `width` lanes reads its own value.
std::uint32_t source_lane(Shuffle kind, std::uint32_t lane, std::uint32_t operand,
                          std::uint32_t width) {
  const std::uint32_t rank = lane % width;
  const std::uint32_t first = lane - rank;
  switch (kind) {
    case Shuffle::index:
      return first + operand % width;
    case Shuffle::up:
      return operand <= rank ? lane - operand : lane;
    case Shuffle::down:
      return operand < width - rank ? lane + operand : lane;
    case Shuffle::butterfly:
      return (lane ^ operand) < first + width ? lane ^ operand : lane;
  }
  return lane;
}

// Neighbours are combined first, as on the card.
std::uint64_t reduce(Meeting meeting, ascendc::Atomic operation) {
  const auto bytes = [&](std::uint32_t lane) {
    return reinterpret_cast<std::byte*>(&meeting.values[lane]);
  };
  for (std::uint32_t distance = 1; distance < kWarpLanes; distance *= 2) {
    for (std::uint32_t lane = 0; lane < kWarpLanes; lane += 2 * distance) {
      if ((meeting.lanes >> (lane + distance) & 1) == 0) {
        continue;
      }
      if ((meeting.lanes >> lane & 1) != 0) {
        combine(operation, bytes(lane), bytes(lane + distance), bits_of(operation.type) / 8);
      } else {
        meeting.values[lane] = meeting.values[lane + distance];
        meeting.lanes |= 1U << lane;
      }
    }
  }
  return meeting.values[0];
}

}  // namespace
}  // namespace shmsim::simt

using shmsim::kWarpLanes;
using shmsim::simt::Meeting;
using shmsim::simt::ThreadBlock;

void shmsim_warp_meet(void) { ThreadBlock::current().meet(0); }

uint32_t shmsim_warp_ballot(bool vote) {
  const Meeting& meeting = ThreadBlock::current().meet(vote ? 1 : 0);
  uint32_t votes = 0;
  for (uint32_t lane = 0; lane < kWarpLanes; ++lane) {
    votes |= static_cast<uint32_t>(meeting.values[lane]) << lane;
  }
  return votes;
}

// The card gives an undefined value for a lane that takes no part.
uint64_t shmsim_warp_shuffle(shmsim::simt::Shuffle kind, uint64_t value, uint32_t operand,
                             uint32_t width) {
  if (width > kWarpLanes || !std::has_single_bit(width)) {
    shmsim::Core::current().fail(
        shmsim::FindingKind::api_misuse,
        fmt::format("shuffles in groups of {} lanes, but the width must be a power of 2 up to {}",
                    static_cast<int32_t>(width), kWarpLanes));
  }
  ThreadBlock& block = ThreadBlock::current();
  const uint32_t source = shmsim::simt::source_lane(kind, block.lane(), operand, width);
  const Meeting& meeting = block.meet(value);
  return (meeting.lanes >> source & 1) != 0 ? meeting.values[source] : shmsim::kLeftovers;
}

uint64_t shmsim_warp_reduce(shmsim::ascendc::AtomicKind kind, shmsim::ElementType type,
                            uint64_t value) {
  return shmsim::simt::reduce(ThreadBlock::current().meet(value), {kind, type});
}
