#include "device/ascendc/cube/multiply.h"

#include <algorithm>

#include "device/ascendc/numbers/convert.h"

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
    __builtin_prefetch(place_of(sum) + kSquareFloats);
  }
  for (std::uint32_t first = 0; first < depth; first += kSquareSide, a += kSquareFloats) {
    const std::size_t steps = std::min(kSquareSide, depth - first);
    for (std::size_t step = 0; step < steps; ++step, b += kSquareSide) {
#pragma GCC unroll 16
      for (std::size_t sum = 0; sum < std::size(sums); ++sum) {
        sums[sum] = hn::MulAdd(hn::Set(tag, a[sum / kVectors * kSquareSide + step]),
                               hn::LoadU(tag, b + sum % kVectors * kLanes), sums[sum]);
      }
    }
  }
#pragma GCC unroll 16
  for (std::size_t sum = 0; sum < std::size(sums); ++sum) {
    hn::StoreU(sums[sum], tag, place_of(sum));
  }
}

void multiply_blocks(float* c, const float* a, std::size_t a_stride, const float* b,
                     std::uint32_t squares, std::uint32_t depth) {
  for (; squares != 0; --squares, c += kSquareFloats, a += a_stride) {
    if constexpr (kVectors == 1) {
      multiply_block<kSquareSide>(c, a, b, depth);
    } else {
      for (std::size_t column = 0; column < kSquareSide; column += kVectors * kLanes) {
        multiply_block<6>(c + column, a, b + column, depth);
        for (const std::size_t at : {6 * kSquareSide, 11 * kSquareSide}) {
          multiply_block<5>(c + at + column, a + at, b + column, depth);
        }
      }
    }
  }
}

void widen_square(float* into, const std::byte* halves) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  const hn::Rebind<hwy::float16_t, Tag> narrow;
  for (std::size_t at = 0; at < kSquareFloats; at += kLanes) {
    const auto* from = reinterpret_cast<const hwy::float16_t*>(halves) + at;
    hn::StoreU(hn::PromoteTo(Tag(), hn::LoadU(narrow, from)), Tag(), into + at);
  }
#else
  // Where the CPU has no such instruction, Highway turns infinities into numbers.
  convert({ElementType::float32, ElementType::float16}, into, halves, kSquareFloats);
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

void widen_square_of_halves(float* into, const std::byte* halves) {
  SHMSIM_FOR_THIS_HOST(widen_square)(into, halves);
}

}  // namespace shmsim::ascendc
#endif
