// What the checker keeps for one physical core while it runs a block.
#pragma once

#include <cstdint>

#include "device/base/operation.h"
#include "tools/checker/order.h"
#include "tools/checker/polls.h"
#include "tools/checker/scalar_cache.h"

namespace shmsim {
struct Launch;
}

namespace shmsim::checker {

struct CoreState {
  static constexpr std::uint64_t kBufferKeys = 2 * kMiB;  // More than any buffer has bytes.
  static constexpr std::uint64_t kKeys = 16 * kBufferKeys;

  Core& core;
  Actor& scalar_unit;
  std::uint64_t first_key;  // Of its buffers, in the ledger of all buffers.
  std::uint32_t stream = 0;
  const Launch* running = nullptr;
  std::array<std::uint64_t, kSpaceCount> used_bytes = {};
  ScalarCache cache = {};
  Polls polls = {};

  std::uint64_t key_of(Space space) const { return first_key + raw(space) * kBufferKeys; }
};

}  // namespace shmsim::checker
