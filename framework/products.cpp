#include <algorithm>
#include <vector>

#include "device/ascendc/cube/multiply.h"
#include "shmsim/framework.h"

namespace shmsim::framework {

void multiply_as_cube(float* product, const float* left, const float* right, ProductSizes sizes) {
  constexpr std::size_t kSide = ascendc::kSquareSide;
  const auto [rows, depth, columns] = sizes;
  const std::size_t bands = (rows + kSide - 1) / kSide;
  const std::size_t band_floats = (depth + kSide - 1) / kSide * ascendc::kSquareFloats;
  std::vector<float> squares(bands * band_floats);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t step = 0; step < depth; step += kSide) {
      std::copy_n(left + row * depth + step, std::min(kSide, depth - step),
                  &squares[row / kSide * band_floats + (step + row % kSide) * kSide]);
    }
  }
  std::vector<float> panel(depth * kSide);
  std::vector<float> sums;
  for (std::size_t first = 0; first < columns; first += kSide) {
    const std::size_t width = std::min(kSide, columns - first);
    for (std::size_t step = 0; step < depth; ++step) {
      std::copy_n(right + step * columns + first, width, &panel[step * kSide]);
    }
    sums.assign(bands * ascendc::kSquareFloats, 0);
    ascendc::multiply_panel(sums.data(), squares.data(), band_floats, panel.data(), bands, depth);
    for (std::size_t row = 0; row < rows; ++row) {
      std::copy_n(&sums[row * kSide], width, product + row * columns + first);
    }
  }
}

}  // namespace shmsim::framework
