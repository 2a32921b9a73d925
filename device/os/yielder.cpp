#include "device/os/yielder.h"

#include <algorithm>

namespace shmsim {

bool Yielder::try_timed_yield() {
  constexpr int kQuickYieldsToCalm = 16;
  const WallClock::time_point start = WallClock::now();
  if (start < rests_until_) {
    return false;
  }
  ::sched_yield();
  const WallClock::time_point end = WallClock::now();
  if (end - start > patience::kYielding) {
    // One slow yield may be a hiccup, so the rest starts at nothing and doubles while they go on.
    rests_until_ = end + next_rest_;
    next_rest_ = std::clamp(2 * next_rest_, patience::kYielding, patience::kNoYielding);
    quick_until_calm_ = kQuickYieldsToCalm;
    return false;
  }
  if (quick_until_calm_ > 0) {
    --quick_until_calm_;
  } else {
    next_rest_ = {};
    untimed_left_ = times_one_in_ - 1;
  }
  return true;
}

}  // namespace shmsim
