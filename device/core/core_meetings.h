// Order between the cores of one launch: cross-core flags and SyncAll.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "device/core/core.h"
#include "device/order/gate.h"

namespace shmsim {

class KernelRun;

// A core of a launch, whether or not it has started.
struct CoreName {
  CoreType type;
  std::uint32_t index;  // GetBlockIdx().

  static CoreName of(const Core& core) { return {core.type(), core.index()}; }
  auto operator<=>(const CoreName&) const = default;
};

class CoreMeetings {
 public:
  explicit CoreMeetings(KernelRun& run) : run_(run) {}

  void set(Core& core, CrossCoreMode mode, Pipe pipe, EventId id);
  void wait(Core& core, Pipe pipe, EventId id);
  void sync_all(Core& core, bool vector_only);

 private:
  // Consecutive cores of one type.
  struct Span {
    CoreType type;
    std::uint32_t first;
    std::uint32_t count;

    auto operator<=>(const Span&) const = default;
  };

  // When each setter has set it once more, every target's counter goes up by one.
  struct Flag {
    Span setters;
    Span targets;
    std::uint32_t id;

    auto operator<=>(const Flag&) const = default;
  };

  struct Counter {
    Gate gate;
    // Under --check.
    std::uint64_t sets = 0;
    std::deque<Milestone> waits;
    bool overflows = false;

    bool has_room_for(const Milestone& set);
  };

  struct Barrier {
    std::vector<CoreName> arrived;
    std::vector<Milestone> arrivals;
    std::uint64_t round = 0;
    Milestone released;
    WaitList waiting;
  };

  Flag flag_of(const Core& core, CrossCoreMode mode, EventId id) const;
  void arrive(const Flag& flag, std::uint32_t setter, Agent& agent, Site site);
  Milestone gather(const std::vector<Milestone>& arrivals, std::uint64_t purpose);
  std::string who_is_missing(const Barrier& barrier, bool vector_only) const;

  KernelRun& run_;
  std::map<Flag, std::map<std::uint32_t, std::deque<Milestone>>> early_sets_;  // By setter.
  std::map<std::pair<CoreName, std::uint32_t>, Counter> counters_;
  std::array<Barrier, 2> barriers_;
};

}  // namespace shmsim
