// The transposition of a fractal of 16-bit elements, which most products need twice for all of B.
#include <cstring>

#include "device/ascendc/cube/fractal.h"

namespace shmsim::ascendc {
namespace {

constexpr std::size_t kEight = kFractalRows / 2;

using Shorts = std::uint16_t __attribute__((vector_size(16)));

Shorts half_row(const std::byte* fractal, std::size_t row, std::size_t half) {
  Shorts shorts;
  std::memcpy(&shorts, fractal + row * kBlockBytes + half * sizeof shorts, sizeof shorts);
  return shorts;
}

// Interleaving the first four rows with the last four, three times over, transposes eight.
template <typename Row, typename Interleave>
__attribute__((always_inline)) inline void store_transposed(std::byte* to, Row (&rows)[kEight],
                                                            Interleave interleave) {
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    Row mixed[kEight];
#pragma GCC unroll 4
    for (std::size_t row = 0; row < kEight / 2; ++row) {
      interleave(&mixed[2 * row], rows[row], rows[row + kEight / 2]);
    }
    std::memcpy(rows, mixed, sizeof rows);
  }
#pragma GCC unroll 8
  for (std::size_t row = 0; row < kEight; ++row) {
    std::memcpy(to + row * kBlockBytes, &rows[row], sizeof(Row));
  }
}

void transpose_in_quarters(std::byte* to, const std::byte* from) {
  for (const std::size_t down : {0, 1}) {
    for (const std::size_t across : {0, 1}) {
      Shorts rows[kEight];
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kEight; ++row) {
        rows[row] = half_row(from, down * kEight + row, across);
      }
      store_transposed(to + across * kFractalBytes / 2 + down * sizeof(Shorts), rows,
                       [](Shorts* pair, Shorts a, Shorts b) {
                         pair[0] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
                         pair[1] = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
                       });
    }
  }
}

#ifdef __x86_64__
// Each vector holds two quarters, one above the other, and its halves do not mix.
__attribute__((target("avx2"), flatten)) void transpose_in_halves(std::byte* to,
                                                                  const std::byte* from) {
  using Row = std::uint16_t __attribute__((vector_size(32)));
  for (const std::size_t across : {0, 1}) {
    Row rows[kEight];
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kEight; ++row) {
      rows[row] =
          __builtin_shufflevector(half_row(from, row, across), half_row(from, row + kEight, across),
                                  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    }
    store_transposed(to + across * kFractalBytes / 2, rows,
                     [](Row* pair, const Row& a, const Row& b) {
                       pair[0] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 8, 24, 9,
                                                         25, 10, 26, 11, 27);
                       pair[1] = __builtin_shufflevector(a, b, 4, 20, 5, 21, 6, 22, 7, 23, 12, 28,
                                                         13, 29, 14, 30, 15, 31);
                     });
  }
}
#endif

}  // namespace

void transpose_fractal_of_shorts(std::byte* to, const std::byte* from) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) {
    return transpose_in_halves(to, from);
  }
#endif
  transpose_in_quarters(to, from);
}

}  // namespace shmsim::ascendc
