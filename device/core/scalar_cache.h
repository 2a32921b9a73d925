// A core's private cache of GM, which only its scalar unit uses and nothing keeps coherent.
//
// In a plain run it holds no data: accesses go straight to memory, and its tags only decide what
// they cost. Under --seed it really holds its lines, so they go stale and are written back whole.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/base/operation.h"
#include "device/base/units.h"

namespace shmsim {

class Core;

class ScalarCache {
 public:
  explicit ScalarCache(Core& core);

  // The operation has the one access, in GM.
  void read(Operation& operation, void* into);
  void write(Operation& operation, const void* from);

  // Whether a read of the range would fetch anything anew.
  bool misses(GmRange range) const;

  void flush(GmRange range);
  void flush_all();

 private:
  static constexpr std::size_t kLines = 512;  // Direct-mapped; 32 KiB.

  struct Line {
    GmAddress address{};  // 0 if it is empty.
    bool dirty = false;
    bool listed = false;
    Time arrival{};  // When a store to it would be in GM.
  };
  using LineData = std::array<std::byte, kCacheLineBytes>;

  static std::size_t index_of(GmAddress address) { return raw(address) / kCacheLineBytes % kLines; }
  Line& fetch(GmAddress address, Home home, bool for_reading);
  Time round_trip(GmAddress line, Home home, AccessMode mode) const;
  bool holds_data(GmAddress address) const;
  void evict(std::size_t index);

  Core& core_;
  const bool goes_stale_;
  std::vector<Line> lines_;  // Empty until the first access, as is the data.
  std::vector<LineData> data_;
  std::vector<std::uint16_t> used_;
};

}  // namespace shmsim
