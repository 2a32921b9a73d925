// Yielding the CPU, for as long as that is quicker than sleeping.
//
// A thread that yields to long work waits out that work's time slice, even while another CPU is
// idle, whereas a sleeper runs as soon as it is woken. So after slow yields it makes none for a
// while.
#pragma once

#include <sched.h>

#include <algorithm>

#include "device/base/patience.h"

namespace shmsim {

// For one thread.
class Yielder {
 public:
  // Reading the clock adds to the cost of a yield, so while all are quick it may time only some.
  explicit constexpr Yielder(int times_one_in = 1) : times_one_in_(times_one_in) {}

  // Returns false if the caller had better sleep.
  bool try_yield() {
    if (untimed_left_ == 0) {
      return try_timed_yield();
    }
    --untimed_left_;
    ::sched_yield();
    return true;
  }

 private:
  bool try_timed_yield() {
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

  int times_one_in_;
  int untimed_left_ = 0;
  int quick_until_calm_ = 0;
  WallClock::time_point rests_until_;
  WallClock::duration next_rest_{};
};

// A hand-off through a futex costs several microseconds, and most waits are shorter than that.
// Yielding, not spinning, lets the other side use this CPU if it needs it.
template <typename Ready>
bool yield_briefly_until(Ready ready) {
  constexpr int kTries = 100;
  thread_local Yielder yielder;
  const WallClock::time_point deadline = WallClock::now() + patience::kYielding;
  for (int tries = 0; !ready(); ++tries) {
    if (tries == kTries || WallClock::now() > deadline || !yielder.try_yield()) {
      return false;
    }
  }
  return true;
}

}  // namespace shmsim
