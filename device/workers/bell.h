// Where threads of this process wait for a condition on atomics. Whoever makes it true, by a
// sequentially consistent write, rings afterwards.
#pragma once

#include <atomic>
#include <cstdint>

#include "device/os/futex.h"
#include "device/os/yielder.h"

namespace shmsim {

class alignas(64) Bell {
 public:
  static constexpr int kAll = INT_MAX;

  std::uint32_t sleepers() const { return sleepers_; }

  // Those that linger will see it by themselves, and so count among the `wanted`.
  void ring(int wanted = kAll) {
    if (sleepers_ != 0 && (wanted -= lingerers_) > 0) {
      ++rings_;
      futex_wake(rings_, wanted);
    }
  }

  template <typename Ready>
  void sleep_until(Ready ready) {
    ++sleepers_;
    for (std::uint32_t rings = rings_; !ready(); rings = rings_) {
      futex_wait(rings_, rings);
    }
    --sleepers_;
  }

  // Stays awake for a while, as being woken takes longer than most work that is handed over.
  // Returns false if the caller had better sleep.
  template <typename Ready>
  bool linger_until(Ready ready) {
    thread_local Yielder yielder;
    const WallClock::time_point deadline = WallClock::now() + patience::kLinger;
    ++lingerers_;
    bool is_ready = ready();
    while (!is_ready && WallClock::now() < deadline && yielder.try_yield()) {
      is_ready = ready();
    }
    --lingerers_;
    return is_ready;
  }

  template <typename Ready>
  void wait_until(Ready ready) {
    if (!ready() && !linger_until(ready)) {
      sleep_until(ready);
    }
  }

 private:
  std::atomic<std::uint32_t> rings_ = 0;
  std::atomic<std::uint32_t> sleepers_ = 0;
  std::atomic<int> lingerers_ = 0;
};

}  // namespace shmsim
