// The untyped copy that DataCopy, DataCopyPad and SHMEM's MTE transfers come down to.
#pragma once

#include <cstdint>

#include "device/ascendc/core/atomic.h"
#include "device/ascendc/core/place.h"

namespace shmsim::ascendc {

// Strides are in bytes, from start to start.
struct CopySide {
  Place place;
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
};

// Bytes written on each side of every row, where the target is a core's buffer.
struct Padding {
  std::uint32_t left = 0;
  std::uint32_t right = 0;
  std::uint8_t element_bytes = 1;
  bool repeats_first = false;  // The row's first element stands in for `value`.
  std::uint64_t value = 0;
  bool joined = false;  // The rows of a plane lie end to end in the target, and are padded as one.
  bool undefined = false;  // `value` only stands for what a card leaves to chance.

  // As DataCopyPad fills the last block of a row when nothing else is asked for.
  static Padding to_whole_blocks(std::uint64_t row_bytes, std::uint8_t element_bytes) {
    return {0, static_cast<std::uint32_t>(-row_bytes % kBlockBytes), element_bytes, true};
  }
};

struct RowCopy {
  const char* name;  // The call, for findings. It must outlive the run.
  CopySide to;
  CopySide from;
  std::uint64_t row_bytes;
  std::uint32_t rows = 1;
  std::uint32_t planes = 1;
  Padding padding = {};
  Atomic atomic = {};  // Where the target is GM. The core's mode is in its `Control`.
  bool via_tensor = false;
  bool bypasses_l2 = false;
  bool signals = false;
  bool stages = false;

  Extent source() const;
  Extent target() const;  // With its padding.
  void operator()(Port& port) const;

  // Calls `visit(to, from)` with the addresses of each row.
  template <typename Visit>
  void for_each_row(Visit visit) const {
    for (std::int64_t plane = 0; plane < planes; ++plane) {
      for (std::int64_t row = 0; row < rows; ++row) {
        visit(to.place.address + plane * to.plane_stride + row * to.row_stride,
              from.place.address + plane * from.plane_stride + row * from.row_stride);
      }
    }
  }
};

// The pipe that moves data from one memory to another.
Pipe pipe_between(const Core& core, Space from, Space to);

// Issues the copy on the pipe that joins its two memories; it does nothing on a core that lacks
// one of them. Both sides start at a multiple of 32 bytes unless they are in GM. Where the copy
// overruns a buffer of the core, that is an error and the excess is dropped.
void issue_copy(Core& core, const RowCopy& copy);

}  // namespace shmsim::ascendc
