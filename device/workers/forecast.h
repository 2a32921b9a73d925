// Bytes that a thread will probably need soon. Arithmetic and bookkeeping leave the way to memory
// idle, so they ask the host's caches for a few at each step, and the bytes arrive for nothing.
#pragma once

#include <array>
#include <cstdint>

#include "device/base/operation.h"

namespace shmsim {

class Forecast {
 public:
  static Forecast& of_this_thread();

  void clear() { count_ = current_ = row_ = next_ = row_end_ = 0; }
  // The addresses are this process's, and may be wrong. Only the first planes of a few are kept.
  void add(const Extent& extent) {
    if (count_ < extents_.size()) {
      extents_[count_++] = extent;
    }
  }

  // More than two dozen at once would wait for each other.
  void warm(std::uint32_t lines) {
    if (next_ < row_end_ || try_next_row()) {
      for (std::uint64_t line = 0; line < lines; ++line) {
        __builtin_prefetch(to_pointer(GmAddress{next_ + line * kLineBytes}), 0, 1);
      }
      next_ += lines * kLineBytes;
    }
  }

 private:
  static constexpr std::uint64_t kLineBytes = 64;

  bool try_next_row() {
    for (; current_ < count_; ++current_, row_ = 0) {
      if (const Extent& extent = extents_[current_]; row_ < extent.rows) {
        const std::uint64_t start = extent.start + row_++ * extent.row_stride;
        next_ = round_down(start, kLineBytes);
        row_end_ = start + extent.row_bytes;
        return true;
      }
    }
    return false;
  }

  std::array<Extent, 4> extents_{};
  std::uint64_t count_ = 0;
  std::uint64_t current_ = 0;
  std::uint64_t row_ = 0;  // The next of the current extent.
  std::uint64_t next_ = 0;
  std::uint64_t row_end_ = 0;
};

}  // namespace shmsim
