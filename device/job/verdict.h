// What happens when every PE of a job is idle.
#pragma once

#include <chrono>
#include <span>

#include "device/job/board.h"

namespace shmsim {

struct Verdict {
  enum class Kind {
    wait,   // Something that shmsim does not control may still happen.
    grant,  // One PE goes on.
    stuck,  // Nobody can move.
  };

  Kind kind;
  PeId pe{};
  Grant grant{};
};

// After this long without progress, the job is described and unknown blockers are not waited for.
inline constexpr std::chrono::seconds kStallTime{10};
// Long enough for a message of another library, or for a thread of the program, to take effect.
inline constexpr std::chrono::seconds kSettleTime{1};

// `quiet` is how long the job has made no progress, and `patience` how long an absent host holds
// back the polls that might give up without it.
Verdict judge(std::span<const Slot> slots, std::chrono::nanoseconds quiet,
              std::chrono::nanoseconds patience);

}  // namespace shmsim
