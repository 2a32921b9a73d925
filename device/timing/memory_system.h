// Everything that a device's GM accesses share: L2, HBM, the links and the path to the host.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "device/base/operation.h"
#include "device/timing/figures.h"
#include "device/timing/hot_lines.h"
#include "device/timing/l2_cache.h"
#include "device/timing/ledger.h"
#include "device/timing/links.h"

namespace shmsim {

// Who moves the bytes of an access, and how fast it could if nothing were shared.
struct Mover {
  Rate rate;
  Rate beyond_l2;  // For reads.
  Duration row;
  bool bypasses_l2;
  Links::Network network;
  // A link takes its senders in turn, so a lone word does not wait for the bulk that is queued.
  bool overtakes = false;
  Duration idle{};                 // In all, between the parts of the access.
  std::optional<CoreSeat> seat{};  // If it is a core's copy.
};

struct Traffic {
  Passage passage;
  std::uint64_t hit_bytes = 0;
  std::uint64_t miss_bytes = 0;
};

// Of lines whose time is booked later, together.
struct LineTraffic {
  std::uint64_t l2_bytes() const { return hit_bytes + miss_bytes; }

  std::uint64_t hit_bytes = 0;
  std::uint64_t miss_bytes = 0;
  std::uint64_t hbm_bytes = 0;
  Duration hbm_turning{};
};

// What a read within one line costs, apart from the others' traffic.
struct LinePrice {
  std::uint64_t bytes;
  Duration service;  // Of L2.
  Duration alone_if_hit;
  Duration alone_if_missed;
};

class MemorySystem {
 public:
  explicit MemorySystem(const Chip& chip);

  Traffic move(const Access& access, const Mover& mover, Time start);
  Traffic move_own(const Access& access, const Mover& mover, Time start);

  // The same as move, for a cached read of own GM that stays within one line.
  LinePrice price_of_line(std::uint64_t bytes, const Mover& mover) const;
  __attribute__((always_inline)) Traffic read_line(GmAddress address, const LinePrice& price,
                                                   Time start) {
    const LineCounts lines = l2_.read_line(address);
    if (lines.hits != 0) {
      return {{l2_ledger_.book(start, price.service, price.alone_if_hit), figures_.hit_latency},
              price.bytes,
              0};
    }
    const Time sent = l2_ledger_.book(start, price.service, price.alone_if_missed);
    const Time fetched =
        use_hbm(l2_.bytes_of(1 + lines.written_back), start, price.alone_if_missed);
    return {{std::max(sent, fetched), figures_.miss_latency}, 0, price.bytes};
  }

  // For SIMT threads, which learn the latency of each line first and book their bytes afterwards.
  // `is_whole` says that the access covers the line.
  Duration touch(GmRange line, AccessMode mode, bool is_whole, LineTraffic& traffic);
  // The same for L2Cache::repeat, whose lines must be of `line_bytes`. Returns how many it made.
  std::uint32_t touch_again(std::span<const LineTouch> touches, std::uint64_t line_bytes,
                            std::uint32_t shift, std::uint32_t most, LineTraffic& traffic);
  Duration far_latency(const Home& home, AccessMode mode);
  Time book(const LineTraffic& traffic, Time start, Duration alone);
  Time book_far(const Home& home, AccessMode mode, std::uint64_t bytes, Time start, Duration alone);
  AtomicUnits& atomic_units() { return atomic_units_; }

  // Returns when it ends.
  Time prefetch(GmRange range, Time start);

  void drop(GmRange range) { l2_.drop(range); }

 private:
  using DeviceLedger = Ledger<2048>;
  // The most that one of a core's reads in flight asks for.
  static constexpr std::uint64_t kReadBytes = 512;

  Passage move_far(const Access& access, const Mover& mover, Time start);
  Passage carry_far(const Home& home, AccessMode mode, const Mover& mover, std::uint64_t bytes,
                    Time start, Duration alone);
  Duration latency_of(AccessMode mode, bool missed) const;
  Duration time_to_turn_hbm(std::uint64_t fetched, std::uint64_t written_back) const;
  std::uint64_t misalignment_bytes(const Extent& extent, std::uint64_t straddling_rows) const;

  Time use_hbm(std::uint64_t bytes, Time start, Duration alone, Duration lost = {}) {
    const Duration service = figures_.hbm.time_for(bytes) + lost;
    return hbm_ledger_.book(start, service, std::max(alone, service));
  }

  const MemoryFigures figures_;
  const EngineFigures& engines_;
  L2Cache l2_;
  Crowds crowds_;
  AtomicUnits atomic_units_;
  DeviceLedger l2_ledger_{};
  DeviceLedger hbm_ledger_{};
  DeviceLedger prefetch_ledger_{};
  DeviceLedger from_host_{};
  DeviceLedger to_host_{};
};

}  // namespace shmsim
