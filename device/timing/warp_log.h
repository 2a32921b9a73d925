// What the lanes of one warp have done, put together as the warp's instructions.
//
// The lanes run one after another here. On a card they run in lockstep, and those that a branch has
// parted meet again before the next turn of their loop. So within one turn, the n-th time that each
// lane reaches a place is one instruction, and a warp runs a piece of code as often as its busiest
// lane does. Turns count from the start of the log, wherever in its loops a lane then is.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "device/base/operation.h"
#include "device/timing/chip.h"
#include "shmsim/thread_abi.h"

namespace shmsim {

// One lane's part of an access.
struct LaneAccess {
  const void* site;
  const void* callers;
  Space space;
  AccessMode mode;
  abi::ThreadAccess how;
  Home home;
  std::uint64_t address;
  std::uint64_t bytes;
};

struct WarpAccess {
  std::span<const std::uint64_t> addresses() const { return {lane_addresses.data(), lanes}; }

  LaneAccess first;  // Its bytes are the most of any lane.
  std::uint32_t lanes;
  std::array<std::uint64_t, kWarpLanes> lane_addresses;
};

inline void add_runs(abi::ThreadStep& total, const abi::ThreadStep& step, std::uint32_t runs) {
  total.instructions += runs * step.instructions;
  total.divisions += runs * step.divisions;
  total.functions += runs * step.functions;
  total.periodic_functions += runs * step.periodic_functions;
  total.ub_accesses += runs * step.ub_accesses;
}

class WarpLog {
 public:
  // For compiled code. The steps stay there until a log takes them.
  static void note_step(abi::ThreadStep& step);

  void enter_lane(std::uint32_t lane);
  void note(const LaneAccess& access);
  void note(abi::LoopMove move);
  void leave_lane() { take_steps(); }

  // The counts of all steps, each times the runs of the warp.
  const abi::ThreadStep& total_steps() const { return total_; }
  std::span<const WarpAccess> accesses() const { return {accesses_.data(), access_count_}; }
  void clear();

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  // The loops in one turn share their turns, as they have no code in common. Steps are taken in
  // batches of up to 32 turns of one loop.
  struct Turn {
    std::uint32_t batch = 0;
    std::uint32_t bit = 1;
    std::uint32_t outer = kNone;
    std::uint32_t first_inner = kNone;
    std::uint32_t next = kNone;
  };
  // Of a step in one batch. The lanes go in order, and start again after a warp function.
  struct Runs {
    std::uint32_t of_warp() const;

    std::uint32_t turn_bits = 0;
    std::uint32_t last_lane = 0;
    std::uint32_t of_last_lane = 0;
    std::uint32_t before_this_round = 0;
    std::uint32_t of_busiest_lane = 0;
  };
  struct StepRuns {
    const abi::ThreadStep* step;
    std::vector<Runs> by_batch;
  };
  // The accesses of a place in one turn, as a list.
  struct Visits {
    std::uint32_t first = kNone;
    std::uint32_t last_lane = kNone;
    std::uint32_t of_last_lane = kNone;
  };
  struct Link {
    std::uint32_t next;
    std::uint32_t lane_bits;
  };
  // The accesses that are made at one place in the code.
  struct Place {
    const void* site;
    const void* callers;
    Space space;
    AccessMode mode;
    std::vector<Visits> by_turn;
  };

  void take_steps();
  std::uint32_t add_turn(const Turn& turn);
  std::uint32_t outer_turn(std::uint32_t turn);
  std::uint32_t turn_after(std::uint32_t turn, abi::LoopMove move);
  StepRuns& runs_of(abi::ThreadStep& step);
  Place& place_of(const LaneAccess& access);
  bool widens_last_access(const Place& place, const LaneAccess& access);

  std::uint32_t lane_ = 0;
  std::vector<Turn> turns_{1};
  std::uint32_t last_batch_ = 0;
  std::array<std::uint32_t, kWarpLanes> lane_turns_{};
  abi::ThreadStep total_;
  // These keep their elements from one warp to the next.
  std::vector<StepRuns> steps_;
  std::vector<Place> places_;
  std::vector<WarpAccess> accesses_;
  std::vector<Link> links_;  // For each access.
  std::size_t step_count_ = 0;
  std::size_t place_count_ = 0;
  std::size_t access_count_ = 0;
  // The running lane's last access, while the next may continue it.
  const Place* last_place_ = nullptr;
  std::uint32_t last_access_ = 0;
  std::uint64_t last_start_ = 0;
  std::uint64_t last_end_ = 0;
  std::uint64_t last_alignment_ = 0;
};

}  // namespace shmsim
