// When threads that give way in a loop do so again soon.
#pragma once

#include <cstdint>

#include "shmsim/abi.h"

namespace shmsim::simt {

// A loop whose exit reads memory may be waiting for another thread. Threads in any other long loop
// usually stride through an array side by side; one that went all the way alone would miss the
// host's caches at every access, and run several times slower. Those two kinds take short turns.
// The rest give way too, which bounds what the cost model holds of a warp.
constexpr bool takes_short_turns(std::uint32_t loop_flags, std::uint64_t turn) {
  constexpr std::uint64_t kLongLoopTurns = 1024;
  return (loop_flags & abi::kExitReadsMemory) != 0 || turn >= kLongLoopTurns;
}
inline constexpr std::int64_t kShortTurnInstructions = 128;

}  // namespace shmsim::simt
