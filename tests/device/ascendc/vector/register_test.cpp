#include <bit>

#include "tests/device/ascendc/vector/reference.h"

namespace shmsim::test {
namespace {

template <typename T>
T* kept(Image& image, std::size_t index) {
  return image.at<T>(kOut) + index * 256 / sizeof(T);
}

void broadcast(Image& image) {
  set(image.at<half>(kOut), 5 * 7 * 13,
      [&](int i) { return image.at<half>(kHalves)[i / 91 * 13 + i % 13]; });
}

TEST(Broadcast, ByTheLibrary) { expect_like("broadcast_by_library", broadcast); }
TEST(Broadcast, ByUnalignedRegisterStores) { expect_like("broadcast_by_registers", broadcast); }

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

// Without StoreUnAlignPost, what lies beyond the last whole block stays in the register.
IMAGE_TEST(Registers, unfinished_store) { std::copy_n(ha, 29, image.at<half>(kOut) + 3); }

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

TEST(Registers, MistakesAreReportedWhereTheyStand) {
  expect_finding("misaligned_load", {"error:", "LoadAlign", "[misaligned]"});
  expect_finding("unprepared_load", {"without LoadUnAlignPre", "[api-misuse]"});
}

}  // namespace
}  // namespace shmsim::test
