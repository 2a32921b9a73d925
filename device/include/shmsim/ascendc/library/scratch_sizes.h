// How much scratch the high-level calls use. The host's functions and the engines both ask here.
//
// The vendor publishes no figures, only functions that return them. These are what any way of
// computing a call needs, so that a buffer that is large enough on a card is so here.
#pragma once

#include <stdint.h>

namespace shmsim::ascendc::library {

// A call works through its pieces, as many in each pass as its scratch has room for.
struct ScratchNeed {
  uint32_t piece_bytes = 0;
  uint32_t pieces = 1;

  constexpr uint32_t least() const { return piece_bytes; }
  constexpr uint32_t most() const {
    const uint64_t bytes = uint64_t{piece_bytes} * (pieces == 0 ? 1 : pieces);
    return bytes < UINT32_MAX ? static_cast<uint32_t>(bytes) : UINT32_MAX;
  }
  // At least 1, so that it can divide.
  constexpr uint32_t pieces_in(uint32_t bytes) const {
    const uint32_t fitting = piece_bytes == 0 || bytes >= most() ? pieces : bytes / piece_bytes;
    return fitting == 0 ? 1 : fitting;
  }
};

// For masks and partial results.
inline constexpr ScratchNeed kOneBlock{32};

// One more tensor like the source.
constexpr ScratchNeed need_for_elements(uint64_t bytes) {
  return {256, static_cast<uint32_t>((bytes + 255) / 256)};
}

// A repeat of partial results for each row.
constexpr ScratchNeed need_for_softmax(uint32_t rows) { return {256, rows}; }

// The rows as floats.
constexpr ScratchNeed need_for_rows(uint32_t rows, uint32_t columns) {
  return {(columns + 7) / 8 * 32, rows};
}

// Records of a score and an index.
constexpr ScratchNeed need_for_sorting(uint32_t count) { return {(count + 3) / 4 * 32}; }

// Kernels make this tiling too.
template <typename Tiling>
constexpr Tiling softmax_tiling(uint32_t rows, uint32_t columns, uint32_t statistic_bytes,
                                uint32_t scratch_bytes) {
  const uint32_t copies = statistic_bytes == 0 ? 0 : 32 / statistic_bytes;
  const uint32_t fitting = need_for_softmax(rows).pieces_in(scratch_bytes);
  const uint32_t split = fitting > 8 && rows % 8 == 0 ? fitting / 8 * 8 : fitting;
  const uint32_t tail = rows % split;
  return {rows,         columns, rows * columns,  rows,         copies, rows * copies,
          split,        columns, split * columns, split,        copies, split * copies,
          rows / split, tail,    tail * columns,  tail * copies};
}

}  // namespace shmsim::ascendc::library
