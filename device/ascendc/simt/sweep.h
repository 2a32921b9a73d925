// Runs all threads of an element-wise function side by side: see shmsim/sweep_abi.h.
//
// It keeps to the rounds of ThreadBlock, in each of which a thread runs until it ends or its budget
// is spent. A round first moves the data, turn by turn across all warps, as the host's caches like
// it. Then the cost model is given each warp's instructions, in the order of a warp's log.
#pragma once

#include <cstdint>
#include <vector>

#include "device/ascendc/simt/next_block.h"
#include "device/ascendc/simt/sweep_plan.h"
#include "device/core/vector_function.h"

namespace shmsim::simt {

// One serves block after block, and keeps its memory.
class Sweep {
 public:
  // For the first thread, before it has done anything. Returns false, with nothing changed, if the
  // threads must run one at a time. The last round is left to be charged.
  bool try_run(Core& core, ThreadMeter& meter, const abi::Sweep& code, const void* arguments);

 private:
  using LaneSet = abi::LaneSet;
  using Accesses = std::span<const PlannedAccess>;

  // Turns that follow each other, and in which the same lanes run the same pieces.
  struct Phase {
    std::int64_t first_turn = 0;
    std::uint32_t turns = 1;
    std::uint32_t row = 0;  // Of `in_phases_`.
  };

  // The accesses of a warp to GM, each with what it is in each turn of its phase.
  struct Visits {
    struct Origin {
      const PlannedAccess* access;
      const Phase* phase;
      std::uint32_t first_lane;
    };

    std::vector<Origin> origins;
    std::vector<EvenAccess> even;  // With the addresses of the warp that was priced last.
  };

  void prepare(const void* arguments);
  using Rows = std::array<unsigned char*, abi::kMostSweptAccesses>;
  abi::SweptBlock block_in_turn(std::int64_t turn, Rows& rows) const;
  void start_threads();
  void run_turns(std::int64_t most);
  bool is_worth_sharing() const;
  void run_warps(std::uint32_t first, std::uint32_t end, std::uint32_t turns);
  void prefetch(std::uint32_t first_warp, std::uint32_t end_warp, std::int64_t turn) const;
  std::int64_t budget_left(std::int64_t budget, std::uint32_t thread) const;

  void price_round();
  bool reads_later_writes() const;
  abi::ThreadStep steps_of(std::uint32_t warp) const;
  bool needs_log(std::uint32_t warp) const;
  std::uint32_t end_of_warps_like(std::uint32_t warp) const;
  void list_visits(std::uint32_t warp, Visits& visits) const;
  void price_visits(std::uint32_t warp, Visits& visits);
  void price_samples_in_ub(std::uint32_t warp);
  void price_lane_by_lane(const PlannedAccess& access, std::uint32_t warp, std::int64_t turn,
                          LaneSet lanes);
  void replay_warp(std::uint32_t warp, bool with_stamps);
  void replay_thread(std::uint32_t thread, bool with_stamps);
  void stamp_writes(const PlannedAccess& access, bool warps_are_alike);

  bool any_goes_on() const;

  // What lies outside the loop has one phase of one turn.
  std::span<const Phase> phases_of(SweepPart part) const;
  LaneSet lanes_of(std::uint32_t piece, std::uint32_t warp, const Phase& phase) const;
  std::uint64_t address_of(const PlannedAccess& access, std::uint32_t thread,
                           std::int64_t turn) const {
    return access.address(block_.thread_indices[thread], turn);
  }

  Core* core_ = nullptr;
  ThreadMeter* meter_ = nullptr;
  const abi::Sweep* code_ = nullptr;
  SweepPlan plan_;
  NextBlock next_block_;
  std::array<Accesses, 3> parts_;  // By SweepPart.
  abi::SweptBlock block_{};
  std::uint32_t threads_ = 0;
  std::uint32_t warps_ = 0;
  std::vector<std::byte> values_;
  std::array<LaneSet, kMaxThreadsPerBlock / kWarpLanes> going_on_{};

  // Of the round.
  std::int64_t first_turn_ = 0;
  std::uint32_t turns_ = 0;
  std::vector<Phase> phases_;
  std::vector<LaneSet> once_;       // By warp and piece.
  std::vector<LaneSet> in_phases_;  // By phase, warp and piece of the loop.
};

}  // namespace shmsim::simt
