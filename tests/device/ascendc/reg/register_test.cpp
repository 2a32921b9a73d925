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

}  // namespace
}  // namespace shmsim::test
