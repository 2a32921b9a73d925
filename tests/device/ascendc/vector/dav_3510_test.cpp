#include <bit>
#include <numeric>

#include "tests/device/ascendc/vector/reference.h"

namespace shmsim::test {
namespace {

IMAGE_TEST(Tensors, broadcast_by_library) {
  set(image.at<half>(kOut), 5 * 7 * 13, [&](int i) { return ha[i / 91 * 13 + i % 13]; });
}

TEST(Tensors, APaddedBroadcastIsRefusedByName) {
  expect_finding("padded_broadcast", {"srcInnerPad", "[unsupported]"});
}

TEST(Tensors, AScatterMayNotNameAPlaceTwice) {
  expect_finding("equal_offsets", {"offset 0 of Scatter comes again", "[api-misuse]"});
}

IMAGE_TEST(Tensors, tensors_of_3510) {
  set(image.at<float>(kOut), 100, [&](int i) { return 2 - a[i]; });
  set(image.at<float>(kOut + 1), 100, [&](int i) { return b[3] / a[i]; });
  set(image.at<float>(kOut + 2), 208, [&](int i) { return (i % 2 == 0 ? a : b)[i / 2]; });
  for (int i = 0; i < 100; ++i) {
    image.at<float>(kOut + 3)[i * 37 % 512] = a[i];
    image.at<std::uint64_t>(kOut + 4)[i] =
        image.at<std::uint64_t>(kBits)[i] * image.at<std::uint64_t>(kInts)[i];
    // Three significant bits, which are also the upper byte of a half.
    const int scale = std::ilogb(a[i]) - 2;
    const float rounded = std::ldexp(std::rint(std::ldexp(a[i], -scale)), scale);
    image.at<std::uint8_t>(kOut + 5)[i] =
        std::bit_cast<std::uint16_t>(static_cast<half>(rounded)) >> 8;
    image.at<float>(kOut + 6)[i] = rounded;
  }
  const float quotients[] = {0x1p-125F, 16, 0x1p-129F, 0};
  set(image.at<float>(kOut + 7), 32, [&](int i) { return quotients[i / 8]; });
}

IMAGE_TEST(Tensors, more_tensors_of_3510) {
  float* out = image.at<float>(kOut);
  const std::uint32_t* bits = image.at<std::uint32_t>(kBits);
  const auto product = [&](int i) { return std::int64_t{image.at<int>(kBits)[i]} * ints[i]; };
  set(out, 70, [&](int i) { return -a[i]; });
  set(out + 72, 70, [&](int i) { return a[i] < 0 ? a[i] * b[i] : a[i]; });
  set(out + 144, 70, [&](int i) { return std::fabs(a[i] - b[i]); });
  set(out + 216, 70, [&](int i) { return std::trunc(a[i]); });
  set(out + 288, 70, [&](int i) { return a[2 * i]; });
  set(out + 360, 70, [&](int i) { return a[2 * i + 1]; });
  // A nudge away from zero settles the ties.
  set(image.at<half>(kOut + 1), 70, [&](int i) { return a[i] * (4 + 0x1p-30); });
  set(image.at<int>(kOut + 2), 70, product);
  set(image.at<int>(kOut + 3), 70, [&](int i) { return product(i) >> 32; });
  set(image.at<std::uint32_t>(kOut + 4), 70, [&](int i) { return bits[i] % 32; });
  set(image.at<std::uint32_t>(kOut + 5), 70, [&](int i) { return bits[i] >> bits[i] % 32; });
}

IMAGE_TEST(Tensors, yet_more_tensors_of_3510) {
  float* out = image.at<float>(kOut);
  int* whole = image.at<int>(kOut + 1);
  const int* bits = image.at<int>(kBits);
  const int* offsets = image.at<int>(kOffsets);
  set(out, 70, [&](int i) { return std::exp(a[i] - b[i]); });
  set(out + 72, 70, [&](int i) { return std::fabs(a[i] - b[i]); });
  set(out + 144, 70, [&](int i) { return a[i]; });
  set(out + 216, 70, [&](int) { return b[5]; });
  set(out + 288, 70, [&](int i) { return image.bit(i) ? 9 : a[i]; });
  set(out + 360, 80, [&](int i) { return (i % 40 < 20 ? a : b)[i % 20 * 2 + i / 40]; });
  set(whole, 70, [&](int i) { return bits[i] & ints[i]; });
  set(whole + 72, 70, [&](int i) { return bits[i] / offsets[8 + i]; });
  set(image.at<int>(kOut + 2), 35, [&](int i) { return bits[i] | 0x0FF00FF0; });
  set(image.at<int>(kOut + 3), 70,
      [&](int i) { return offsets[i] < 32 ? bits[i] << offsets[i] : 0; });
  set_bits(image.at<std::uint8_t>(kOut + 4), 128, [&](int i) { return 100 < ints[i]; });
  whole[144] = std::accumulate(ints, ints + 200, 0);
  whole[152] =
      std::accumulate(image.at<std::int16_t>(kBits), image.at<std::int16_t>(kBits) + 128, 0);
  set(image.at<float>(kOut + 5), 8,
      [&](int i) { return i == 0 ? *std::max_element(a, a + 8) : -INFINITY; });
  set(image.at<std::int8_t>(kOut + 6), 300,
      [&](int i) { return std::abs(image.at<std::int8_t>(kBits)[i]); });
  set(image.at<std::uint64_t>(kOut + 7), 70, [&](int i) {
    return std::min(image.at<std::uint64_t>(kBits)[i], image.at<std::uint64_t>(kInts)[i]);
  });
}

// The code of the nearest fp4 value toward zero.
int e2m1_inward(float value) {
  constexpr float kValues[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
  const auto below = std::ranges::upper_bound(kValues, std::fabs(value)) - kValues - 1;
  return static_cast<int>(below) | (value < 0 ? 8 : 0);
}

IMAGE_TEST(Tensors, quantization_by_groups) {
  const auto scaled = [&](auto value, int group) { return static_cast<float>(value) * b[group]; };
  set(b, 64, [&](int i) { return b[i] / 16; });
  set(image.at<std::int8_t>(kOut), 448,
      [&](int i) { return to_int8(scaled(a[i], i / 64) + b[64 + i / 64]); });
  set(image.at<std::int8_t>(kOut + 1), 480,
      [&](int i) { return to_int8(std::floor(scaled(a[i], i / 96 * 2 + i % 96 / 64) + 0.5F)); });
  set(image.at<std::int8_t>(kOut + 2), 2048,
      [&](int i) { return to_int8(scaled(ha[i], i / 1024 * 32 + i % 32)); });
  set(image.at<float>(kOut + 3), 512, [&](int i) { return scaled(ints[i], i / 64); });
  set(image.at<half>(kOut + 4), 512, [&](int i) { return scaled(ints[i], i / 32); });

  // Results of 4 bits take no offset.
  set(b, 8, [&](int i) { return b[i] / 16; });
  const auto code = [&](int i) { return e2m1_inward(scaled(ha[i], i / 32)); };
  set(image.at<std::uint8_t>(kOut + 5), 128,
      [&](int i) { return code(2 * i) | code(2 * i + 1) << 4; });

  // 1.0625 is a tie, which hifloat8_t rounds away from zero to 1.125.
  std::fill_n(image.at<float>(kOut + 6), 32, 1.0F);
  std::fill_n(image.at<std::uint8_t>(kOut + 7), 32, 0b0'0001'001);
}

}  // namespace
}  // namespace shmsim::test
