// Atomic copies at the boundary values, in the INF/NaN mode and saturating.
#include <cmath>

#include "tests/device/ascendc/cube/product.h"
#include "tests/device/ascendc/special_values.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

// The vendor's table for half. Either operand may be the one that arrives.
constexpr float kTop = 65504;
constexpr struct {
  float first, second, sum, max, min;
} kAtomicRows[] = {
    {-kTop, -kTop, -kInf, -kTop, -kTop},
    {-kTop, -kInf, -kInf, -kTop, -kInf},
    {-kTop, kTop, 0, kTop, -kTop},
    {-kTop, 0, -kTop, 0, -kTop},
    {-kTop, -0.0F, -kTop, -0.0F, -kTop},
    {-kTop, kNan, kNan, kNan, kNan},
    {-kTop, kInf, kInf, kInf, -kTop},
    {kTop, kTop, kInf, kTop, kTop},
    {kTop, kInf, kInf, kInf, kTop},
    {kTop, 0, kTop, kTop, 0},
    {kTop, -0.0F, kTop, kTop, -0.0F},
    {kTop, kNan, kNan, kNan, kNan},
    {kTop, -kInf, -kInf, kTop, -kInf},
    {0, 0, 0, 0, 0},
    {0, -0.0F, 0, 0, -0.0F},
    {0, kNan, kNan, kNan, kNan},
    {0, kInf, kInf, kInf, 0},
    {0, -kInf, -kInf, 0, -kInf},
    {-0.0F, -0.0F, -0.0F, -0.0F, -0.0F},
    {-0.0F, kNan, kNan, kNan, kNan},
    {-0.0F, kInf, kInf, kInf, -0.0F},
    {-0.0F, -kInf, -kInf, -0.0F, -kInf},
    {kNan, kNan, kNan, kNan, kNan},
    {kNan, kInf, kNan, kNan, kNan},
    {kNan, -kInf, kNan, kNan, kNan},
    {kInf, kInf, kInf, kInf, kInf},
    {kInf, -kInf, kNan, kInf, -kInf},
    {-kInf, -kInf, -kInf, -kInf, -kInf},
};
constexpr uint32_t kLine = 64;

// `lines` holds what is there three times, and then what arrives.
template <typename T>
__global__ __vector__ void fold_lines(T* lines, bool saturating) {
  const LocalTensor<T> arriving = at<T>(TPosition::VECIN);
  if (saturating) {
    SetCtrlSpr<48, 48>(0);
  }
  DataCopy(arriving, global(lines)[3 * kLine], kLine);
  drain();
  SetAtomicAdd<T>();
  DataCopy(global(lines), arriving, kLine);
  SetAtomicMax<T>();
  DataCopy(global(lines)[kLine], arriving, kLine);
  SetAtomicMin<T>();
  DataCopy(global(lines)[2 * kLine], arriving, kLine);
  DisableDmaAtomic();
}

// `top` is the type's largest value, and `limit` what infinity becomes.
template <typename T>
void expect_atomic_table(float top, bool saturating, float limit) {
  const auto own = [&](float value) {
    return std::abs(value) == kTop ? std::copysign(top, value) : value;
  };
  std::vector<T> lines(4 * kLine);
  for (std::size_t at = 0; at < 2 * std::size(kAtomicRows); ++at) {
    const auto& row = kAtomicRows[at / 2];
    lines[at] = lines[kLine + at] = lines[2 * kLine + at] =
        static_cast<T>(own(at % 2 == 0 ? row.first : row.second));
    lines[3 * kLine + at] = static_cast<T>(own(at % 2 == 0 ? row.second : row.first));
  }
  DeviceArray device(lines);
  fold_lines<<<1, 0, nullptr>>>(device.data(), saturating);
  const std::vector<double> found = as_doubles(device.read());
  for (std::size_t at = 0; at < 2 * std::size(kAtomicRows); ++at) {
    const auto& row = kAtomicRows[at / 2];
    SCOPED_TRACE(testing::Message() << row.first << " and " << row.second << " up to " << limit);
    EXPECT_PRED2(is_same_number, found[at], limited(own(row.sum), limit));
    EXPECT_PRED2(is_same_number, found[kLine + at], limited(own(row.max), limit));
    EXPECT_PRED2(is_same_number, found[2 * kLine + at], limited(own(row.min), limit));
  }
}

TEST(AtomicCopy, KeepsInfinityAndNanByDefault) {
  expect_atomic_table<half>(kTop, false, kInf);
  expect_atomic_table<bfloat16_t>(kLargestBfloat16, false, kInf);
  expect_atomic_table<float>(kLargestFloat, false, kInf);
}

TEST(AtomicCopy, SaturatesOnlyNarrowFloats) {
  expect_atomic_table<half>(kTop, true, kTop);
  expect_atomic_table<bfloat16_t>(kLargestBfloat16, true, kLargestBfloat16);
  expect_atomic_table<float>(kLargestFloat, true, kInf);
}

}  // namespace
}  // namespace shmsim::test
