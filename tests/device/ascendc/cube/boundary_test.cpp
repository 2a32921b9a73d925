// Mmad and Fixpipe at the boundary values, in the INF/NaN mode and saturating.
#include <bit>

#include "tests/device/ascendc/cube/product.h"
#include "tests/device/ascendc/special_values.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

// a * b + addend, as the vendor's table has them.
constexpr struct {
  float a, b, addend, result;
} kProductRows[16] = {
    {kInf, 2, 0, kInf},
    {kInf, -2, 0, -kInf},
    {-kInf, kInf, 0, -kInf},
    {-kInf, -kInf, 0, kInf},
    {kInf, 0, 0, kNan},
    {0, -kInf, 0, kNan},
    {-2, kInf, 0, -kInf},
    {kNan, 1, 0, kNan},
    {1, -kNan, 0, kNan},
    {0x1p100F, 0x1p100F, 0, kInf},
    {0x1p100F, -0x1p100F, 0, -kInf},
    {kInf, 1, -kInf, kNan},
    {-kInf, 1, 3, -kInf},
    {1, 1, kNan, kNan},
    {1024, 128, 0, 0x1p17F},
    {-3, 2, 1, -5},
};
constexpr Sizes kTile16 = {16, 16, 16};

struct FloatModes {
  bool mmad_saturates = false;
  bool fixpipe_saturates = false;
  bool relu = false;
  bool fp8_keeps_nan = false;
};

template <typename Out>
__global__ __cube__ void multiply_rows(float* a, float* b, Out* c, QuantMode_t quantization,
                                       FloatModes modes) {
  load_left(a, kTile16);
  load_right(b, kTile16);
  if (modes.mmad_saturates) {
    SetCtrlSpr<48, 48>(0);
  }
  const LocalTensor<float> sums = multiply<float>(kTile16);
  if (modes.fixpipe_saturates) {
    SetCtrlSpr<48, 48>(0);
  }
#if SHMSIM_ARCH == 3510
  SetCtrlSpr<50, 50>(modes.fp8_keeps_nan);
#endif
  FixpipeParamsV220 params = row_major(kTile16);
  params.quantPre = quantization;
  params.deqScalar = GetScalarBitcodeValue(1.0F) | uint64_t{1} << 46;
  params.reluEn = modes.relu;
  Fixpipe(global(c), sums, params);
}

// Each row of the table is one element of the product's diagonal.
template <typename Out, typename Expected>
void expect_product_table(QuantMode_t quantization, FloatModes modes, Expected expected) {
  std::vector<float> a(256), b(256);
  for (int row = 0; row < 16; ++row) {
    a[16 * row] = kProductRows[row].a;
    b[row] = kProductRows[row].b;
    a[16 * row + 1] = kProductRows[row].addend;
    b[16 + row] = 1;
  }
  DeviceArray left(a), right(b);
  DeviceArray<Out> c(256);
  multiply_rows<<<1, 0, nullptr>>>(left.data(), right.data(), c.data(), quantization, modes);
  const std::vector<double> found = as_doubles(c.read());
  for (int row = 0; row < 16; ++row) {
    EXPECT_PRED2(is_same_number, found[17 * row], expected(kProductRows[row].result))
        << "row " << row << " in mode " << quantization;
  }
}

auto up_to(float limit) {
  return [limit](float value) { return limited(value, limit); };
}

TEST(Boundaries, MmadFollowsTheMode) {
  expect_product_table<float>(NoQuant, {}, up_to(kInf));
  expect_product_table<float>(NoQuant, {.mmad_saturates = true}, up_to(kLargestFloat));
}

TEST(Boundaries, FixpipeKeepsInfinityAndNanByDefault) {
  expect_product_table<half>(F322F16, {}, [](float value) { return value > 65504 ? kInf : value; });
  expect_product_table<bfloat16_t>(F322BF16, {}, up_to(kInf));
  expect_product_table<float>(NoQuant, {.relu = true},
                              [](float value) { return value < 0 ? 0 : value; });
}

TEST(Boundaries, FixpipeSaturatesWhenAskedAndIntegersAlways) {
  expect_product_table<half>(F322F16, {.fixpipe_saturates = true}, up_to(65504));
  expect_product_table<bfloat16_t>(F322BF16, {.fixpipe_saturates = true}, up_to(kLargestBfloat16));
  expect_product_table<int8_t>(QF322B8_PRE, {},
                               [](float value) { return std::min(limited(value, 128), 127.0F); });
}

#if SHMSIM_ARCH == 3510

TEST(Boundaries, FixpipeScalesIntoEveryFloat) {
  expect_product_table<float>(QF322F32_PRE, {}, up_to(kInf));
  expect_product_table<float>(QF322F32_PRE, {.fixpipe_saturates = true}, up_to(kLargestFloat));
  expect_product_table<fp8_e4m3fn_t>(
      QF322FP8_PRE, {}, [](float value) { return std::abs(value) > 448 ? kNan : value; });
  expect_product_table<fp8_e4m3fn_t>(QF322FP8_PRE, {.fixpipe_saturates = true}, up_to(448));
  expect_product_table<fp8_e4m3fn_t>(
      QF322FP8_PRE, {.fixpipe_saturates = true, .fp8_keeps_nan = true},
      [](float value) { return std::isnan(value) ? kNan : limited(value, 448); });
}

#endif

}  // namespace
}  // namespace shmsim::test
