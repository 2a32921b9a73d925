// Sleeping on a word, which may lie in memory that processes share.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdint>

#include "device/base/patience.h"

namespace shmsim {

// May return early for no reason.
inline void futex_wait(std::atomic<std::uint32_t>& word, std::uint32_t expected,
                       WallTime limit = patience::kEndless) {
  const timespec time{limit.count() / std::nano::den, limit.count() % std::nano::den};
  ::syscall(SYS_futex, &word, FUTEX_WAIT, expected, &time, nullptr, 0);
}

inline void futex_wake(std::atomic<std::uint32_t>& word, int sleepers = INT_MAX) {
  ::syscall(SYS_futex, &word, FUTEX_WAKE, sleepers, nullptr, nullptr, 0);
}

template <typename Number>
void raise_to(std::atomic<Number>& word, Number value) {
  Number seen = word.load(std::memory_order_relaxed);
  while (seen < value && !word.compare_exchange_weak(seen, value)) {
  }
}

}  // namespace shmsim
