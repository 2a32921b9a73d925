// Bytes that a thread will read once its arithmetic is done. Arithmetic leaves the way to memory
// idle, so it asks the host's caches for a few of them at each step, and they arrive for nothing.
#pragma once

#include <cstdint>
#include <span>

#include "device/base/operation.h"

namespace shmsim {

class Forecast {
 public:
  // It is the calling thread's while it lasts. The addresses are this process's, and of each
  // extent only the first plane counts.
  explicit Forecast(std::span<const Extent> extents);
  Forecast(const Forecast&) = delete;
  Forecast& operator=(const Forecast&) = delete;
  ~Forecast();

  static Forecast* of_this_thread();  // May be null.

  void warm_some() {
    if (next_ < row_end_ || try_next_row()) {
      for (std::uint64_t line = 0; line < kLinesAtOnce; ++line, next_ += kLineBytes) {
        __builtin_prefetch(to_pointer(GmAddress{next_}), 0, 1);
      }
    }
  }

 private:
  static constexpr std::uint64_t kLineBytes = 64;
  static constexpr std::uint64_t kLinesAtOnce = 2;  // More would wait for each other.

  bool try_next_row() {
    for (; !extents_.empty(); extents_ = extents_.subspan(1), row_ = 0) {
      if (const Extent& extent = extents_.front(); row_ < extent.rows) {
        const std::uint64_t start = extent.start + row_++ * extent.row_stride;
        next_ = round_down(start, kLineBytes);
        row_end_ = start + extent.row_bytes;
        return true;
      }
    }
    return false;
  }

  Forecast* const outer_;
  std::span<const Extent> extents_;
  std::int64_t row_ = 0;  // The next of the first extent.
  std::uint64_t next_ = 0;
  std::uint64_t row_end_ = 0;
};

}  // namespace shmsim
