// What the SIMT threads of one core cost, from one barrier to the next.
//
// Three things take time: issuing the warps' instructions, the one port through which they reach UB
// and GM, and the slowest warp's own chain of instructions and waits. Warps hide each other's waits
// as far as there are enough of them, so the time is the longest of these, and more the nearer the
// others come to it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "device/base/function_ref.h"
#include "device/timing/device_timing.h"
#include "device/timing/memory_system.h"
#include "device/timing/thread_cache.h"
#include "device/timing/warp_log.h"

namespace shmsim {

inline constexpr std::uint64_t kThreadLineBytes = AtomicUnits::kSectorBytes;

// An access to the device's own GM, by lanes that lie equally far apart.
struct EvenAccess {
  AccessMode mode;  // Not an atomic.
  abi::ThreadAccess how;
  std::uint64_t bytes;
  std::uint64_t address;  // Of the first of the lanes, in the first turn.
  std::uint64_t step;
  std::int64_t turn_step;
  std::uint32_t lanes;  // A bit for each, shifted down until the first is bit 0.
  std::uint32_t lane_count;
};

class Warps {
 public:
  Warps(const Chip& chip, MemorySystem& memory, CoreSeat seat);

  // With an empty data cache of so many bytes.
  void start(std::uint32_t threads, std::uint64_t cache_bytes);
  // All threads have ended and have been priced. Their last work may yet be charged.
  void end() { cache_.reset(); }

  WarpLog& log() { return log_; }
  // Prices what the log holds, and empties it. `now` is the end of what has been charged.
  void close_log(std::uint32_t warp, Time now);
  // The same in parts: the accesses of one warp, from the log or not, and then its steps.
  void price_log(std::uint32_t warp, Time now);
  void price(const WarpAccess& access, std::uint32_t warp, Time now);
  void price(std::span<const EvenAccess> accesses, std::uint32_t turns, std::uint32_t warp);
  void close_warp(std::uint32_t warp, const abi::ThreadStep& steps);
  // For a warp that the next `most` repeat, each `shift` bytes further on in GM, which is a whole
  // number of lines. No line may be touched by two warps, or be read by two of its accesses.
  // `price` prices and closes it. Returns how many of the others have been priced along with it.
  std::uint32_t price_with_followers(std::uint32_t warp, std::uint32_t most, std::uint64_t shift,
                                     FunctionRef<void()> price);

  // Charges what has been priced since the last charge. Its traffic takes turns with that of other
  // cores: `pause` is called with the start of each piece but the first.
  Charge charge(Time start, FunctionRef<void(Time)> pause);
  // After a charge, when all threads have met.
  void restart_together();

 private:
  // The loads of one warp. Those of a step that lie equally deep in its chains wait together.
  class Waits {
   public:
    void add(abi::ThreadAccess load, Duration latency);
    Duration take();

   private:
    void end_step();

    Duration sum_{};
    std::uint32_t last_number_ = 0;
    std::uint32_t depths_ = 0;
    std::array<Duration, UINT8_MAX> slowest_{};  // By depth.
  };
  struct FarTraffic {
    Home home;
    AccessMode mode;
    std::uint64_t bytes;
  };

  void price_in_gm(const WarpAccess& access, std::uint32_t warp, Time now);
  template <AccessMode kMode>
  void price_turn(const EvenAccess& access, std::uint64_t address, std::uint32_t warp);
  Duration price_lines(const EvenAccess& access, std::uint64_t address, std::uint32_t warp);
  Duration price_line(AccessMode mode, std::uint64_t line, bool is_whole, std::uint32_t warp);
  void note_touch(std::uint64_t line, AccessMode mode, bool is_whole, bool missed);
  void wait_for(AccessMode mode, abi::ThreadAccess how, Duration latency, std::uint32_t warp);
  Duration price_far(const LaneAccess& access, std::uint64_t bytes);
  Duration price_atomics(const WarpAccess& access, Time now);
  Duration time_so_far() const;
  Time book(std::uint64_t piece, std::uint64_t pieces, Time start, Duration alone);

  const TimingFigures& figures_;
  MemorySystem& memory_;
  const CoreSeat seat_;
  WarpLog log_;

  ThreadCache::Lease cache_;

  // The accesses to UB whose addresses were seen stand for all.
  std::uint64_t sampled_passes_ = 0;
  std::uint64_t sampled_accesses_ = 0;

  // Of the warp that is being priced.
  struct {
    std::uint64_t further_instructions = 0;  // Of accesses that take several.
    std::uint64_t sampled_accesses = 0;
    Duration port{};
  } open_;
  std::vector<LineTouch>* touches_ = nullptr;  // Where they are noted, if anywhere.

  // Since the threads last met.
  std::uint64_t instructions_ = 0;
  Duration port_{};
  std::vector<Duration> chains_;
  std::vector<Duration> last_stores_;  // The latency of one that no load has followed.
  Duration charged_{};

  // Since the last charge.
  LineTraffic traffic_;
  std::vector<FarTraffic> far_;
  Time atomics_done_{};

  Waits waits_;  // Of the warp that is being priced.
};

}  // namespace shmsim
