// What the checker keeps for one physical core while it runs a block.
#pragma once

#include <cstdint>

#include "observers/checker/memory_map.h"
#include "observers/checker/order.h"
#include "observers/checker/polls.h"
#include "observers/checker/scalar_cache.h"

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
};

}  // namespace shmsim::checker
