#include "device/ascendc/cube/multiply.h"

#include <cstring>

#include "device/workers/forecast.h"

// Only here do the widest vectors pay for their build time.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | SHMSIM_HWY_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/ascendc/cube/multiply.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shmsim::ascendc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kSquareSide>;
constexpr std::size_t kLanes = hn::MaxLanes(Tag());

constexpr std::size_t kVectors = kLanes == kSquareSide ? 1 : 2;

// A block of sums stays in registers: enough to hide the latency of a multiply-add, and few enough
// to fit.
template <std::size_t kRows>
HWY_INLINE void multiply_block(float* c, const float* a, const float* b, std::uint32_t depth) {
  const Tag tag;
  hn::Vec<Tag> sums[kRows * kVectors];
  const auto place_of = [c](std::size_t sum) {
    return c + sum / kVectors * kSquareSide + sum % kVectors * kLanes;
  };
#pragma GCC unroll 16
  for (std::size_t sum = 0; sum < std::size(sums); ++sum) {
    sums[sum] = hn::LoadU(tag, place_of(sum));
    // The cores take turns, so C has left the host's caches since the last step.
    if (sum % kVectors == 0) {
      __builtin_prefetch(place_of(sum) + kSquareFloats);
    }
  }
  const auto add_step = [&](std::size_t step) HWY_ATTR __attribute__((always_inline)) {
#pragma GCC unroll 16
    for (std::size_t sum = 0; sum < std::size(sums); ++sum) {
      sums[sum] =
          hn::MulAdd(hn::Set(tag, a[sum / kVectors * kSquareSide + step]),
                     hn::LoadU(tag, b + step * kSquareSide + sum % kVectors * kLanes), sums[sum]);
    }
  };
  for (; depth >= kSquareSide; depth -= kSquareSide, a += kSquareFloats, b += kSquareFloats) {
#pragma GCC unroll 16
    for (std::size_t step = 0; step < kSquareSide; ++step) {
      add_step(step);
    }
  }
#pragma GCC unroll 1
  for (std::size_t step = 0; step < depth; ++step) {
    add_step(step);
  }
#pragma GCC unroll 16
  for (std::size_t sum = 0; sum < std::size(sums); ++sum) {
    hn::StoreU(sums[sum], tag, place_of(sum));
  }
}

void multiply_blocks(float* c, const float* a, std::size_t a_stride, const float* b,
                     std::uint32_t squares, std::uint32_t depth) {
  Forecast& forecast = Forecast::of_this_thread();
  for (; squares != 0; --squares, c += kSquareFloats, a += a_stride) {
    if constexpr (kVectors == 1) {
      forecast.warm(4);
      multiply_block<kSquareSide>(c, a, b, depth);
    } else if constexpr (kVectors * kLanes == kSquareSide) {
      for (std::size_t at = 0; at < kSquareFloats; at += 4 * kSquareSide) {
        forecast.warm(1);
        multiply_block<4>(c + at, a + at, b, depth);
      }
    } else {
      for (std::size_t column = 0; column < kSquareSide; column += kVectors * kLanes) {
        forecast.warm(2);
        multiply_block<6>(c + column, a, b + column, depth);
        for (const std::size_t at : {6 * kSquareSide, 11 * kSquareSide}) {
          multiply_block<5>(c + at + column, a + at, b + column, depth);
        }
      }
    }
  }
}

// Row by row, as the rows of a wide matrix push each other out of the host's caches.
template <typename Narrow>
HWY_INLINE void promote_rows(float* into, std::size_t stride, NarrowSquares squares) {
  const hn::Rebind<Narrow, Tag> narrow;
#pragma GCC unroll 4
  for (std::int64_t row = 0; row < kSquareSide; ++row, into += kSquareSide) {
    const auto* from =
        reinterpret_cast<const Narrow*>(squares.first_row + row * squares.row_stride);
#pragma GCC unroll 1
    for (std::size_t square = 0; square < squares.count; ++square, from += kSquareSide) {
      for (std::size_t at = 0; at < kSquareSide; at += kLanes) {
        hn::StoreU(hn::PromoteTo(Tag(), hn::LoadU(narrow, from + at)), Tag(),
                   into + square * stride + at);
      }
    }
  }
}

void widen_rows(float* into, std::size_t stride, const NarrowSquares& squares) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  squares.type == ElementType::float16 ? promote_rows<hwy::float16_t>(into, stride, squares)
                                       : promote_rows<hwy::bfloat16_t>(into, stride, squares);
#else
  // Where the CPU has no such instruction, Highway turns infinities into numbers.
  std::uint16_t rows[kSquareSide][kSquareSide];
  for (std::size_t square = 0; square < squares.count; ++square) {
    for (std::int64_t row = 0; row < kSquareSide; ++row) {
      std::memcpy(rows[row], squares.first_row + row * squares.row_stride + square * sizeof *rows,
                  sizeof *rows);
    }
    convert({ElementType::float32, squares.type}, into + square * stride, rows, kSquareFloats);
  }
#endif
}

}  // namespace shmsim::ascendc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "device/ascendc/numbers/host_target.h"

namespace shmsim::ascendc {

void multiply_panel(float* c, const float* a, std::size_t a_stride, const float* b,
                    std::uint32_t squares, std::uint32_t depth) {
  SHMSIM_FOR_THIS_HOST(multiply_blocks)(c, a, a_stride, b, squares, depth);
}

void widen_squares(float* into, std::size_t stride, const NarrowSquares& squares) {
  SHMSIM_FOR_THIS_HOST(widen_rows)(into, stride, squares);
}

}  // namespace shmsim::ascendc
#endif
