// How many base blocks of A and B to keep in L1: the part of a tiling that the host and the
// compiler both work out.
#pragma once

#include <stdint.h>

#include "shmsim/ascendc/basics.h"

namespace shmsim::ascendc::matmul {

inline constexpr int64_t kFractalSide = 16;
inline constexpr int64_t kBlock = 32;  // Bytes in a row of a fractal.
// MX scales come in pairs, each of which serves this many steps of K.
inline constexpr int64_t kScalePairDepth = 64;

constexpr int64_t pieces(int64_t size, int64_t unit) { return (size + unit - 1) / unit; }
constexpr int64_t padded(int64_t size, int64_t unit) { return pieces(size, unit) * unit; }
constexpr int64_t least(int64_t one, int64_t other) { return one < other ? one : other; }
constexpr int64_t most(int64_t one, int64_t other) { return one < other ? other : one; }

// The elements in a row of a fractal, and in the side of what a load can transpose.
constexpr int64_t row_elements(uint32_t bits) { return 8 * kBlock / bits; }
constexpr int64_t square_side(uint32_t bits) { return most(row_elements(bits), kFractalSide); }

// Of `lines` rows of A or columns of B. A block `by_depth` lies with K as its outer axis.
constexpr int64_t block_bytes(int64_t lines, int64_t depth, uint32_t bits, bool by_depth) {
  return padded(lines, by_depth ? square_side(bits) : kFractalSide) *
         padded(depth, by_depth ? square_side(bits) : row_elements(bits)) * bits / 8;
}
constexpr int64_t scale_bytes(int64_t lines, int64_t depth) {
  return padded(lines, kFractalSide) * pieces(depth, kScalePairDepth) * 2;
}

// Fills in the steps and depths of a tiling that has its shapes and its order, from the bytes that
// a base block of each side takes in L1. Only the axis that is walked first gets a step above 1,
// which leaves the order of the tiles plain. Returns the bytes used, which may exceed the room.
template <typename Tiling>
constexpr int64_t choose_l1_steps(Tiling& tiling, int64_t a_bytes, int64_t b_bytes, int64_t room) {
  const int64_t k_blocks = pieces(tiling.singleCoreK, tiling.baseK);
  const int64_t pairs = room / most(a_bytes + b_bytes, 1);
  int64_t step = 1;
  while (4 * step <= pairs) {
    step *= 2;
  }
  step = 2 * k_blocks <= pairs ? k_blocks : least(step, k_blocks);
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = tiling.stepKb = step;
  tiling.depthA1 = tiling.depthB1 = pairs < 2 ? 1 : 2 * step;
  if (step == k_blocks) {
    const int64_t rows = pieces(tiling.singleCoreM, tiling.baseM);
    const int64_t columns = pieces(tiling.singleCoreN, tiling.baseN);
    tiling.depthA1 = rows == 1 ? step : tiling.depthA1;
    tiling.depthB1 = columns == 1 ? step : tiling.depthB1;
    if (tiling.iterateOrder == 0 && rows * step * a_bytes + tiling.depthB1 * b_bytes <= room) {
      tiling.stepM = rows;
      tiling.depthA1 = rows * step;
    }
    if (tiling.iterateOrder == 1 && columns * step * b_bytes + tiling.depthA1 * a_bytes <= room) {
      tiling.stepN = columns;
      tiling.depthB1 = columns * step;
    }
  }
  return tiling.depthA1 * a_bytes + tiling.depthB1 * b_bytes;
}

}  // namespace shmsim::ascendc::matmul
