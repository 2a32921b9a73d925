// Bytes that a thread will probably need soon. Arithmetic leaves the way to memory idle, so it asks
// the host's caches for a few at each step, and the bytes arrive for nothing.
#pragma once

#include <array>
#include <cstdint>

#include "device/base/operation.h"

namespace shmsim {

class Forecast {
 public:
  static Forecast& of_this_thread();

  // The addresses are this process's, and may be wrong. Only the first plane of each counts.
  using Extents = std::array<Extent, 2>;
  void expect(const Extents& extents) {
    extents_ = extents;
    current_ = row_ = next_ = row_end_ = 0;
  }

  void warm(int steps) {
    for (; steps != 0 && (next_ < row_end_ || try_next_row()); --steps) {
      for (int line = 0; line < kLinesInStep; ++line, next_ += kHostLineBytes) {
        __builtin_prefetch(to_pointer(GmAddress{next_}), 0, 1);
      }
    }
  }

 private:
  static constexpr int kLinesInStep = 2;  // The rows of a product's A are mostly no longer.

  bool try_next_row() {
    for (; current_ < extents_.size(); ++current_, row_ = 0) {
      if (const Extent& extent = extents_[current_]; row_ < extent.rows) {
        const std::uint64_t start = extent.start + row_++ * extent.row_stride;
        next_ = round_down(start, kHostLineBytes);
        row_end_ = start + extent.row_bytes;
        return true;
      }
    }
    return false;
  }

  Extents extents_{};
  std::uint64_t current_ = 0;
  std::uint64_t row_ = 0;  // The next of the current extent.
  std::uint64_t next_ = 0;
  std::uint64_t row_end_ = 0;
};

}  // namespace shmsim
