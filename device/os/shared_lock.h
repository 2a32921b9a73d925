// A lock between processes. It is ready in zeroed memory, and is taken over from a holder that has
// died, so no wait for it outlives its holder. What it guards may then be half changed.
#pragma once

#include <atomic>

#include "device/os/threads.h"

namespace shmsim {

class SharedLock {
 public:
  // The calling thread stands for this process from now on. Unlike the process, which lingers
  // until its parent has reaped it, any thread but the first is gone as soon as it has died.
  static void hold_as_this_thread() { self_ = this_thread_id(); }

  void lock() {
    if (ThreadId none{}; !holder_.compare_exchange_strong(none, self_, std::memory_order_acquire)) {
      wait();
    }
  }
  bool try_lock();
  void unlock() { holder_.store({}, std::memory_order_release); }

 private:
  void wait();

  static ThreadId self_;
  std::atomic<ThreadId> holder_;
};

}  // namespace shmsim
