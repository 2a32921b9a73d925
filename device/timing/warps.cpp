#include "device/timing/warps.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "device/timing/ub_banks.h"

namespace shmsim {
namespace {

constexpr Duration kPiece = std::chrono::nanoseconds(500);
constexpr std::uint64_t kMostPieces = 256;

// Two demands that partly hide each other: the longer one if the other is far shorter, and half as
// much again if they are equal.
Duration overlapped(Duration one, Duration other) {
  const Duration longer = std::max(one, other);
  const __int128_t shorter = std::min(one, other).count();
  return longer == Duration{} ? longer
                              : longer + Duration(shorter * shorter / (2 * longer.count()));
}

Duration longest(std::span<const Duration> durations) {
  return std::reduce(durations.begin(), durations.end(), Duration{},
                     [](Duration one, Duration other) { return std::max(one, other); });
}

// The different units of `unit_bytes` in which the lanes' accesses start, with the lanes in each.
class Groups {
 public:
  struct Group {
    std::uint64_t number;
    std::uint32_t lanes;
  };

  Groups(std::span<const std::uint64_t> addresses, std::uint64_t offset, std::uint64_t unit_bytes) {
    const auto shift = static_cast<unsigned>(std::countr_zero(unit_bytes));
    std::uint64_t highest = 0;
    for (const std::uint64_t address : addresses) {
      const std::uint64_t number = (address + offset) >> shift;
      std::size_t index = number > highest ? 0 : count_;
      while (index != 0 && groups_[index - 1].number != number) {
        --index;
      }
      if (index == 0) {
        groups_[count_++] = {number, 1};
      } else {
        ++groups_[index - 1].lanes;
      }
      highest = std::max(highest, number);
    }
  }

  std::span<const Group> all() const { return {groups_.data(), count_}; }
  std::uint32_t most_lanes() const { return std::ranges::max(all(), {}, &Group::lanes).lanes; }

 private:
  std::array<Group, kWarpLanes> groups_;
  std::size_t count_ = 0;
};

// A type that promises little alignment is moved by several instructions.
std::uint64_t width_of(abi::ThreadAccess how) {
  return how.alignment != 0 ? how.alignment : abi::kWidestThreadAccess;
}

}  // namespace

// The loads that a library makes have no number, and hide behind the step's first.
void Warps::Waits::add(abi::ThreadAccess load, Duration latency) {
  if (load.number != 0 && load.number <= std::exchange(last_number_, load.number)) {
    end_step();
  }
  const std::uint32_t depth = std::max<std::uint32_t>(load.depth, 1);
  const Duration longer = std::max(latency - slowest_[depth - 1], Duration{});
  depths_ = std::max(depths_, depth);
  slowest_[depth - 1] += longer;
  sum_ += longer;
}

void Warps::Waits::end_step() {
  slowest_[0] = {};  // Most chains are that short.
  for (; depths_ > 1; --depths_) {
    slowest_[depths_ - 1] = {};
  }
}

Duration Warps::Waits::take() {
  end_step();
  last_number_ = 0;
  return std::exchange(sum_, {});
}

Warps::Warps(const Chip& chip, MemorySystem& memory, CoreSeat seat)
    : figures_(*chip.figures), memory_(memory), seat_(seat) {}

void Warps::start(std::uint32_t threads, std::uint64_t cache_bytes) {
  const auto warps = static_cast<std::uint32_t>(ceil_div(threads, kWarpLanes));
  cache_ = ThreadCache::take_empty(warps, cache_bytes / kThreadLineBytes);
  chains_.resize(warps);
  last_stores_.resize(warps);
  sampled_passes_ = sampled_accesses_ = 0;
  // A kernel that was stopped may have left these.
  log_.clear();
  traffic_ = {};
  open_ = {};
  waits_.take();
  far_.clear();
  atomics_done_ = {};
  restart_together();
}

void Warps::restart_together() {
  instructions_ = 0;
  port_ = charged_ = {};
  std::ranges::fill(last_stores_, Duration{});
  std::ranges::fill(chains_, Duration{});
  // The latest samples count most, since the code behind a barrier is often other code.
  if (sampled_accesses_ != 0) {
    sampled_passes_ /= sampled_accesses_;
    sampled_accesses_ = 0;
  }
}

void Warps::close_log(std::uint32_t warp, Time now) {
  const abi::ThreadStep steps = log_.total_steps();
  price_log(warp, now);
  close_warp(warp, steps);
}

void Warps::price_log(std::uint32_t warp, Time now) {
  for (const WarpAccess& access : log_.accesses()) {
    price(access, warp, now);
  }
  log_.clear();
}

void Warps::price(const WarpAccess& access, std::uint32_t warp, Time now) {
  const ThreadFigures& simt = figures_.threads;
  const LaneAccess& first = access.first;
  if (first.space == Space::gm) {
    price_in_gm(access, warp, now);
  } else if (first.mode == AccessMode::atomic) {
    open_.port += simt.pass + simt.ub_atomic * (Groups(access.addresses(), 0, 1).most_lanes() - 1);
  } else {
    const std::uint32_t passes =
        passes_over_words(access.addresses(), first.bytes, kThreadLineBytes);
    open_.port += simt.pass * passes;
    ++open_.sampled_accesses;
    sampled_passes_ = (sampled_accesses_++ == 0 ? 0 : sampled_passes_) + passes;
  }
}

void Warps::close_warp(std::uint32_t warp, const abi::ThreadStep& steps) {
  const ThreadFigures& simt = figures_.threads;
  const std::uint64_t instructions =
      steps.instructions + open_.further_instructions +
      std::uint64_t{steps.divisions} * simt.division_instructions +
      std::uint64_t{steps.functions} * simt.function_instructions +
      std::uint64_t{steps.periodic_functions} * simt.periodic_instructions;
  if (steps.ub_accesses > open_.sampled_accesses) {
    const std::uint64_t samples = std::max<std::uint64_t>(sampled_accesses_, 1);
    const std::uint64_t passes =
        (steps.ub_accesses - open_.sampled_accesses) * std::max(sampled_passes_, samples);
    open_.port += simt.pass * static_cast<std::int64_t>(passes / samples);
  }
  instructions_ += instructions;
  port_ += open_.port;
  chains_[warp] +=
      open_.port + simt.warp_instruction * static_cast<std::int64_t>(instructions) + waits_.take();
  open_ = {};
}

// No warp finds another's lines in the data cache, so that need not hear of the followers.
std::uint32_t Warps::price_with_followers(std::uint32_t warp, std::uint32_t most,
                                          std::uint64_t shift, FunctionRef<void()> price) {
  static auto& touches = *new std::vector<LineTouch>;
  const std::uint64_t instructions_before = instructions_;
  const Duration port_before = port_;
  const Duration chain_before = chains_[warp];
  touches.clear();
  touches_ = &touches;
  price();
  touches_ = nullptr;
  const std::uint32_t followers =
      touches.empty() ? 0
                      : memory_.touch_again(touches, kThreadLineBytes,
                                            static_cast<std::uint32_t>(shift / kThreadLineBytes),
                                            most, traffic_);
  instructions_ += (instructions_ - instructions_before) * followers;
  port_ += (port_ - port_before) * followers;
  for (std::uint32_t follower = warp + 1; follower <= warp + followers; ++follower) {
    chains_[follower] += chains_[warp] - chain_before;
    last_stores_[follower] = last_stores_[warp];
  }
  return followers;
}

void Warps::price_in_gm(const WarpAccess& access, std::uint32_t warp, Time now) {
  const LaneAccess& first = access.first;
  Duration latency{};
  for (std::uint64_t offset = 0; offset < first.bytes; offset += width_of(first.how)) {
    open_.further_instructions += offset != 0;
    const Groups lines(access.addresses(), offset, kThreadLineBytes);
    for (const auto [line, lanes] : lines.all()) {
      const std::uint64_t bytes = lanes * std::min(first.bytes - offset, width_of(first.how));
      latency = std::max(
          latency, first.home.kind == Home::Kind::own
                       ? price_line(first.mode, line, lanes * first.bytes >= kThreadLineBytes, warp)
                       : price_far(first, std::min(bytes, kThreadLineBytes)));
    }
  }
  if (first.mode == AccessMode::atomic && first.home.kind == Home::Kind::own) {
    latency += price_atomics(access, now);
  }
  wait_for(first.mode, first.how, latency, warp);
}

// All that a streaming kernel costs the host, apart from its data, is in this loop.
__attribute__((flatten)) void Warps::price(std::span<const EvenAccess> accesses,
                                           std::uint32_t turns, std::uint32_t warp) {
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    for (const EvenAccess& access : accesses) {
      const std::uint64_t address =
          access.address + static_cast<std::uint64_t>(access.turn_step * turn);
      access.mode == AccessMode::read ? price_turn<AccessMode::read>(access, address, warp)
                                      : price_turn<AccessMode::write>(access, address, warp);
    }
  }
}

template <AccessMode kMode>
__attribute__((flatten)) void Warps::price_turn(const EvenAccess& access, std::uint64_t address,
                                                std::uint32_t warp) {
  const bool is_whole = access.lane_count * access.bytes >= kThreadLineBytes;
  Duration latency{};
  for (const std::uint64_t end = address + access.bytes;; ++open_.further_instructions) {
    const bool is_in_one_line =
        address % kThreadLineBytes + (kWarpLanes - 1) * access.step < kThreadLineBytes;
    latency = std::max(latency, is_in_one_line
                                    ? price_line(kMode, address / kThreadLineBytes, is_whole, warp)
                                    : price_lines(access, address, warp));
    if ((address += width_of(access.how)) >= end) {
      return wait_for(kMode, access.how, latency, warp);
    }
  }
}

__attribute__((noinline, flatten)) Duration Warps::price_lines(const EvenAccess& access,
                                                               std::uint64_t address,
                                                               std::uint32_t warp) {
  const auto step = static_cast<std::uint32_t>(std::min(access.step, kThreadLineBytes));
  Duration latency{};
  for (std::uint64_t lanes = access.lanes; lanes != 0;) {
    const auto rest_of_line = static_cast<std::uint32_t>(~address % kThreadLineBytes);
    const std::uint32_t in_line = std::min(rest_of_line / step + 1, kWarpLanes);
    const std::uint64_t later = lanes >> in_line << in_line;
    const bool is_whole = access.mode == AccessMode::write &&
                          std::popcount(lanes ^ later) * access.bytes >= kThreadLineBytes;
    latency =
        std::max(latency, price_line(access.mode, address / kThreadLineBytes, is_whole, warp));
    const auto skipped =
        static_cast<std::uint32_t>(std::countr_zero(later | std::uint64_t{1} << kWarpLanes));
    lanes = later >> skipped;
    address += skipped * access.step;
  }
  return latency;
}

void Warps::wait_for(AccessMode mode, abi::ThreadAccess how, Duration latency, std::uint32_t warp) {
  if (mode == AccessMode::write || how.drops_result) {
    last_stores_[warp] = latency;
  } else {
    last_stores_[warp] = {};
    waits_.add(how, latency + figures_.threads.cache_latency);
  }
}

// Stores and atomics pass the data cache by.
__attribute__((always_inline, flatten)) inline Duration Warps::price_line(AccessMode mode,
                                                                          std::uint64_t line,
                                                                          bool is_whole,
                                                                          std::uint32_t warp) {
  if (mode == AccessMode::read && cache_->read(line, warp)) {
    open_.port += figures_.threads.pass;
    return {};
  }
  open_.port += figures_.threads.line;
  const std::uint64_t missed_before = traffic_.miss_bytes;
  const Duration latency = memory_.touch({GmAddress{line * kThreadLineBytes}, kThreadLineBytes},
                                         mode, is_whole, traffic_);
  if (touches_ != nullptr) {
    note_touch(line, mode, is_whole, traffic_.miss_bytes != missed_before);
  }
  return latency;
}

__attribute__((noinline)) void Warps::note_touch(std::uint64_t line, AccessMode mode, bool is_whole,
                                                 bool missed) {
  touches_->emplace_back() = {line, mode != AccessMode::read,
                              mode != AccessMode::write || !is_whole, missed};
}

Duration Warps::price_far(const LaneAccess& access, std::uint64_t bytes) {
  open_.port += figures_.threads.line;
  const auto found = std::ranges::find_if(far_, [&](const FarTraffic& traffic) {
    return traffic.mode == access.mode && traffic.home.kind == access.home.kind &&
           traffic.home.pe == access.home.pe && traffic.home.links == access.home.links;
  });
  (found != far_.end() ? *found : far_.emplace_back(FarTraffic{access.home, access.mode, 0}))
      .bytes += round_up(bytes, kBlockBytes);
  return memory_.far_latency(access.home, access.mode);
}

// If no result is wanted, the 32-bit lanes of a sector go as one, unless they have one address.
Duration Warps::price_atomics(const WarpAccess& access, Time now) {
  const bool is_posted = access.first.how.drops_result && access.first.bytes <= 4;
  const Duration each = is_posted ? figures_.threads.posted_atomic : figures_.threads.atomic;
  const std::uint32_t rounds =
      is_posted ? Groups(access.addresses(), 0, 1).most_lanes() : kWarpLanes;
  const Groups sectors(access.addresses(), 0, AtomicUnits::kSectorBytes);
  for (const auto [sector, lanes] : sectors.all()) {
    atomics_done_ = std::max(atomics_done_, memory_.atomic_units().book(
                                                seat_, sector, std::min(lanes, rounds), each, now));
  }
  return each;
}

Duration Warps::time_so_far() const {
  const Duration issue = figures_.compute.simt.rate.time_for(instructions_ * kWarpLanes);
  const Duration busy = overlapped(issue, port_);
  const auto warps = static_cast<std::int64_t>(chains_.size());
  // The slowest warp's own share of that is in its chain.
  return figures_.compute.simt.latency + overlapped(busy - busy / warps, longest(chains_)) +
         longest(last_stores_);
}

Time Warps::book(std::uint64_t piece, std::uint64_t pieces, Time start, Duration alone) {
  const auto part = [&](std::uint64_t bytes) {
    return bytes * (piece + 1) / pieces - bytes * piece / pieces;
  };
  Time end =
      memory_.book({part(traffic_.hit_bytes), part(traffic_.miss_bytes), part(traffic_.hbm_bytes),
                    traffic_.hbm_turning / static_cast<std::int64_t>(pieces)},
                   start, alone);
  for (const auto& [home, mode, bytes] : far_) {
    end = std::max(end, memory_.book_far(home, mode, part(bytes), start, alone));
  }
  return end;
}

Charge Warps::charge(Time start, FunctionRef<void(Time)> pause) {
  const Duration total = std::max(time_so_far(), charged_);
  const Duration alone = total - std::exchange(charged_, total);
  const std::uint64_t pieces = traffic_.l2_bytes() == 0 && far_.empty()
                                   ? 1
                                   : std::min<std::uint64_t>(alone / kPiece + 1, kMostPieces);
  Time end = book(0, pieces, start, alone / pieces);
  for (std::uint64_t piece = 1; piece < pieces; ++piece) {
    pause(end);
    end = book(piece, pieces, end, alone / pieces);
  }
  end = std::max(end, std::exchange(atomics_done_, {}));
  far_.clear();
  const LineTraffic traffic = std::exchange(traffic_, {});
  return {end, end, traffic.hit_bytes, traffic.miss_bytes};
}

}  // namespace shmsim
