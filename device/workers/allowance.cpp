#include "device/workers/allowance.h"

#include <algorithm>
#include <utility>

namespace shmsim {

std::uint32_t Allowance::revise(WallClock::time_point now, const Sight& sight) {
  if (sight.were_crowded) {
    workers_ /= 2;
    rest_ = std::clamp(2 * rest_, patience::kCrowding, patience::kNoWorkers);
    rests_until_ = now + rest_;
  } else if (now > rests_until_ + patience::kNoWorkers) {
    rest_ = {};
  }
  const std::uint32_t room =
      sight.idle_cpus ? std::max(static_cast<int>(sight.awake_workers) + *sight.idle_cpus, 0)
                      : sight.share;
  // Some thread or other runs for a moment on any host, so it takes two looks to lose a worker.
  const std::uint32_t kept = std::min(workers_, std::max(room, std::exchange(last_room_, room)));
  const bool grows = room > kept && now >= rests_until_;
  return workers_ = std::min(kept + (grows ? 1 : 0), sight.share - 1);
}

}  // namespace shmsim
