#include "device/timing/l2_cache.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

namespace shmsim {
namespace {

using Use = L2Cache::Use;
constexpr std::uint64_t kLine = 128;
constexpr std::uint64_t kCapacity = 512;

// The same policy, line by line and with no thought for speed.
class PlainCache {
 public:
  void access(std::uint64_t first, std::uint64_t last, Use use, LineCounts& counts) {
    for (std::uint64_t line = first; line <= last; ++line) {
      ++(dirty_.contains(line) ? counts.hits : counts.misses);
      if (use == Use::look) {
        continue;
      }
      dirty_[line] |= use == Use::write;
      std::erase(recency_, line / 64);
      recency_.push_back(line / 64);
      while (dirty_.size() > kCapacity) {
        const std::uint64_t oldest = recency_.front() * 64;
        recency_.erase(recency_.begin());
        counts.written_back +=
            std::count_if(dirty_.lower_bound(oldest), dirty_.upper_bound(oldest + 63),
                          [](const auto& entry) { return entry.second; });
        drop(oldest, oldest + 63);
      }
    }
  }
  void drop(std::uint64_t first, std::uint64_t last) {
    dirty_.erase(dirty_.lower_bound(first), dirty_.upper_bound(last));
  }

 private:
  std::map<std::uint64_t, bool> dirty_;
  std::vector<std::uint64_t> recency_;
};

TEST(L2Cache, AgreesWithALineByLineModel) {
  L2Cache cache(kCapacity * kLine, kLine, kCapacity * kLine);
  PlainCache plain;
  LineCounts got;
  LineCounts expected;
  std::mt19937 random(7);
  std::uint64_t start = 0;
  for (int step = 0; step < 20000; ++step) {
    start = (random() % 2 ? start + kLine : random()) % (3 * kCapacity * kLine);
    const std::uint64_t longest = std::array{kLine, 100 * kLine, 2000 * kLine}[random() % 41 / 20];
    const GmRange range{GmAddress{start}, random() % longest + 1};
    const std::uint64_t first = start / kLine;
    const std::uint64_t last = (raw(range.end()) - 1) / kLine;
    if (const auto choice = random() % 20; choice == 0) {
      cache.drop(range);
      plain.drop(first, last);
    } else {
      cache.access(range, static_cast<Use>(choice % 3), got);
      plain.access(first, last, static_cast<Use>(choice % 3), expected);
    }
    ASSERT_EQ(std::tie(got.hits, got.misses, got.written_back),
              std::tie(expected.hits, expected.misses, expected.written_back))
        << step;
  }
}

TEST(L2Cache, ACycleHitsOnlyIfItFits) {
  for (const auto& [lines, hits] : {std::pair{kCapacity, kCapacity}, {kCapacity * 3 / 2, 0}}) {
    L2Cache cache(kCapacity * kLine, kLine, kCapacity * kLine);
    LineCounts counts;
    cache.access({GmAddress{kGiB}, lines * kLine}, Use::read, counts);
    cache.access({GmAddress{kGiB}, lines * kLine}, Use::read, counts);
    EXPECT_EQ(counts.hits, hits);
  }
}

TEST(L2Cache, MissesPushOutTheStoresPastTheAllowanceAndEachOnlyOnce) {
  L2Cache cache(kCapacity * kLine, kLine, 10 * kLine);
  const auto written_back = [&](std::uint64_t first, std::uint64_t lines, Use use) {
    LineCounts counts;
    cache.access({GmAddress{first * kLine}, lines * kLine}, use, counts);
    return counts.written_back;
  };
  EXPECT_EQ(written_back(0, 100, Use::write), 0U);
  EXPECT_EQ(written_back(0, 100, Use::read), 0U);
  EXPECT_EQ(written_back(1000, 50, Use::look), 0U);
  EXPECT_EQ(written_back(1000, 50, Use::read), 50U);
  EXPECT_EQ(written_back(2000, 50, Use::read), 40U);
  EXPECT_EQ(written_back(3000, 2 * kCapacity, Use::read), 10U);
}

}  // namespace
}  // namespace shmsim
