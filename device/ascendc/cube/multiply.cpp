#include "device/ascendc/cube/multiply.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/ascendc/cube/multiply.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shmsim::ascendc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kColumns = 16;
using Tag = hn::CappedTag<float, kColumns / 2>;
using Vector = hn::Vec<Tag>;

HWY_INLINE void accumulate(float factor, Vector first, Vector second, Vector& left, Vector& right) {
  const Vector all = hn::Set(Tag(), factor);
  left = hn::MulAdd(all, first, left);
  right = hn::MulAdd(all, second, right);
}

// Four rows by two vectors: eight sums in flight hide the latency of a multiply-add.
HWY_INLINE void multiply_block(float* c, const float* a, std::size_t a_stride, const float* b,
                               std::uint32_t depth) {
  const Tag tag;
  const std::size_t lanes = hn::Lanes(tag);
  Vector left0 = hn::LoadU(tag, c), right0 = hn::LoadU(tag, c + lanes);
  Vector left1 = hn::LoadU(tag, c + kColumns), right1 = hn::LoadU(tag, c + kColumns + lanes);
  Vector left2 = hn::LoadU(tag, c + 2 * kColumns),
         right2 = hn::LoadU(tag, c + 2 * kColumns + lanes);
  Vector left3 = hn::LoadU(tag, c + 3 * kColumns),
         right3 = hn::LoadU(tag, c + 3 * kColumns + lanes);
  for (std::size_t step = 0; step < depth; ++step, b += kColumns) {
    const Vector first = hn::LoadU(tag, b);
    const Vector second = hn::LoadU(tag, b + lanes);
    accumulate(a[step], first, second, left0, right0);
    accumulate(a[a_stride + step], first, second, left1, right1);
    accumulate(a[2 * a_stride + step], first, second, left2, right2);
    accumulate(a[3 * a_stride + step], first, second, left3, right3);
  }
  const auto store = [&](std::size_t row, Vector left, Vector right) HWY_ATTR {
    hn::StoreU(left, tag, c + row * kColumns);
    hn::StoreU(right, tag, c + row * kColumns + lanes);
  };
  store(0, left0, right0);
  store(1, left1, right1);
  store(2, left2, right2);
  store(3, left3, right3);
}

void multiply_blocks(float* c, const float* a, std::size_t a_stride, const float* b,
                     std::uint32_t rows, std::uint32_t depth) {
  for (std::size_t row = 0; row < rows; row += kMultiplyRows) {
    for (std::size_t column = 0; column < kColumns; column += 2 * hn::Lanes(Tag())) {
      multiply_block(c + row * kColumns + column, a + row * a_stride, a_stride, b + column, depth);
    }
  }
}

}  // namespace shmsim::ascendc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "device/ascendc/numbers/host_target.h"

namespace shmsim::ascendc {

void multiply_panel(float* c, const float* a, std::size_t a_stride, const float* b,
                    std::uint32_t rows, std::uint32_t depth) {
  SHMSIM_FOR_THIS_HOST(multiply_blocks)(c, a, a_stride, b, rows, depth);
}

}  // namespace shmsim::ascendc
#endif
