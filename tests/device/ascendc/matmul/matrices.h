// Matrices of doubles, their product, and the ways in which Matmul stores them.
#pragma once

#include <cmath>

#include "lib/matmul_intf.h"
#include "tests/device/ascendc/device_array.h"
#include "tiling/tiling_api.h"

namespace shmsim::test {

struct Grid {
  Grid(int rows, int columns, double value = 0)
      : rows(rows), columns(columns), values(static_cast<size_t>(rows) * columns, value) {}

  // Whole numbers, so that every sum is exact in every type.
  static Grid random(int rows, int columns, unsigned seed, int low = -2, int high = 2) {
    Grid grid(rows, columns);
    grid.values = random_values<double>(grid.values.size(), low, high, seed);
    return grid;
  }

  double& operator()(int row, int column) { return values[row * columns + column]; }
  double operator()(int row, int column) const { return values[row * columns + column]; }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        visit(row, column);
      }
    }
  }

  Grid part(int row, int column, int height, int width) const {
    Grid part(height, width);
    part.for_each([&](int i, int j) { part(i, j) = (*this)(row + i, column + j); });
    return part;
  }

  Grid transposed(bool really = true) const {
    Grid other(columns, rows);
    for_each([&](int i, int j) { other(j, i) = (*this)(i, j); });
    return really ? other : *this;
  }

  // As NZ with panels of that width: a grid of one panel's width.
  Grid in_panels(int width, int row_unit = 16) const {
    const int height = (rows + row_unit - 1) / row_unit * row_unit;
    Grid panels((columns + width - 1) / width * height, width);
    for_each([&](int i, int j) { panels(j / width * height + i, j % width) = (*this)(i, j); });
    return panels;
  }

  int rows;
  int columns;
  std::vector<double> values;
};

inline Grid times(const Grid& a, const Grid& b, const Grid* bias = nullptr) {
  Grid c(a.rows, b.columns);
  c.for_each([&](int i, int j) { c(i, j) = bias != nullptr ? (*bias)(0, j) : 0; });
  a.for_each([&](int i, int k) {
    for (int j = 0; j < b.columns; ++j) {
      c(i, j) += a(i, k) * b(k, j);
    }
  });
  return c;
}

// A grid in GM, as elements of a type.
class Stored {
 public:
  Stored(const Grid& grid, ElementType type) : type_(type), bytes_(encode(grid, type)) {}

  uint8_t* data() const { return bytes_.data(); }

  void expect(const Grid& expected) const {
    const std::vector<uint8_t> bytes = bytes_.read();
    const size_t size = bits_of(type_) / 8;
    ASSERT_LE(expected.values.size() * size, bytes.size());
    for (size_t index = 0; index < expected.values.size(); ++index) {
      uint64_t bits = 0;
      std::memcpy(&bits, &bytes[index * size], size);
      ASSERT_EQ(decode_element(type_, bits),
                decode_element(type_, encode_element(type_, expected.values[index])))
          << "in row " << index / expected.columns << ", column " << index % expected.columns;
    }
  }

 private:
  static std::vector<uint8_t> encode(const Grid& grid, ElementType type) {
    const size_t bits = bits_of(type);
    std::vector<uint8_t> bytes((grid.values.size() * bits + 7) / 8);
    for (size_t index = 0; index < grid.values.size(); ++index) {
      const uint64_t word = encode_element(type, grid.values[index]);
      if (bits == 4) {
        bytes[index / 2] |= (word & 15) << index % 2 * 4;
      } else {
        std::memcpy(&bytes[index * bits / 8], &word, bits / 8);
      }
    }
    return bytes;
  }

  ElementType type_;
  DeviceArray<uint8_t> bytes_;
};

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> as(uint8_t* address) {
  return global(reinterpret_cast<T*>(address));
}

template <typename T, CubeFormat format = CubeFormat::ND>
using InGm = AscendC::MatmulType<AscendC::TPosition::GM, format, T, true>;

// By hand, so that small products have several tiles, steps of K, and copies into L1.
inline TCubeTiling tiling_of(int m, int n, int k, int base_m = 32, int base_n = 64,
                             int base_k = 64) {
  TCubeTiling tiling = {};
  tiling.M = tiling.singleCoreM = m;
  tiling.N = tiling.singleCoreN = n;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = k;
  tiling.baseM = base_m;
  tiling.baseN = base_n;
  tiling.baseK = base_k;
  tiling.depthA1 = 4;
  tiling.stepKa = tiling.depthB1 = 2;
  tiling.stepM = tiling.stepN = tiling.stepKb = tiling.isBias = 1;
  return tiling;
}

}  // namespace shmsim::test
