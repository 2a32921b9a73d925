// The stamps of one PE's memory, in bounded space that other processes can share.
//
// A write is stamped in the largest aligned pieces that it covers, so its cost hardly grows with
// its size. The tables are direct-mapped: an old stamp can be pushed out, and its write then counts
// as long past.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "device/base/units.h"
#include "device/machine/stamp.h"

namespace shmsim {

// Starts as zeros.
class StampTable {
 public:
  void stamp(GmRange range, const Stamp& stamp);

  // Replaces `latest` with the last stamp on the range, if that is later than `after`.
  void find(GmRange range, Time after, Stamp& latest) const {
    if (last_time_.load(std::memory_order_relaxed) > after.time_since_epoch().count()) {
      search(range, after, latest);
    }
  }

 private:
  static constexpr std::size_t kEntries = 4096;
  static constexpr std::array<unsigned, 3> kPieceShifts = {5, 9, 13};  // 32 B, 512 B and 8 KiB.

  struct Entry {
    std::atomic<std::uint64_t> piece_and_writer;
    std::atomic<std::int64_t> time;
  };

  void search(GmRange range, Time after, Stamp& latest) const;

  std::atomic<std::int64_t> last_time_;
  // For each of the largest pieces, no stamp inside it is later than this.
  std::array<std::atomic<std::int64_t>, kEntries> last_inside_;
  std::array<std::array<Entry, kEntries>, kPieceShifts.size()> levels_;
};

}  // namespace shmsim
