// Happens-before inside one process: a clock for each agent, moved by the machine's edges.
//
// The scalar unit works in order, and ticks only when somebody may learn of it. So does the vector
// pipe, where the hardware or the compiler keeps its instructions apart.
// Hosts, streams and engine queues work in order, and tick for each operation. On the other pipes
// operations overlap: such a pipe's clock does not include its own work until a barrier, or a chain
// of flags, brings that back to it. A scalar store to UB has a lane of its own, because issuing an
// operation does not wait for it.
//
// Lanes belong to blocks, not to physical cores, so two kernels or two waves that happen to share a
// core gain no order from it. A lane passes to a new owner that already comes after its last tick.
// Only past kMaxCoreLanes or kMaxSingleLanes is one taken regardless from an owner that has ended,
// which can hide a race between the two.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "device/order/agent.h"
#include "observers/checker/history/clock.h"
#include "observers/checker/history/record.h"

namespace shmsim::checker {

class Ledger;
struct CoreState;

// A call by which an agent came after others, kept to explain why it was not enough.
struct Meeting {
  Site site;
  // If it saw a write: which.
  ArenaId ledger = ArenaId::none;
  OriginId signal = OriginId::none;
  Epoch signal_begun = {};
};

class Actor {
 public:
  enum class Pace : std::uint8_t { steady, stepwise, overlapping };

  explicit Actor(const Agent& agent);

  const Agent& agent() const { return agent_; }
  bool is_scalar_unit() const { return scalar_; }
  bool is_steady() const { return pace_ == Pace::steady; }
  bool is_overlapping() const { return pace_ == Pace::overlapping; }
  // For a pipe its core; for an engine queue the core that issued its current work.
  CoreState* core() const { return core_; }
  Lane ub_store_lane() const { return clock_.own_lanes().first + kLanesPerCore - 1; }

  // All that is complete before the agent's next operation starts.
  const Clock& clock() const { return clock_; }
  Epoch now() const { return {ProcessIndex::self, lane_, clock_.own(lane_)}; }
  Clock& clock_to_change() {
    release_.clear();
    frozen_.reset();
    return clock_;
  }
  Ref release(Ledger& ledger);  // The clock, published. The actor keeps the reference.
  const Shared<const FrozenClock>& frozen();

  void remember(const Meeting& meeting);
  // The first that followed the record's call on its own core, or else the latest.
  std::optional<Meeting> meeting_after(const Ledger& ledger, const Record& record) const;

  bool polls = false;  // A host's download, in its present call, decides whether a loop goes on.

 private:
  friend class Order;

  const Agent& agent_;
  bool scalar_;
  Pace pace_;
  Lane lane_ = 0;
  CoreState* core_ = nullptr;
  Epoch issuer_;  // Of an engine queue's current work.
  Clock clock_;
  NodeCache release_;
  Shared<const FrozenClock> frozen_;
  std::vector<Meeting> meetings_;  // The latest few, oldest first.
};

// The history in a milestone.
struct Snapshot {
  Clock clock;
  CoreState* core;
  bool of_scalar_unit;
  Epoch at;  // The agent's own latest.

  Epoch scalar_epoch() const {
    return {ProcessIndex::self, clock.own_lanes().first, clock.own_lanes().ticks.front()};
  }
};

struct Interval {
  Epoch begun;
  Epoch done;
};

class Order {
 public:
  static Actor& actor(const Agent& agent) {
    auto& kept = agent.state<std::optional<Actor>>();
    return kept ? *kept : kept.emplace(agent);
  }
  void forget(const Actor& actor);  // Its agent ends.

  void begin_block(const Core& core, CoreState& state, const Clock& start);
  const Clock& end_block(const Core& core);  // Returns all that the block did and knew.
  CoreState* core_running_on(Lane lane) const;

  std::shared_ptr<const Snapshot> mark(Actor& actor);
  void follow(Actor& actor, const Snapshot& snapshot, Edge edge);
  void catch_up(Actor& follower, Actor& leader, Edge edge);  // Both at once, within a core.
  void complete_own_work(Actor& actor);

  Interval begin_operation(Actor& actor);
  void end_operation(Actor& actor);
  // For a steady agent: what it does next is news to all who have heard from it so far.
  void tick(Actor& actor);

 private:
  static constexpr std::size_t kMaxCoreLanes = 160 * kLanesPerCore;
  static constexpr std::size_t kSingleLanesBeforeReuse = 128;
  static constexpr std::size_t kMaxSingleLanes = 512;

  struct CoreLanes {
    Lane first;
    Tick ended = 0;
    CoreState* running = nullptr;
  };
  struct SingleLane {
    Lane lane;
    Actor* owner;  // Null once it has ended.
  };

  void follow_scalar_stores(Actor& pipe, Tick reached, Edge edge);
  Lane add_lanes();
  CoreLanes& lanes_for_block(const Clock& start);
  void know_own_lanes(Clock& clock) const;
  void find_lane(Actor& actor);
  Tick next_tick(Lane lane);

  std::vector<Tick> last_ticks_;
  std::vector<CoreLanes> core_lanes_;
  std::size_t next_core_lanes_ = 0;
  std::vector<SingleLane> single_lanes_;  // In the order in which they were given out.
  Lane last_single_ = 0;
};

}  // namespace shmsim::checker
