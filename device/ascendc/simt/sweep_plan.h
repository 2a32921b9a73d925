// Whether the threads of a block may run side by side, and which bytes they will touch.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "device/base/function_ref.h"
#include "device/core/core.h"
#include "device/timing/warp_log.h"
#include "shmsim/sweep_abi.h"

namespace shmsim::simt {

// How many threads there are along each axis, and how many turns.
using SweepExtents = std::array<std::int64_t, abi::kSweepAxes>;

// An access to GM or UB that some thread may make.
struct PlannedAccess {
  bool writes() const { return origin.mode == AccessMode::write; }
  bool is_in_gm() const { return origin.space == Space::gm; }
  std::uint64_t address(const std::uint32_t (&thread)[3], std::int64_t turn) const {
    return origin.address +
           static_cast<std::uint64_t>(steps[0] * thread[0] + steps[1] * thread[1] +
                                      steps[2] * thread[2] + steps[abi::kTurnAxis] * turn);
  }
  // Visits ranges that cover what all threads touch in some turns, and as little else as is cheap.
  void for_each_stretch(SweepExtents extents, std::int64_t first_turn,
                        FunctionRef<void(GmRange)> visit) const;

  LaneAccess origin;  // That of the first thread in the first turn.
  std::array<std::int64_t, abi::kSweepAxes> steps;
  std::uint32_t number;  // Among the code's accesses.
  std::uint32_t piece;
  bool is_in_loop;
  bool rows_join;      // It is linear in the number of the thread.
  std::int64_t turns;  // At most.
  GmRange bounds;
  // What the warp's instruction moves. It is 0 if that of an earlier access takes these bytes
  // along.
  std::uint64_t instruction_bytes;
};

class SweepPlan {
 public:
  // False unless all accesses stay in the core's UB and its device's private memory, and no thread
  // writes what another touches.
  bool make(Core& core, const abi::Sweep& code, const void* arguments);

  const SweepExtents& extents() const { return extents_; }
  std::span<const PlannedAccess> accesses() const { return accesses_; }
  bool uses_ub() const { return uses_ub_; }
  // In GM, the lanes of each warp lie `steps[0]` apart, and that is not negative.
  bool has_even_lanes() const { return has_even_lanes_; }
  // How far on in GM each warp repeats the accesses of the one before, in lines of its own that it
  // reads once. 0 unless it is so.
  std::uint64_t warp_shift() const { return warp_shift_; }
  // Whether abi::Sweep::dense may run the warps from one to another, if they are whole.
  bool is_dense(std::uint32_t first_warp, std::uint32_t end_warp, std::int64_t turn) const {
    const std::int64_t step = room_.steps[0];
    const std::int64_t tightest = step < 0 ? end_warp * kWarpLanes - 1 : first_warp * kWarpLanes;
    return is_dense_ && room_.origin + step * tightest + room_.steps[abi::kTurnAxis] * turn > 0;
  }
  // It counts on a value that threads read again later, when other cores may have changed it.
  bool must_not_pause() const { return must_not_pause_; }

  // A warp's instructions follow from its pieces alone, if the same lanes run both pieces of each
  // such pair. Otherwise the log of the warp must put them together.
  bool needs_log() const { return needs_log_; }
  using PiecePair = std::array<std::uint32_t, 2>;
  std::span<const PiecePair> pieces_of_one_place() const { return pairs_; }

 private:
  bool try_moving_last(const Core& core, const abi::Sweep& code);
  bool make_anew(Core& core, const abi::Sweep& code);
  bool count_turns();
  bool is_linear_in_number(const std::int64_t* steps) const;
  bool add(Core& core, const abi::Sweep& code, std::uint32_t number,
           const abi::PlannedValue& address);
  bool keep_apart(const PlannedAccess& write, const PlannedAccess& other) const;
  std::uint64_t find_warp_shift() const;
  void find_instructions(const abi::Sweep& code);

  const abi::Sweep* movable_for_ = nullptr;  // The code of the last plan, if that may be moved.
  std::vector<abi::PlannedValue> values_;
  std::vector<abi::PlannedValue> last_values_;
  SweepExtents extents_{};
  abi::PlannedValue room_{};
  std::vector<PlannedAccess> accesses_;
  std::vector<PiecePair> pairs_;
  std::uint64_t warp_shift_ = 0;
  bool is_dense_ = false;
  bool uses_ub_ = false;
  bool has_even_lanes_ = true;
  bool must_not_pause_ = false;
  bool needs_log_ = false;
};

enum class SweepPart : std::uint8_t { before_loop, in_loop, behind_loop };
inline constexpr std::array kSweepParts = {SweepPart::before_loop, SweepPart::in_loop,
                                           SweepPart::behind_loop};
inline SweepPart part_of(const abi::Sweep& code, std::uint32_t piece) {
  return piece < code.first_loop_piece                           ? SweepPart::before_loop
         : piece < code.first_loop_piece + code.loop_piece_count ? SweepPart::in_loop
                                                                 : SweepPart::behind_loop;
}

}  // namespace shmsim::simt
