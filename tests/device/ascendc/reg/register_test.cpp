#include <numeric>
#include <utility>

#include "tests/device/ascendc/vector/reference.h"

namespace shmsim::test {
namespace {

IMAGE_TEST(Registers, masked_loop) {
  set(image.at<float>(kOut), 150, [&](int i) { return a[i] * b[i]; });
  set(image.at<float>(kOut), 150, [&](int i) { return image.at<float>(kOut)[i] + 1; });
}

IMAGE_TEST(Registers, lanes_and_masks) {
  set(kept<float>(image, 0), 64, [&](int i) { return i % 3 == 0 ? a[i] - b[i] : 0; });
  set(kept<float>(image, 1), 64, [&](int i) { return i % 3 == 0 ? std::max(a[i], b[i]) : a[i]; });
  set(kept<float>(image, 2), 64,
      [&](int i) { return (a[i] < b[i]) != (i % 3 == 0) ? a[i] : b[i]; });
  set(kept<float>(image, 3), 64, [&](int) { return a[0]; });
  set(kept<float>(image, 4), 64, [&](int i) { return i == 0 ? tree_sum(a, 64, 64) : 0; });
  set(kept<float>(image, 5), 64,
      [&](int i) { return i < 8 ? *std::max_element(a + 8 * i, a + 8 * i + 8) : 0; });
  set(kept<float>(image, 6), 64, [&](int i) { return i < 22 ? a[3 * i] : 0; });
  set(kept<float>(image, 7), 128, [&](int i) { return (i % 2 == 0 ? a : b)[i / 2]; });
  const std::uint8_t* bytes = image.at<std::uint8_t>(kBits);
  set(kept<std::uint16_t>(image, 9), 128, [&](int i) {
    return 1 + std::count_if(bytes, bytes + 256, [&](int byte) { return byte <= 128 + i; });
  });
}

IMAGE_TEST(Registers, casts_and_distributions) {
  set(kept<float>(image, 0), 64, [&](int i) { return ha[2 * i + 1]; });
  set(kept<half>(image, 1), 128, [&](int i) { return i % 2 == 1 ? a[i / 2] : 0; });
  set(kept<half>(image, 2), 128, [&](int i) { return i % 2 == 0 ? ha[i / 2] : half{0}; });
  set(kept<float>(image, 3), 64, [&](int) { return a[5]; });
  set(kept<float>(image, 4), 64, [&](int i) { return a[i / 8]; });
  set(kept<float>(image, 5), 64, [&](int i) { return a[i / 8 * 24 + i % 8]; });
  set(image.at<float>(kOut + 1), 128, [&](int i) { return a[i ^ 1]; });
  set(image.at<half>(kOut + 2), 32, [&](int i) { return ha[2 * i]; });
  for (int i = 0; i < 64; ++i) {
    image.at<float>(kOut + 3)[i * 37 % 512] = a[i * 37 % 512];
  }
}

IMAGE_TEST(Registers, fused_and_wide) {
  set(kept<float>(image, 0), 64, [&](int i) { return std::fma(a[i], b[i], a[i]); });
  set(kept<float>(image, 1), 64,
      [&](int i) { return std::fma(kept<float>(image, 0)[i], a[i], b[i]); });
  set(kept<float>(image, 2), 64, [&](int i) { return std::fdim(0.0F, a[i]); });
  set(kept<float>(image, 3), 64, [&](int i) { return std::ceil(a[i]); });
  set(kept<float>(image, 4), 64, [&](int i) { return std::log2(std::fabs(a[i] - b[i])); });
  const auto x = [&](int i) -> std::uint64_t { return image.at<std::uint32_t>(kBits)[i]; };
  const auto y = [&](int i) -> std::uint64_t { return image.at<std::uint32_t>(kInts)[i]; };
  set(kept<std::uint32_t>(image, 5), 64, [&](int i) { return x(i) * y(i); });
  set(kept<std::uint32_t>(image, 6), 64, [&](int i) { return x(i) * y(i) >> 32; });
  set(kept<std::uint32_t>(image, 7), 64, [&](int i) { return x(i) + y(i); });
  set(kept<std::uint32_t>(image, 8), 64, [&](int i) { return 2 * x(i) + ((x(i) + y(i)) >> 32); });
}

IMAGE_TEST(Registers, across_lanes) {
  const std::uint32_t* words = image.at<std::uint32_t>(kBits);
  set(kept<int>(image, 0), 64, [](int i) { return i - 5; });
  set(kept<int>(image, 1), 64, [](int i) { return (i + 2) / 3; });
  set(kept<std::uint16_t>(image, 2), 128, [&](int i) { return i < 64 ? 0 : words[i - 64]; });
  set(kept<int>(image, 3), 64, [&](int i) { return image.at<std::int16_t>(kBits)[64 + i]; });
  set(kept<float>(image, 4), 64, [&](int i) { return i < 32 ? a[2 * i] + a[2 * i + 1] : 0; });
  set(kept<float>(image, 5), 64, [&](int i) { return a[words[i] % 64]; });
  set(kept<float>(image, 6), 128,
      [&](int i) { return (i % 64 < 32 ? a : b)[i % 32 * 2 + i / 64]; });
}

// A mask has a bit for each byte of a register. Bits 0, 256 and 512 of the input start x, y and z.
IMAGE_TEST(Registers, making_masks) {
  std::uint8_t* into = image.at<std::uint8_t>(kOut);
  const auto note = [&](auto bit_at) { set_bits(std::exchange(into, into + 32), 256, bit_at); };
  const auto x = [&](int i) { return image.bit(i); };
  const auto y = [&](int i) { return image.bit(256 + i); };
  const auto z = [&](int i) { return image.bit(512 + i); };
  for (const auto& lanes : {std::pair(128, 1), {3, 1}, {64, 1}, {128, 4}, {32, 1}, {0, 1}}) {
    note([&](int i) { return i / 2 < lanes.first && i % (2 * lanes.second) == 0; });
  }
  note([&](int i) { return z(i) && x(i) && y(i); });
  note([&](int i) { return z(i) && (x(i) || y(i)); });
  note([&](int i) { return z(i) && !x(i); });
  note([&](int i) { return z(i) && x(i); });
  note([&](int i) { return z(i) ? x(i) : y(i); });
  note([&](int i) { return i < 128 && x(2 * i); });
  note([&](int i) { return i >= 128 && x(2 * i - 256); });
  note([&](int i) { return i % 2 == 0 && x(i / 2); });
  note([&](int i) { return i % 2 == 0 && x(128 + i / 2); });
  for (const int first : {0, 128}) {
    note([&](int i) { return image.bit(i / 2 % 2 * 256 + first + i / 4 * 2 + i % 2); });
  }
  for (const int first : {0, 4}) {
    note([&](int i) { return image.bit(first + i / 4 * 8 + i % 4); });
  }
  note([&](int i) { return image.bit(3 * 128 + i / 2); });
  note([&](int i) { return image.bit(5 * 64 + i / 4); });
  note([&](int i) { return image.bit(i / 2); });
  note([&](int i) { return image.bit(2 * i); });
  note([](int i) { return i / 2 == 1 || i / 2 == 2 || i / 2 == 64; });
  note([](int i) { return i / 4 == 1 || i / 4 == 2; });
  set_bits(image.at<std::uint8_t>(kOut + 1), 128, [&](int i) { return x(2 * i); });
}

IMAGE_TEST(Registers, floats_with_scalars) {
  const auto floats = [&](int index, auto value_at) {
    set(kept<float>(image, index), 64, value_at);
  };
  const auto exp_of = [](float power) {
    return std::fpclassify(std::exp(power)) == FP_SUBNORMAL ? 0 : std::exp(power);
  };
  floats(0, [&](int i) { return std::fabs(a[i]); });
  floats(1, [&](int i) { return std::sqrt(std::fabs(a[i])); });
  floats(2, [&](int i) { return std::log(std::fabs(a[i])); });
  floats(3, [&](int i) { return std::log10(std::fabs(a[i])); });
  floats(4, [&](int i) { return std::exp(a[i]); });
  floats(5, [&](int i) { return a[i] / b[i]; });
  floats(6, [&](int i) { return std::min(a[i], b[i]); });
  floats(7, [&](int i) { return a[i] * 3; });
  floats(8, [&](int i) { return std::max(a[i], 3.0F); });
  floats(9, [&](int i) { return std::min(a[i], 3.0F); });
  floats(10, [&](int i) { return a[i] < 0 ? a[i] / 4 : a[i]; });
  floats(11, [&](int i) { return a[i] < 0 ? a[i] * b[i] : a[i]; });
  floats(12, [&](int i) { return std::fma(a[i], 3.0F, b[i]); });
  floats(13, [&](int i) { return i % 3 == 0 ? a[i] : b[i]; });
  floats(14, [&](int i) {
    return exp_of(static_cast<float>(ha[2 * i + 1]) - static_cast<float>(hb[2 * i + 1]));
  });
  // A nudge away from zero settles the ties.
  set(kept<half>(image, 15), 128, [&](int i) { return i % 2 == 0 ? a[i / 2] * (4 + 0x1p-30) : 0; });
  floats(16, [&](int i) { return a[i] >= 10 ? 7 : 0; });
  floats(17, [&](int i) { return i == 0 ? *std::max_element(a, a + 64) : 0; });
  kept<std::uint32_t>(image, 17)[1] = std::max_element(a, a + 64) - a;
  floats(18, [&](int i) { return i < 8 ? *std::min_element(a + 8 * i, a + 8 * i + 8) : 0; });
  floats(19, [](int i) { return 65 - i; });
}

IMAGE_TEST(Registers, integers_in_registers) {
  const std::uint32_t* x = image.at<std::uint32_t>(kBits);
  const std::uint32_t* y = image.at<std::uint32_t>(kInts);
  const std::int16_t* shorts = image.at<std::int16_t>(kBits);
  const std::uint8_t* bytes = image.at<std::uint8_t>(kBits);
  const auto words = [&](int index, auto value_at) {
    set(kept<std::uint32_t>(image, index), 64, value_at);
  };
  words(0, [&](int i) { return x[i] & y[i]; });
  words(1, [&](int i) { return x[i] | y[i]; });
  words(2, [&](int i) { return x[i] ^ y[i]; });
  words(3, [&](int i) { return ~x[i]; });
  words(4, [&](int i) { return x[i] << 5; });
  words(5, [&](int i) { return std::uint64_t{x[i]} << i; });
  words(6, [&](int i) { return std::int64_t{image.at<int>(kBits)[i]} >> i; });
  words(7, [&](int i) { return x[i] - y[i]; });
  words(8, [&](int i) { return x[i] < y[i] ? -1 : 0; });
  words(9, [&](int i) { return i == 0 ? std::accumulate(shorts, shorts + 128, 0) : 0; });
  set(kept<std::int64_t>(image, 10), 32, [&](int i) {
    return std::abs(image.at<std::int64_t>(kInts)[i] - image.at<std::int64_t>(kOffsets)[i]);
  });
  set(kept<std::uint16_t>(image, 11), 128,
      [&](int i) { return std::count(bytes, bytes + 256, i); });
}

TEST(Registers, DoNotStartAsZeros) {
  Image image = run_kernel("registers_never_set");
  EXPECT_EQ(std::count(image.at<int>(kOut), image.at<int>(kOut) + 64, 0), 0);
  EXPECT_EQ(std::count(image.at<int>(kOut + 1), image.at<int>(kOut + 1) + 8, 0), 0);
}

}  // namespace
}  // namespace shmsim::test
