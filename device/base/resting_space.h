// Free space in which freed blocks wait before they are used again: the checker can name a stale
// access only while no live block covers it.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

#include "device/base/free_space.h"

namespace shmsim {

class RestingSpace {
 public:
  // Each block costs memory to remember. By default none rests.
  struct Limits {
    std::size_t blocks = 0;
    std::uint64_t bytes = 0;
    std::size_t blocks_past_bytes = 0;
  };

  RestingSpace(std::uint64_t start, std::uint64_t bytes, Limits limits)
      : free_(start, bytes), limits_(limits) {}

  std::uint64_t bytes() const { return free_.bytes() + resting_bytes_; }

  // Resting blocks give way if nothing else will do.
  std::optional<std::uint64_t> take(std::uint64_t bytes, std::uint64_t alignment = 1) {
    std::optional<std::uint64_t> place = free_.take(bytes, alignment);
    for (; !place && !resting_.empty(); place = free_.take(bytes, alignment)) {
      wake_oldest();
    }
    return place;
  }

  void give_back(std::uint64_t start, std::uint64_t bytes) {
    resting_.emplace_back(start, bytes);
    resting_bytes_ += bytes;
    while (resting_.size() >
           (resting_bytes_ > limits_.bytes ? limits_.blocks_past_bytes : limits_.blocks)) {
      wake_oldest();
    }
  }

 private:
  void wake_oldest() {
    const auto [start, bytes] = resting_.front();
    free_.give_back(start, bytes);
    resting_bytes_ -= bytes;
    resting_.pop_front();
  }

  FreeSpace free_;
  Limits limits_;
  std::deque<std::pair<std::uint64_t, std::uint64_t>> resting_;  // Oldest first.
  std::uint64_t resting_bytes_ = 0;
};

}  // namespace shmsim
