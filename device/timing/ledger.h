// Who has booked a shared resource, and when.
//
// Time is cut into short buckets, and each records how much of it is taken. A request fills the
// free part of the buckets from its start onward, so it may arrive after requests that start later.
// One that cannot use the whole resource takes only its share of each bucket, and others run beside
// it. Nobody waits until a bucket is full, as the order within one is unknown. The buckets form a
// ring: a request further in the past than the ring is long meets no contention there. A backlog of
// any length is kept, as one run of full buckets.
//
// All zeros is an empty ledger, so one can lie in fresh shared memory. Each word makes sense alone;
// processes that book at the same instant can at worst overlook each other.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "device/base/units.h"

namespace shmsim {

template <std::size_t kBuckets>
class Ledger {
 public:
  // Books `service` of the resource's time for a request that alone would take `alone`, which is
  // no shorter. Returns when it ends.
  Time book(Time start, Duration service, Duration alone) {
    const auto index = static_cast<std::uint64_t>(start.time_since_epoch().count()) >> kBucketBits;
    const std::uint64_t used = taken(index) + static_cast<std::uint64_t>(service.count());
    if (used >= kWidth || alone > Duration(2 * kWidth) || backlog().holds(index)) [[unlikely]] {
      return std::max(start + alone, spread(index, service, alone));
    }
    record(index, used);
    return start + alone;
  }

 private:
  static constexpr unsigned kBucketBits = 18;  // About a quarter of a microsecond.
  static constexpr std::uint64_t kWidth = std::uint64_t{1} << kBucketBits;
  // A word is a bucket's index above an amount.
  static constexpr unsigned kAmountBits = 24;
  static constexpr std::uint64_t kMaxAmount = (std::uint64_t{1} << kAmountBits) - 1;
  static_assert(kBucketBits < kAmountBits && (kBuckets & (kBuckets - 1)) == 0);

  struct Backlog {
    std::uint64_t end;
    std::uint64_t length;

    bool holds(std::uint64_t index) const { return end - 1 - index < length; }
  };

  static Time moment(std::uint64_t index, std::uint64_t offset) {
    return Time(Duration((index << kBucketBits) + offset));
  }

  std::uint64_t taken(std::uint64_t index) const {
    const std::uint64_t word = buckets_[index % kBuckets].load(std::memory_order_relaxed);
    const std::uint64_t amount = word ^ (index << kAmountBits);
    return amount <= kMaxAmount ? amount : 0;
  }
  void record(std::uint64_t index, std::uint64_t used) {
    buckets_[index % kBuckets].store(index << kAmountBits | used, std::memory_order_relaxed);
  }
  Backlog backlog() const {
    const std::uint64_t word = backlog_.load(std::memory_order_relaxed);
    return {word >> kAmountBits, word & kMaxAmount};
  }

  // Returns when the request ends if others have held it up, and else the start of time.
  [[gnu::noinline]] Time spread(std::uint64_t index, Duration service, Duration alone) {
    auto left = static_cast<std::uint64_t>(service.count());
    const double fraction =
        static_cast<double>(left) / std::max<double>(kWidth, static_cast<double>(alone.count()));
    const std::uint64_t share = std::min(static_cast<std::uint64_t>(fraction * kWidth) + 1, kWidth);
    Backlog full = backlog();
    std::uint64_t used = 0;
    bool held_up = false;
    for (;; ++index) {
      if (full.holds(index)) [[unlikely]] {
        index = full.end;
        held_up = true;
      }
      const std::uint64_t before = taken(index);
      used = before + std::min(left, share);
      if (used >= kWidth) [[unlikely]] {
        held_up |= used > kWidth;
        used = kWidth;
        full = {index + 1, index == full.end ? std::min(full.length + 1, kMaxAmount) : 1};
      }
      left -= used - before;
      record(index, used);
      if (left == 0) {
        break;
      }
    }
    backlog_.store(full.end << kAmountBits | full.length, std::memory_order_relaxed);
    return held_up ? moment(index, used) : Time{};
  }

  std::atomic<std::uint64_t> backlog_;
  std::array<std::atomic<std::uint64_t>, kBuckets> buckets_;
};

}  // namespace shmsim
