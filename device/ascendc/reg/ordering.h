// The order of a vector function's accesses to UB, under --check. Loads and stores run on pipelines
// of their own, and only a barrier or a common register keeps one behind an earlier store.
//
// A store after a load is not judged: it nearly always depends on the loaded value.
#pragma once

#include <cstdint>
#include <map>

#include "device/core/core.h"

namespace shmsim::ascendc::reg {

// `core.state<PendingStores>()`. A register is known by the address of its variable.
class PendingStores {
 public:
  // Only a load's first byte is sure to be meant.
  void load(Core& core, std::uint64_t address, const void* target);
  void store(Core& core, std::uint64_t address, std::uint64_t bytes, const void* source);
  void complete(bool for_loads);  // For later stores, at least.

 private:
  struct Store {
    std::uint64_t end;
    const void* source;
    Site site;
    std::uint64_t barriers;  // Before it.
  };

  const Store* last_before(std::uint64_t end) const;

  std::map<std::uint64_t, Store> stores_;  // By start.
  std::uint64_t barriers_ = 0;
};

}  // namespace shmsim::ascendc::reg
