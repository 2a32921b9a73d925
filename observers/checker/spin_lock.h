// A lock that is ready in zeroed memory, so processes can share it without setting it up.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <mutex>

namespace shmsim::checker {

// It is taken over from a holder whose process has died.
class SpinLock {
 public:
  // For each process, before it takes any lock.
  static void note_process();

  void lock() {
    pid_t holder = 0;
    if (!holder_.compare_exchange_strong(holder, process_, std::memory_order_acquire)) {
      wait();
    }
  }
  void unlock() { holder_.store(0, std::memory_order_release); }

 private:
  void wait();

  static inline pid_t process_ = 0;
  std::atomic<pid_t> holder_;
};

}  // namespace shmsim::checker
