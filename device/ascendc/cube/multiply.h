// The arithmetic of Mmad, on floats.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/ascendc/numbers/convert.h"

namespace shmsim::ascendc {

// A is kept in squares of this side, each row-major. Those of one row of squares follow each other.
inline constexpr std::uint32_t kSquareSide = 16;
inline constexpr std::uint32_t kSquareFloats = kSquareSide * kSquareSide;

// Adds A x B to a panel of C. B and C are row-major with 16 columns. A has `squares` rows of
// squares, `a_stride` floats apart. Each sum runs in order of depth.
void multiply_panel(float* c, const float* a, std::size_t a_stride, const float* b,
                    std::uint32_t squares, std::uint32_t depth);

// Squares of half or bfloat16 that lie side by side in a matrix.
struct NarrowSquares {
  ElementType type;
  const std::byte* first_row;
  std::int64_t row_stride;
  std::size_t count;
};

// Their floats start `stride` apart. Quicker than convert(), as it need not keep the bits of a NaN.
void widen_squares(float* into, std::size_t stride, const NarrowSquares& squares);

}  // namespace shmsim::ascendc
