// Which lines of GM are in the data cache of one core's SIMT threads. It holds no data.
//
// A line stays until the cache has been filled once more. The warps run one after another here, but
// side by side on a card, so a line that only one warp uses ages with the fills of them all.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "device/timing/chip.h"
#include "device/timing/hot_lines.h"

namespace shmsim {

class ThreadCache {
 public:
  // A cache is needed only while threads run. Cores take the one that was given back last, which
  // the host's own caches still hold. For the machine's thread only.
  struct GiveBack {
    void operator()(ThreadCache* cache) const;
  };
  using Lease = std::unique_ptr<ThreadCache, GiveBack>;
  static Lease take_empty(std::uint32_t warps, std::uint64_t lines);

  // Returns whether the line was there, as it is afterwards.
  bool read(std::uint64_t line, std::uint32_t warp) {
    Entry& entry = entries_[place_among(kEntryBits, line)];
    if (entry.line == line && entry.fills >= fills_at_start_) {
      const bool is_shared = entry.warp != warp;
      const std::uint64_t age =
          entry.warp == kSeveralWarps
              ? fills_ - entry.fills
              : (warp_fills_[entry.warp] - entry.fills) * (is_shared ? 1 : warps_);
      if (age < lines_) {
        entry =
            is_shared ? Entry{line, fills_, kSeveralWarps} : Entry{line, warp_fills_[warp], warp};
        return true;
      }
    }
    ++fills_;
    entry = {line, ++warp_fills_[warp], warp};
    return false;
  }

 private:
  static constexpr unsigned kEntryBits = 12;
  static constexpr std::uint32_t kSeveralWarps = ~std::uint32_t{0};

  struct Entry {
    std::uint64_t line = 0;
    std::uint64_t fills = 0;  // Before it, of its warp or of all.
    std::uint32_t warp = 0;
  };

  static inline ThreadCache* spare_ = nullptr;

  ThreadCache* next_spare_ = nullptr;
  std::uint32_t warps_ = 0;
  std::uint64_t lines_ = 0;
  std::uint64_t fills_ = 0;
  std::uint64_t fills_at_start_ = 0;
  std::array<std::uint64_t, kMaxThreadsPerBlock / kWarpLanes> warp_fills_{};
  std::array<Entry, std::size_t{1} << kEntryBits> entries_;
};

}  // namespace shmsim
