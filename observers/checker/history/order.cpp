#include "observers/checker/history/order.h"

#include <algorithm>
#include <limits>

#include "device/core/core.h"
#include "device/os/process.h"
#include "observers/checker/history/ledger.h"

namespace shmsim::checker {
namespace {

static_assert(kPipeCount < kLanesPerCore && raw(Pipe::scalar) == 0);

Actor::Pace pace_of(const AgentName& name) {
  if (name.kind != AgentKind::pipe) {
    return Actor::Pace::stepwise;
  }
  return name.pipe == Pipe::scalar || name.pipe == Pipe::vector ? Actor::Pace::steady
                                                                : Actor::Pace::overlapping;
}

bool orders_vector_pipe(const abi::Kernel& kernel) {
  return (kernel.flags & abi::kAutoSync) != 0 || kernel.arch == abi::Arch::dav_3510;
}

}  // namespace

Actor::Actor(const Agent& agent)
    : agent_(agent),
      scalar_(agent.name().kind == AgentKind::pipe && agent.name().pipe == Pipe::scalar),
      pace_(pace_of(agent.name())) {}

Ref Actor::release(Ledger& ledger) {
  const Ref known = release_.find(ledger.arena());
  return known != Ref::none ? known : release_.keep(ledger.arena(), ledger.publish(clock_));
}

const Shared<const FrozenClock>& Actor::frozen() {
  if (!frozen_) {
    frozen_ = new FrozenClock(clock_);
  }
  return frozen_;
}

void Actor::remember(const Meeting& meeting) {
  constexpr std::size_t kRemembered = 8;
  if (meetings_.size() == kRemembered) {
    meetings_.erase(meetings_.begin());
  }
  meetings_.push_back(meeting);
}

std::optional<Meeting> Actor::meeting_after(const Ledger& ledger, const Record& record) const {
  const auto found = std::ranges::find_if(meetings_, [&](const Meeting& meeting) {
    return meeting.ledger == ledger.id() && meeting.signal_begun.same_lane(record.begun) &&
           meeting.signal_begun.tick >= record.begun.tick;
  });
  if (found != meetings_.end()) {
    return *found;
  }
  return meetings_.empty() ? std::nullopt : std::optional(Meeting{meetings_.back().site});
}

void Order::forget(const Actor& actor) {
  const auto held = std::ranges::find(single_lanes_, &actor, &SingleLane::owner);
  if (held != single_lanes_.end()) {
    held->owner = nullptr;
  }
}

Lane Order::add_lanes() {
  const std::size_t first = last_ticks_.size();
  if (first + kLanesPerCore > std::numeric_limits<Lane>::max()) {
    give_up(ExitStatus::cannot_run, "--check cannot follow so many unordered threads and streams");
  }
  last_ticks_.resize(first + kLanesPerCore);
  return static_cast<Lane>(first);
}

Tick Order::next_tick(Lane lane) {
  if (last_ticks_[lane] == std::numeric_limits<Tick>::max()) {
    give_up(ExitStatus::cannot_run, "--check cannot follow over 4 billion steps of one core");
  }
  return ++last_ticks_[lane];
}

// The search goes round from where the last one stopped, so it is short for a launch that follows
// another, and takes the lanes that ended longest ago when it must take some.
Order::CoreLanes& Order::lanes_for_block(const Clock& start) {
  std::optional<std::size_t> idle;
  for (std::size_t step = 0; step < core_lanes_.size(); ++step) {
    const std::size_t index = (next_core_lanes_ + step) % core_lanes_.size();
    const CoreLanes& lanes = core_lanes_[index];
    if (lanes.running != nullptr) {
      continue;
    }
    if (start.knows({ProcessIndex::self, lanes.first, lanes.ended})) {
      next_core_lanes_ = index + 1;
      return core_lanes_[index];
    }
    idle = idle.value_or(index);
  }
  if (idle && core_lanes_.size() * kLanesPerCore >= kMaxCoreLanes) {
    next_core_lanes_ = *idle + 1;
    return core_lanes_[*idle];
  }
  return core_lanes_.emplace_back(CoreLanes{add_lanes()});
}

void Order::begin_block(const Core& core, CoreState& state, const Clock& start) {
  CoreLanes& lanes = lanes_for_block(start);
  lanes.running = &state;
  Clock clock = start;
  clock.move_to(lanes.first);
  know_own_lanes(clock);
  for (Lane index = 0; index < kPipeCount; ++index) {
    if (const auto pipe = static_cast<Pipe>(index); core.has(pipe)) {
      Actor& unit = actor(core.agent(pipe));
      unit.core_ = &state;
      unit.lane_ = lanes.first + index;
      unit.meetings_.clear();
      if (pipe == Pipe::vector) {
        unit.pace_ = orders_vector_pipe(*core.launch().kernel) ? Actor::Pace::steady
                                                               : Actor::Pace::overlapping;
      }
      unit.clock_to_change() = clock;
      if (unit.pace_ == Actor::Pace::steady) {
        tick(unit);
      }
    }
  }
}

const Clock& Order::end_block(const Core& core) {
  Actor& scalar_unit = actor(core.agent());
  const Lane first = scalar_unit.lane_;
  *std::ranges::find(core_lanes_, first, &CoreLanes::first) = {first, last_ticks_[first]};
  know_own_lanes(scalar_unit.clock_to_change());
  return scalar_unit.clock_;
}

void Order::know_own_lanes(Clock& clock) const {
  ClockPatch own = clock.own_lanes();
  std::copy_n(&last_ticks_[own.first], kLanesPerCore, own.ticks.begin());
  clock.raise(own);
}

CoreState* Order::core_running_on(Lane lane) const {
  const auto found = std::ranges::find(core_lanes_, lane, &CoreLanes::first);
  return found == core_lanes_.end() ? nullptr : found->running;
}

void Order::find_lane(Actor& actor) {
  auto taken = single_lanes_.end();
  if (single_lanes_.size() >= kSingleLanesBeforeReuse) {
    taken = std::ranges::find_if(single_lanes_, [&](const SingleLane& single) {
      return actor.clock_.knows({ProcessIndex::self, single.lane, last_ticks_[single.lane]});
    });
  }
  if (taken == single_lanes_.end() && single_lanes_.size() >= kMaxSingleLanes) {
    taken = std::ranges::find(single_lanes_, nullptr, &SingleLane::owner);
  }
  if (taken != single_lanes_.end()) {
    if (taken->owner != nullptr) {
      taken->owner->clock_to_change().leave_lane();
    }
    actor.lane_ = taken->lane;
    single_lanes_.erase(taken);
  } else {
    const bool spare = single_lanes_.size() % kLanesPerCore != 0;
    actor.lane_ = last_single_ = spare ? last_single_ + 1 : add_lanes();
  }
  single_lanes_.push_back({actor.lane_, &actor});
  actor.clock_to_change().move_to(actor.lane_);
}

void Order::tick(Actor& actor) {
  actor.clock_to_change().set_own(actor.lane_, next_tick(actor.lane_));
}

std::shared_ptr<const Snapshot> Order::mark(Actor& actor) {
  auto snapshot = std::allocate_shared<Snapshot>(Pooled<Snapshot>(), actor.clock_, actor.core_,
                                                 actor.scalar_, Epoch{});
  if (actor.core_ == nullptr) {
    return snapshot;
  }
  if (actor.pace_ == Actor::Pace::steady) {
    tick(actor);
  } else if (actor.pace_ == Actor::Pace::overlapping) {
    snapshot->clock.set_own(actor.lane_, last_ticks_[actor.lane_]);
  }
  if (actor.pace_ != Actor::Pace::stepwise) {
    snapshot->at = {ProcessIndex::self, actor.lane_, snapshot->clock.own(actor.lane_)};
  }
  return snapshot;
}

void Order::follow(Actor& actor, const Snapshot& snapshot, Edge edge) {
  Clock& clock = actor.clock_to_change();
  clock.join(snapshot.clock);
  if (actor.agent_.name().kind != AgentKind::pipe) {
    // A server works for all cores, and not as an engine of the one that commits.
    if (edge == Edge::issue && snapshot.of_scalar_unit &&
        actor.agent_.name().kind != AgentKind::hccl) {
      actor.core_ = snapshot.core;
      actor.issuer_ = snapshot.scalar_epoch();
    }
  } else {
    const bool of_own_scalar_unit = snapshot.of_scalar_unit && snapshot.core == actor.core_;
    follow_scalar_stores(actor, of_own_scalar_unit ? snapshot.scalar_epoch().tick : 0, edge);
  }
}

void Order::catch_up(Actor& follower, Actor& leader, Edge edge) {
  Clock& clock = follower.clock_to_change();
  clock.join(leader.clock_);
  const Tick reached = leader.now().tick;
  if (leader.is_steady()) {
    tick(leader);
  } else {
    clock.set_own(leader.lane_, last_ticks_[leader.lane_]);
  }
  follow_scalar_stores(follower, leader.scalar_ ? reached : 0, edge);
}

// `reached` is how far a pipe has just followed its own scalar unit, or 0.
void Order::follow_scalar_stores(Actor& pipe, Tick reached, Edge edge) {
  if (pipe.scalar_ && edge == Edge::drain) {
    complete_own_work(pipe);
  } else if (edge != Edge::issue && reached != 0) {
    const Lane stores = pipe.ub_store_lane();
    pipe.clock_.set_own(stores, std::max(pipe.clock_.own(stores), reached));
  }
}

void Order::complete_own_work(Actor& actor) {
  if (actor.core_ == nullptr) {
    return;
  }
  const Tick last = last_ticks_[actor.lane_];
  actor.clock_to_change().set_own(actor.scalar_ ? actor.ub_store_lane() : actor.lane_, last);
  if (actor.scalar_) {
    tick(actor);
  }
}

Interval Order::begin_operation(Actor& actor) {
  if (actor.pace_ == Actor::Pace::steady) {
    return {actor.now(), actor.now()};
  }
  Epoch begun = actor.issuer_;
  if (actor.pace_ == Actor::Pace::overlapping) {
    const Lane scalar = actor.clock_.own_lanes().first;
    begun = {ProcessIndex::self, scalar, actor.clock_.own(scalar)};
  } else {
    if (!actor.clock_.has_lane()) {
      find_lane(actor);
    }
    if (actor.core_ == nullptr) {
      tick(actor);
      begun = actor.now();
    }
  }
  return {begun, {ProcessIndex::self, actor.lane_, next_tick(actor.lane_)}};
}

void Order::end_operation(Actor& actor) {
  if (actor.pace_ == Actor::Pace::stepwise) {
    actor.clock_to_change().set_own(actor.lane_, last_ticks_[actor.lane_]);
  }
}

}  // namespace shmsim::checker
