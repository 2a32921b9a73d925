#include <cstring>

#include "tests/device/ascendc/vector/reference.h"

namespace shmsim::test {
namespace {

IMAGE_TEST(Registers, load_distributions) {
  // Which unit of UB each unit of the register takes; -1 stands for zeros.
  const struct {
    std::size_t unit;
    int (*source)(int);
  } loads[] = {
      {1, [](int) { return 0; }},
      {1, [](int i) { return i / 2; }},
      {1, [](int i) { return 2 * i; }},
      {1, [](int i) { return i % 2 == 0 ? i / 2 : -1; }},
      {1, [](int i) { return i % 4 == 0 ? i / 4 : -1; }},
      {1, [](int i) { return i % 32; }},
      {2, [](int) { return 0; }},
      {2, [](int i) { return i / 2; }},
      {2, [](int i) { return 2 * i; }},
      {2, [](int i) { return i / 16; }},
      {4, [](int i) { return i % 2 == 0 ? i / 2 : -1; }},
      {1, [](int i) { return 2 * i; }},
      {1, [](int i) { return 2 * i + 1; }},
      {2, [](int i) { return 2 * i; }},
      {2, [](int i) { return 2 * i + 1; }},
  };
  std::size_t index = 0;
  for (const auto& load : loads) {
    set(kept<std::uint8_t>(image, index++), 256, [&](std::size_t byte) {
      const int from = load.source(static_cast<int>(byte / load.unit));
      return from < 0 ? 0 : image.at<std::uint8_t>(kBits)[from * load.unit + byte % load.unit];
    });
  }
}

IMAGE_TEST(Registers, store_distributions) {
  // The low `stored` bytes of so many lanes of `width` bytes.
  const struct {
    std::size_t lanes, width, stored;
  } stores[] = {{128, 1, 1}, {1, 1, 1}, {64, 2, 2}, {1, 2, 2}, {64, 2, 1},
                {32, 4, 4},  {1, 4, 4}, {32, 4, 1}, {16, 8, 4}};
  std::size_t index = 0;
  for (const auto& [lanes, width, stored] : stores) {
    std::uint8_t* into = kept<std::uint8_t>(image, index++);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      std::memcpy(into + lane * stored, image.at<std::uint8_t>(kBits) + lane * width, stored);
    }
  }
  set(image.at<half>(kOut + 2), 256, [&](int i) { return (i % 2 == 0 ? ha : hb)[i / 2]; });
  for (std::size_t block = 0; block < 4; ++block) {
    std::copy_n(a + 8 * block, 8, image.at<float>(kOut + 3) + 16 * block);
  }
  std::copy_n(a, 21, image.at<float>(kOut + 4) + 3);
}

IMAGE_TEST(Registers, squeezed_stores) {
  float* first = image.at<float>(kOut);
  const float* end = std::copy_if(a, a + 192, first, [](float value) { return value > 0; });
  *image.at<std::uint64_t>(kOut + 1) = (end - first) * sizeof(float);
}

IMAGE_TEST(Registers, broadcast_by_registers) {
  set(image.at<half>(kOut), 5 * 7 * 13, [&](int i) { return ha[i / 91 * 13 + i % 13]; });
}

// Without StoreUnAlignPost, what lies beyond the last whole block stays in the register.
IMAGE_TEST(Registers, unfinished_store) { std::copy_n(ha, 29, image.at<half>(kOut) + 3); }

IMAGE_TEST(Registers, blocks_masks_and_older_names) {
  const std::uint8_t* bytes = image.at<std::uint8_t>(kBits);
  set(kept<float>(image, 0), 64, [&](int i) { return a[i / 8 * 37 / 8 * 8 + i % 8]; });
  set(kept<std::uint16_t>(image, 1), 128,
      [&](int i) { return bytes[image.at<std::uint16_t>(kBits)[i] >> 6]; });
  set(kept<float>(image, 2), 128, [&](int i) { return a[3 + i]; });
  set(image.at<std::uint8_t>(kOut + 1), 512,
      [&](int i) { return image.at<std::uint8_t>(i % 2 == 0 ? kBits : kInts)[i / 2]; });
  set_bits(image.at<std::uint8_t>(kOut + 2), 64, [](int i) { return i % 3 == 0; });
}

TEST(Registers, MistakesAreReportedWhereTheyStand) {
  expect_finding("misaligned_load", {"error:", "LoadAlign", "[misaligned]"});
  expect_finding("unprepared_load", {"error:", "without LoadUnAlignPre", "[api-misuse]"});
  expect_finding("abandoned_store", {"error:", "still holds the 8 bytes", "[api-misuse]"});
  expect_finding("equal_indices", {"the index 3 for several values", "[api-misuse]"});
  expect_finding("uncleared_offset", {"error:", "ClearSpr", "[uninitialized]"});
}

}  // namespace
}  // namespace shmsim::test
