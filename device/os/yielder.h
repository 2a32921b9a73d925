// Yielding the CPU, for as long as that is quicker than sleeping.
//
// A thread that yields to long work waits out that work's time slice, even while another CPU is
// idle, whereas a sleeper runs as soon as it is woken. So after slow yields it makes none for a
// while.
#pragma once

#include <sched.h>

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
  bool try_timed_yield();

  int times_one_in_;
  int untimed_left_ = 0;
  int quick_until_calm_ = 0;
  WallClock::time_point rests_until_;
  WallClock::duration next_rest_{};
};

}  // namespace shmsim
