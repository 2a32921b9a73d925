// What the checker keeps for one physical core while it runs a block.
#pragma once

#include <cstdint>

#include "observers/checker/doubts.h"
#include "observers/checker/history/order.h"
#include "observers/checker/load_runs.h"
#include "observers/checker/memory_map.h"
#include "observers/checker/polls.h"
#include "observers/checker/scalar_cache.h"
#include "observers/checker/trails.h"
#include "observers/checker/warp_order.h"

namespace shmsim {
struct Launch;
}

namespace shmsim::checker {

struct CoreState {
  Core& core;
  Actor& scalar_unit;
  BufferKeys& buffers;
  LaunchTag launch = {};
  const Launch* running = nullptr;
  ScalarCache cache = {};
  Polls polls = {};
  LoadRuns loads = {};
  Trails trails = {};
  WarpOrder warps = {};
  std::vector<Doubt> doubts = {};             // Open ones, oldest first.
  std::pair<OriginId, Epoch> last_wait = {};  // With the write that ended it.
  Source last_vector_call = {};
  std::array<const Actor*, kPipeCount> pipes = {};  // Null where the core lacks one.

  // After a wait, in which other cores have run.
  void prefetch() const {
    for (const Actor* pipe : pipes) {
      checker::prefetch(pipe, pipe != nullptr ? sizeof(Actor) : 0);
    }
    checker::prefetch(this, sizeof(*this));
    const std::span<const ClockPatch> patches = scalar_unit.clock().patches();
    checker::prefetch(patches.data(), patches.size_bytes());
    checker::prefetch(doubts.data(), doubts.size() * sizeof(Doubt));
  }
};

}  // namespace shmsim::checker
