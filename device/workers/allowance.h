// How many workers may run beside the machine's thread.
//
// Many processes may see the same idle CPUs at once, so each takes one more at a time. The count of
// idle CPUs is the whole host's and knows nothing of masks or quotas. So workers also tell when
// they have had to wait for a CPU, and then none is added for a while.
#pragma once

#include <cstdint>
#include <optional>

#include "device/base/patience.h"

namespace shmsim {

class Allowance {
 public:
  struct Sight {
    std::uint32_t share;  // In CPUs, with the machine's own.
    std::optional<int> idle_cpus;
    std::uint32_t awake_workers;  // The CPUs that they run on are not idle, but theirs to keep.
    bool were_crowded;
  };

  std::uint32_t revise(WallClock::time_point now, const Sight& sight);

 private:
  std::uint32_t workers_ = 0;
  std::uint32_t last_room_ = 0;
  WallTime rest_{};
  WallClock::time_point rests_until_;
};

}  // namespace shmsim
