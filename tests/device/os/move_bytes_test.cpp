#include "device/os/move_bytes.h"

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <numeric>
#include <random>

namespace shmsim::test {
namespace {

TEST(MoveBytes, PastTheCachesAgreesWithMemmoveAtAnyAlignmentAndOverlap) {
  std::mt19937 random(1);
  const auto length = [&] { return random() % 2 == 0 ? random() % 8 * 16 : random() % 128; };
  for (int turn = 0; turn < 2000; ++turn) {
    alignas(16) std::array<unsigned char, 256> bytes;
    std::iota(bytes.begin(), bytes.end(), 0);
    auto expected = bytes;
    const std::size_t to = length();
    const std::size_t from = length();
    const std::size_t count = length();
    std::memmove(&expected[to], &expected[from], count);
    move_past_caches(&bytes[to], &bytes[from], count);
    ASSERT_EQ(bytes, expected) << count << " bytes from " << from << " to " << to;
  }
}

}  // namespace
}  // namespace shmsim::test
