// What the machine keeps beside one PE's memory: its stamps, and the locks and watch lists of its
// stripes. For symmetric memory it lies in the job's shared file, and starts as zeros.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <mutex>
#include <utility>

#include "device/base/units.h"
#include "device/memory/stamp_table.h"
#include "device/memory/watchers.h"
#include "device/os/shared_lock.h"

namespace shmsim {

// A sequence lock over all 64 KiB pieces of memory that map to it. Whoever holds it waits for
// no other process.
class alignas(64) Stripe {
 public:
  static constexpr std::uint64_t kBytes = 64 * kKiB;

  std::uint32_t quiet_version() {
    std::uint32_t version = version_.load(std::memory_order_acquire);
    if (version % 2 != 0) [[unlikely]] {
      const std::lock_guard wait(lock);
      version = version_ += version_ % 2;  // Still odd, if its writer has died.
    }
    return version;
  }
  bool still_at(std::uint32_t version) const {
    std::atomic_thread_fence(std::memory_order_acquire);
    return version_.load(std::memory_order_relaxed) == version;
  }

  SharedLock lock;

  void begin_write() {
    lock.lock();
    mark_as_changing();
  }
  bool try_begin_write() {
    const bool is_locked = lock.try_lock();
    if (is_locked) {
      mark_as_changing();
    }
    return is_locked;
  }
  void end_write() {
    version_.store(version_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    lock.unlock();
  }

  // Under the lock. A watch lasts until the first write that may concern it.
  void watch(GmRange range, PeId watcher) {
    watched_lines_ |= lines_of(range);
    watchers_.add(watcher);
  }
  bool is_watched(GmRange range) const { return (watched_lines_ & lines_of(range)) != 0; }
  Watchers take_watchers() {
    watched_lines_ = 0;
    return std::exchange(watchers_, {});
  }

 private:
  void mark_as_changing() {
    version_.store(version_.load(std::memory_order_relaxed) | 1, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_release);
  }

  static std::uint64_t lines_of(GmRange range) {
    const std::uint64_t first = raw(range.start) / kCacheLineBytes;
    const std::uint64_t count = ceil_div(raw(range.end()), kCacheLineBytes) - first;
    return count >= 64 ? ~std::uint64_t{0}
                       : std::rotl((std::uint64_t{1} << count) - 1, static_cast<int>(first % 64));
  }

  std::atomic<std::uint32_t> version_;
  std::uint64_t watched_lines_;  // A bit for each cache line, modulo 64.
  Watchers watchers_;
};

struct Bank {
  std::array<Stripe, 61> stripes;  // A prime, so that regular layouts spread over all.
  StampTable stamps;

  Stripe& stripe(GmAddress address) {
    return stripes[raw(address) / Stripe::kBytes % stripes.size()];
  }
};

// Calls `visit` for the part of the range in each stripe, in order.
template <typename Visit>
void for_each_stripe_piece(GmRange range, Visit visit) {
  while (range.bytes > 0) {
    const std::uint64_t bytes =
        std::min(range.bytes, Stripe::kBytes - raw(range.start) % Stripe::kBytes);
    visit(GmRange{range.start, bytes});
    range = {range.start + bytes, range.bytes - bytes};
  }
}

}  // namespace shmsim
