#include "observers/checker/spin_lock.h"

#include <sched.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace shmsim::checker {

void SpinLock::note_process() { process_ = getpid(); }

void SpinLock::wait() {
  constexpr unsigned kSpins = 200;
  constexpr unsigned kTurnsBetweenLooks = 1U << 16;
  for (unsigned turn = 1;; ++turn) {
    pid_t holder = holder_.load(std::memory_order_relaxed);
    const bool available =
        holder == 0 || (turn % kTurnsBetweenLooks == 0 && kill(holder, 0) != 0 && errno == ESRCH);
    if (available && holder_.compare_exchange_weak(holder, process_, std::memory_order_acquire)) {
      return;
    }
    if (turn > kSpins) {
      sched_yield();
    }
  }
}

}  // namespace shmsim::checker
