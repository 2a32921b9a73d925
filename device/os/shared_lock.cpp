#include "device/os/shared_lock.h"

#include <thread>

#include "device/os/yielder.h"

namespace shmsim {

ThreadId SharedLock::self_{};

bool SharedLock::try_lock() {
  ThreadId holder = holder_;
  return (holder == ThreadId{} || !is_alive(holder)) &&
         holder_.compare_exchange_strong(holder, self_);
}

// Most likely the holder is running and nearly done, and a yield would put this process behind all
// the others on its CPU.
void SharedLock::wait() {
  constexpr int kSpins = 4000;  // A few microseconds.
  const auto take = [&] {
    return holder_.load(std::memory_order_relaxed) == ThreadId{} && try_lock();
  };
  for (int spins = 0; spins < kSpins; ++spins) {
    if (take()) {
      return;
    }
  }
  while (!yield_briefly_until(take) && !try_lock()) {
    std::this_thread::sleep_for(patience::kNap);
  }
}

}  // namespace shmsim
