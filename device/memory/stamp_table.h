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
#include "device/order/agent.h"

namespace shmsim {

// Starts as zeros.
class StampTable {
 public:
  void stamp(GmRange range, const Stamp& stamp);  // The range is not empty.

  bool has_any_after(Time time) const {
    return last_time_.load(std::memory_order_relaxed) > time.time_since_epoch().count();
  }
  // Replaces `latest` with the last stamp on the range, if that is later than `after`.
  void find(GmRange range, Time after, Stamp& latest) const {
    if (has_any_after(after) && range.bytes != 0) {
      search(range, after, latest);
    }
  }

 private:
  static constexpr std::size_t kEntries = 4096;
  // 32 B, 512 B, 8 KiB, and a whole stripe of 64 KiB.
  static constexpr std::array<unsigned, 4> kPieceShifts = {5, 9, 13, 16};
  static constexpr std::size_t kTopLevel = kPieceShifts.size() - 1;
  static constexpr unsigned kGroupShift = kPieceShifts[kTopLevel - 1];

  struct Entry {
    std::atomic<std::uint64_t> piece_and_writer;
    std::atomic<std::int64_t> time;
  };

  void search(GmRange range, Time after, Stamp& latest) const;
  void search_level(std::size_t level, std::uint64_t first, std::uint64_t last, std::int64_t& best,
                    Stamp& latest) const;

  std::atomic<std::int64_t> last_time_;
  // Below the top level, no stamp inside a group of 8 KiB is later than this.
  std::array<std::atomic<std::int64_t>, kEntries> last_inside_;
  std::array<std::array<Entry, kEntries>, kPieceShifts.size()> levels_;
};

}  // namespace shmsim
