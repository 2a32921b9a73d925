// What the checker keeps for one physical core while it runs a block.
#pragma once

#include <cstdint>

#include "tools/checker/memory_map.h"
#include "tools/checker/order.h"
#include "tools/checker/polls.h"
#include "tools/checker/scalar_cache.h"

namespace shmsim {
struct Launch;
}

namespace shmsim::checker {

struct CoreState {
  Core& core;
  Actor& scalar_unit;
  BufferKeys& buffers;
  std::uint32_t stream = 0;
  const Launch* running = nullptr;
  ScalarCache cache = {};
  Polls polls = {};
};

}  // namespace shmsim::checker
