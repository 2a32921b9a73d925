#include "device/memory/stamp_table.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <random>
#include <span>
#include <vector>

namespace shmsim {
namespace {

Stamp stamp_at(std::int64_t time) { return {Time(Duration(time)), PeId{1}, {}}; }

std::int64_t last_write(const StampTable& table, GmRange range) {
  Stamp latest;
  table.find(range, Time{}, latest);
  return latest.time.time_since_epoch().count();
}

TEST(StampTable, AnEmptyRangeHasNoStamp) {
  const auto table = std::make_unique<StampTable>();
  table->stamp({GmAddress{0}, 64 * kKiB}, stamp_at(5));
  EXPECT_EQ(last_write(*table, {GmAddress{0}, 0}), 0);
  EXPECT_EQ(last_write(*table, {GmAddress{100}, 0}), 0);
  EXPECT_EQ(last_write(*table, {GmAddress{100}, 1}), 5);
}

TEST(StampTable, TheTimeAndTheWriterAreOfOneWrite) {
  const auto table = std::make_unique<StampTable>();
  const GmRange word{GmAddress{64}, 4};
  table->stamp(word, {Time(Duration(9)), PeId{1}, {}});
  table->stamp(word, {Time(Duration(5)), PeId{2}, {}});
  Stamp latest;
  table->find(word, Time{}, latest);
  EXPECT_EQ(latest.time, Time(Duration(9)));
  EXPECT_EQ(latest.pe, PeId{1});
}

// The span is small enough that no stamp is pushed out.
TEST(StampTable, FindsWhatAListOfBlocksWould) {
  constexpr std::uint64_t kSpan = 128 * kKiB;
  const auto table = std::make_unique<StampTable>();
  std::vector<std::int64_t> blocks(kSpan / kBlockBytes);
  std::mt19937_64 random(7);
  const auto any_range = [&] {
    const std::uint64_t alignment = std::uint64_t{1} << random() % 17;
    const std::uint64_t start = round_down(random() % kSpan, alignment);
    const std::uint64_t bytes = 1 + random() % (kSpan >> random() % 16);
    return GmRange{GmAddress{start}, std::min(bytes, kSpan - start)};
  };
  const auto blocks_of = [&](GmRange range) {
    const std::uint64_t first = raw(range.start) / kBlockBytes;
    return std::span(blocks).subspan(first, ceil_div(raw(range.end()), kBlockBytes) - first);
  };
  for (std::int64_t step = 0; step < 2000; ++step) {
    // Writes come roughly, not exactly, in the order of their times.
    const std::int64_t time = 1 + step + static_cast<std::int64_t>(random() % 50);
    const GmRange written = any_range();
    table->stamp(written, stamp_at(time));
    for (std::int64_t& block : blocks_of(written)) {
      block = std::max(block, time);
    }
    const GmRange read = any_range();
    ASSERT_EQ(last_write(*table, read), std::ranges::max(blocks_of(read))) << "step " << step;
  }
}

}  // namespace
}  // namespace shmsim
