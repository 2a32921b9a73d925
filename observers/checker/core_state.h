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
};

}  // namespace shmsim::checker
