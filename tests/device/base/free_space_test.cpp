#include "device/base/free_space.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "device/base/units.h"

namespace shmsim::test {
namespace {

constexpr char kFree = '.';

// The smallest gap that holds the block, and of those the lowest, by looking at every byte.
std::optional<std::uint64_t> best_fit(const std::string& map, std::size_t bytes,
                                      std::size_t alignment) {
  std::optional<std::uint64_t> best;
  std::size_t best_gap = SIZE_MAX;
  for (std::size_t start = 0, end = 0; start < map.size(); start = end + 1) {
    end = std::min(map.find_first_not_of(kFree, start), map.size());
    if (round_up(start, alignment) + bytes <= end && end - start < best_gap) {
      best = round_up(start, alignment);
      best_gap = end - start;
    }
  }
  return best;
}

TEST(FreeSpace, AgreesWithAMapOfBytes) {
  std::mt19937 random(1);
  std::string map(128, kFree);
  FreeSpace space(0, map.size());
  std::vector<std::pair<std::uint64_t, std::uint64_t>> taken;
  for (int step = 0; step < 5000; ++step) {
    const std::size_t bytes = 1 + random() % 20;
    std::optional<std::uint64_t> start;
    if (random() % 5 < 2 && !taken.empty()) {
      std::swap(taken[random() % taken.size()], taken.back());
      space.give_back(taken.back().first, taken.back().second);
      map.replace(taken.back().first, taken.back().second, taken.back().second, kFree);
      taken.pop_back();
    } else if (const std::size_t at = random() % map.size(); random() % 3 == 0) {
      const bool is_free = map.substr(at, bytes) == std::string(bytes, kFree);
      ASSERT_EQ(space.take_at(at, bytes), is_free);
      start = is_free ? std::optional(at) : std::nullopt;
    } else {
      const std::size_t alignment = std::size_t{1} << random() % 4;
      start = space.take(bytes, alignment);
      ASSERT_EQ(start, best_fit(map, bytes, alignment));
    }
    if (start) {
      map.replace(*start, bytes, bytes, '#');
      taken.emplace_back(*start, bytes);
    }
    ASSERT_EQ(space.bytes(), std::ranges::count(map, kFree));
  }
}

TEST(FreeSpace, PassesOverManyMisalignedGapsButStillFindsTheLastThatFits) {
  constexpr std::uint64_t kUnit = 64;
  constexpr std::uint64_t kBlocks = 100;
  FreeSpace space(0, (kBlocks + 3) * kUnit);
  for (std::uint64_t block = 0; block < kBlocks; ++block) {
    ASSERT_EQ(space.take(16, kUnit), block * kUnit);
  }
  // Of the gaps of one size, only the highest now holds an aligned block.
  ASSERT_TRUE(space.take_at((kBlocks - 1) * kUnit + 16, kUnit - 16));
  ASSERT_TRUE(space.take_at(kBlocks * kUnit + 48, 3 * kUnit - 48));
  EXPECT_EQ(space.take(16, kUnit), kBlocks * kUnit);
  EXPECT_EQ(space.take(16, kUnit), std::nullopt);
}

}  // namespace
}  // namespace shmsim::test
