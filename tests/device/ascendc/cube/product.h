// The steps of a matrix product as kernels write them, for either arch, and its reference.
#pragma once

#include "tests/device/ascendc/device_array.h"

namespace shmsim::test {

inline constexpr bool kIs3510 = SHMSIM_ARCH == 3510;

struct Sizes {
  uint16_t m;
  uint16_t n;
  uint16_t k;
};

template <typename T>
std::vector<double> product_of(const std::vector<T>& a, const std::vector<T>& b, Sizes sizes) {
  const std::vector<double> left = as_doubles(a);
  const std::vector<double> right = as_doubles(b);
  std::vector<double> c(std::size_t{sizes.m} * sizes.n);
  for (std::size_t at = 0; at < c.size(); ++at) {
    for (std::size_t step = 0; step < sizes.k; ++step) {
      c[at] += left[at / sizes.n * sizes.k + step] * right[step * sizes.n + at % sizes.n];
    }
  }
  return c;
}

template <typename T>
__aicore__ inline AscendC::LocalTensor<T> at(AscendC::TPosition position, uint32_t address = 0) {
  return {position, address, 0};
}

// A row-major matrix into L1, as NZ with `padded_rows`.
template <typename T>
__aicore__ inline AscendC::LocalTensor<T> stage(uint32_t address, T* matrix, uint16_t rows,
                                                uint16_t columns, uint16_t padded_rows) {
  const auto l1 = at<T>(AscendC::TPosition::A1, address);
  AscendC::DataCopy(l1, global(matrix), {1, rows, columns, 0, columns, padded_rows, 1, 0});
  drain();
  return l1;
}

template <typename T>
__aicore__ inline void load_left(T* a, Sizes sizes) {
  using namespace AscendC;
  const uint16_t rows = Ceil(sizes.m, 16);
  const uint16_t columns = Ceil(sizes.k * sizeof(T), 32);
  const LocalTensor<T> l0a = at<T>(TPosition::A2);
  if (sizes.m == 1) {
    const uint8_t fractals = Ceil(columns, 16);
    LoadData(l0a, stage(0, a, 1, sizes.k, 1), LoadData2DParams(0, fractals, 1, 0, 0, false, 0));
    return;
  }
  const LocalTensor<T> l1 = stage(0, a, sizes.m, sizes.k, 16 * rows);
  if constexpr (kIs3510) {
    LoadData(l0a, l1, LoadData2DParamsV2(0, 0, rows, columns, rows, rows, false, 0));
  }
  for (uint16_t row = 0; !kIs3510 && row < rows; ++row) {
    LoadData(l0a[row * columns * 512 / sizeof(T)], l1,
             LoadData2DParams(row, columns, rows, 0, 0, false, 0));
  }
}

// Each element size has a transposing load of its own on dav-2201. N is a multiple of 32 bytes.
template <typename T>
__aicore__ inline void load_right(T* b, Sizes sizes) {
  using namespace AscendC;
  constexpr uint16_t kSide = sizeof(T) == 1 ? 32 : 16;
  const uint16_t depth = AlignUp(sizes.k, kSide);
  const uint16_t tiles = sizes.n / 16;
  const LocalTensor<T> l0b = at<T>(TPosition::B2);
  const LocalTensor<T> l1 = stage(128 * 1024, b, sizes.k, sizes.n, depth);
  if constexpr (kIs3510) {
    LoadData(
        l0b, l1,
        LoadData2DParamsV2(0, 0, depth / 16, sizes.n * sizeof(T) / 32, depth / 16, tiles, true, 0));
  } else if constexpr (sizeof(T) == 4) {
    LoadData(l0b, l1,
             LoadData3DParamsV2<T>({}, 1, depth, sizes.n, sizes.n, depth, 0, 0, 1, 1, 1, 1, 1, 1,
                                   true, false, 0));
  } else {
    for (uint16_t step = 0; step < depth / kSide; ++step) {
      const LocalTensor<T> row = l0b[step * kSide * sizes.n];
      if constexpr (sizeof(T) == 2) {
        LoadData(row, l1, LoadData2DParams(step, tiles, depth / 16, 0, 0, true, 0));
      } else {
        LoadDataWithTranspose(row, l1,
                              LoadData2dTransposeParams(step, tiles / 2, depth / 32, 1, 0));
      }
    }
  }
}

template <typename T>
using SumOf = std::conditional_t<std::is_integral_v<T>, int32_t, float>;

// Leaves the product at the start of L0C.
template <typename T>
__aicore__ inline AscendC::LocalTensor<SumOf<T>> multiply(Sizes sizes, uint8_t unit_flag = 0,
                                                          bool from_zero = true) {
  using namespace AscendC;
  const auto c = at<SumOf<T>>(TPosition::CO1);
  drain();
  Mmad(c, at<T>(TPosition::A2), at<T>(TPosition::B2),
       MmadParams(sizes.m, sizes.n, sizes.k, unit_flag, false, from_zero));
  if (unit_flag == 0) {
    drain();
  }
  return c;
}

constexpr AscendC::FixpipeParamsV220 row_major(Sizes sizes) {
  return {sizes.n, sizes.m, static_cast<uint16_t>(AscendC::AlignUp(sizes.m, 16)), sizes.n, false};
}

}  // namespace shmsim::test
