// What the lanes of one warp have done, put together as the warp's instructions.
//
// The lanes run one after another here. On a card they run in lockstep, so the n-th time that each
// lane reaches a place is one instruction, and a warp runs a piece of code as often as its busiest
// lane does.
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

class WarpLog {
 public:
  // For compiled code. The steps stay there until a log takes them.
  static void note_step(abi::ThreadStep& step);

  void enter_lane(std::uint32_t lane) { lane_ = lane; }
  void note(const LaneAccess& access);
  void leave_lane();

  // The counts of all steps, each times the runs of the busiest lane.
  abi::ThreadStep total_steps() const;
  std::span<const WarpAccess> accesses() const { return {accesses_.data(), access_count_}; }
  void clear();

 private:
  struct StepRuns {
    const abi::ThreadStep* step;
    std::array<std::uint32_t, kWarpLanes> runs;
  };
  // The accesses that are made at one place in the code.
  struct Place {
    const void* site;
    const void* callers;
    Space space;
    AccessMode mode;
    std::array<std::uint32_t, kWarpLanes> made;  // By each lane.
    std::vector<std::uint32_t> accesses;
  };

  Place& place_of(const LaneAccess& access);
  bool widens_last_access(const Place& place, const LaneAccess& access);

  std::uint32_t lane_ = 0;
  std::vector<StepRuns> steps_;
  // These two keep their elements from one warp to the next.
  std::vector<Place> places_;
  std::vector<WarpAccess> accesses_;
  std::size_t place_count_ = 0;
  std::size_t access_count_ = 0;
  // The running lane's last access, while the next may continue it.
  const Place* last_place_ = nullptr;
  std::uint64_t last_start_ = 0;
  std::uint64_t last_end_ = 0;
  std::uint64_t last_alignment_ = 0;
};

}  // namespace shmsim
