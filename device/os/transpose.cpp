#include "device/os/transpose.h"

#include <cstring>

namespace shmsim {
namespace {

constexpr std::int64_t kEight = 8;
constexpr std::int64_t kShortRowBytes = 32;

using Shorts = std::uint16_t __attribute__((vector_size(16)));

Shorts half_row(const std::byte* row, std::size_t half) {
  Shorts shorts;
  std::memcpy(&shorts, row + half * sizeof shorts, sizeof shorts);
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
    for (std::int64_t row = 0; row < kEight / 2; ++row) {
      interleave(&mixed[2 * row], rows[row], rows[row + kEight / 2]);
    }
    std::memcpy(rows, mixed, sizeof rows);
  }
#pragma GCC unroll 8
  for (std::int64_t row = 0; row < kEight; ++row) {
    std::memcpy(to + row * kShortRowBytes, &rows[row], sizeof(Row));
  }
}

void transpose_in_quarters(std::byte* to, const std::byte* from, std::int64_t row_stride) {
  for (const std::int64_t down : {0, 1}) {
    for (const std::size_t across : {0, 1}) {
      Shorts rows[kEight];
#pragma GCC unroll 8
      for (std::int64_t row = 0; row < kEight; ++row) {
        rows[row] = half_row(from + (down * kEight + row) * row_stride, across);
      }
      store_transposed(to + across * kEight * kShortRowBytes + down * sizeof(Shorts), rows,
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
                                                                  const std::byte* from,
                                                                  std::int64_t row_stride) {
  using Row = std::uint16_t __attribute__((vector_size(32)));
  for (const std::size_t across : {0, 1}) {
    Row rows[kEight];
#pragma GCC unroll 8
    for (std::int64_t row = 0; row < kEight; ++row) {
      rows[row] = __builtin_shufflevector(half_row(from + row * row_stride, across),
                                          half_row(from + (row + kEight) * row_stride, across), 0,
                                          1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    }
    store_transposed(to + across * kEight * kShortRowBytes, rows,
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

void transpose_square_of_shorts(std::byte* to, const std::byte* from, std::int64_t row_stride) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) {
    return transpose_in_halves(to, from, row_stride);
  }
#endif
  transpose_in_quarters(to, from, row_stride);
}

}  // namespace shmsim
