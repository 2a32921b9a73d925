#include "observers/checker/checker.h"

#include <limits>
#include <utility>

#include "device/core/core.h"
#include "device/core/launch.h"
#include "device/host/host.h"
#include "device/memory/window.h"
#include "observers/checker/message_order.h"
#include "observers/checker/phrases.h"

namespace shmsim::checker {
namespace {

constexpr Span kAllLines{0, round_down(std::numeric_limits<std::uint64_t>::max(), kCacheLineBytes)};

std::unique_ptr<Observer> make_checker(const Settings& settings) {
  if (!settings.check) {
    return nullptr;
  }
  return std::make_unique<Checker>();
}

[[maybe_unused]] const bool kRegistered = register_observer("checker", make_checker);

Span padded_span(const Allocation& allocation) {
  return span_of({allocation.range.start, allocation.padded_bytes});
}

}  // namespace

Checker::Checker() { running_ = this; }

std::size_t Checker::shared_bytes(std::uint32_t members) const {
  return MemoryMap::shared_bytes(members);
}

void Checker::on_join(const Fabric& fabric, std::span<std::byte> shared) {
  memory_.join(fabric, shared);
}

void Checker::on_leave(const Fabric& fabric) {
  accesses_.hear_complaints();
  Ledger& ledger = memory_.ledger_of(fabric);
  for (CoreState& core : cores_) {
    accesses_.end_load_runs(core.scalar_unit);
    accesses_.waits().close(core);
    core.polls.forget(ledger);
    core.cache.forget(ledger);
  }
  accesses_.waits().review();
  accesses_.waits().forget(ledger);
  reporter_.forget(ledger);
  memory_.leave(fabric);
}

// Finalizing frees what the program has not.
void Checker::on_unmap(const Window& window) {
  for (const Allocation& allocation : memory_.live_blocks(window)) {
    if (allocation.kind == AllocationKind::symmetric) {
      const Host& host = calling_host();
      retire(allocation, actor(host.agent).clock(), host.call);
    }
  }
  memory_.unmap(window);
}

void Checker::on_allocate(Agent&, const Allocation& allocation) {
  memory_.allocate(allocation);
  if (allocation.kind == AllocationKind::pinned) {
    PinnedBlocks::all().add(span_of(allocation.range));
  }
  memory_.ledger_at(allocation.range.start)
      .shadow()
      .clear(padded_span(allocation), [](const Record&) {});
}

void Checker::on_free(Agent& host, const Allocation& allocation, const HostCall& call) {
  if (allocation.kind != AllocationKind::library) {
    retire(allocation, actor(host).clock(), call);
  }
  memory_.free(allocation, call);
  if (allocation.kind == AllocationKind::pinned) {
    PinnedBlocks::all().remove(span_of(allocation.range));
  }
}

void Checker::retire(const Allocation& allocation, const Clock& clock, const HostCall& call) {
  Ledger& ledger = memory_.ledger_at(allocation.range.start);
  std::map<OriginId, Record> unfinished;
  ledger.shadow().clear(padded_span(allocation), [&](const Record& record) {
    if (!precedes(ledger, record, clock)) {
      unfinished.emplace(record.origin, record);
    }
  });
  for (const auto& [origin, record] : unfinished) {
    reporter_.report_still_in_use(ledger, record, call);
  }
}

void Checker::on_agent_end(Agent& agent) {
  order_.forget(actor(agent));
  if (agent.name().kind == AgentKind::host) {
    threads_.end_calls(actor(agent));
  }
}

void Checker::on_mark(Agent& agent, Milestone& milestone) {
  Actor& marker = actor(agent);
  accesses_.end_load_runs(marker);
  milestone.history = order_.mark(marker);
}

void Checker::on_follow(Agent& agent, const Milestone& milestone, Edge edge, Site site) {
  const auto* snapshot = static_cast<const Snapshot*>(milestone.history.get());
  const AgentKind kind = agent.name().kind;
  // A block's start and end are taken from its own events, as a core may run many.
  if (snapshot == nullptr ||
      (kind == AgentKind::pipe && edge == Edge::issue && !snapshot->of_scalar_unit) ||
      (kind == AgentKind::stream && edge == Edge::drain && snapshot->of_scalar_unit)) {
    return;
  }
  if (edge == Edge::issue && (kind == AgentKind::rdma || kind == AgentKind::udma)) {
    check_post(agent, milestone, site);
  }
  Actor& follower = actor(agent);
  accesses_.end_load_runs(follower);
  order_.follow(follower, *snapshot, edge);
  if (kind == AgentKind::pipe && milestone.agent->core() != agent.core() &&
      follower.core() != nullptr) {
    accesses_.waits().close(*follower.core());
  } else if (kind == AgentKind::stream && milestone.agent->name().kind == AgentKind::host) {
    feeders_[agent.name().index % LaunchTag::kStreams] =
        static_cast<std::uint16_t>(milestone.agent->name().index);
  }
  if (site && (edge == Edge::cross_core || kind == AgentKind::host)) {
    follower.remember({site});
  }
}

void Checker::on_catch_up(Agent& follower, Agent& leader, Edge edge, Site) {
  Actor& behind = actor(follower);
  Actor& ahead = actor(leader);
  accesses_.end_load_runs(ahead.is_scalar_unit() ? ahead : behind);
  order_.catch_up(behind, ahead, edge);
}

void Checker::check_post(const Agent& queue, const Milestone& posted, Site site) {
  const auto& poster = *static_cast<const Snapshot*>(posted.history.get());
  if (!poster.of_scalar_unit) {
    return;
  }
  const Post last = std::exchange(queue.state<Post>(), {poster.scalar_epoch(), site});
  if (!poster.clock.knows(last.epoch)) {
    reporter_.report_concurrent_posts(queue, *posted.agent, site, last.site);
  }
}

void Checker::on_pipe_barrier(Agent& pipe) { order_.complete_own_work(actor(pipe)); }

void Checker::on_thread_barrier(Core& core) { state_of(core).warps.pass_barrier(); }

bool Checker::finds_unordered(const Milestone& earlier, const Milestone& later) const {
  const auto snapshot_of = [](const Milestone& milestone) {
    return static_cast<const Snapshot*>(milestone.history.get());
  };
  return !snapshot_of(later)->clock.knows(snapshot_of(earlier)->at);
}

void Checker::on_host_call(Agent& host, const HostCall&) {
  Activity& activity = threads_.begin_call(calling_host().thread, actor(host));
  actor(host).polls = activity.polls > 0;
  for (const PinnedAccesses::Bounds& access : activity.pinned.take()) {
    if (!PinnedBlocks::all().carry_signals) {
      judge(host, access);
    }
  }
  accesses_.hear_complaints();
  accesses_.waits().review();
  MessageOrder::assume_received(actor(host));
}

void Checker::judge(Agent& host, const PinnedAccesses::Bounds& access) {
  Operation operation("", Pipe::scalar);
  operation.site = access.site;
  operation.touch(Space::gm, access.writes ? AccessMode::write : AccessMode::read,
                  Extent::contiguous(access.span.begin, access.span.bytes()));
  accesses_.begin(actor(host), operation);
  accesses_.end(actor(host), operation);
}

bool Checker::may_be_ordered(const Party& one, const Party& other) const {
  const auto thread_of = [&](const Party& party) -> std::uint16_t {
    const AgentName& agent = party.origin.agent;
    return agent.kind == AgentKind::host
               ? agent.index
               : feeders_[party.record.traits.of_core ? party.record.launch.stream
                                                      : agent.index % LaunchTag::kStreams];
  };
  return ThreadOrder::calls_are_seen && thread_of(one) != thread_of(other) &&
         (one.origin.is_foreign || other.origin.is_foreign);
}

void Checker::on_host_return(Agent& host) { MessageOrder::assume_sent(actor(host)); }

void Checker::on_kernel_begin(Agent& stream, const Launch& launch) {
  Clock clock = actor(stream).clock();
  clock.leave_lane();
  const std::uint32_t number = launch.internal ? 0 : reporter_.count_launch();
  kernels_[&launch] = {std::move(clock), {stream.name().index, number}};
}

void Checker::on_kernel_end(Agent& stream, const Launch& launch) {
  for (CoreState& state : cores_) {
    if (state.running == &launch) {
      on_block_end(state.core);  // It was stopped by a trap.
    }
  }
  actor(stream).clock_to_change().join(kernels_.extract(&launch).mapped().ended_blocks);
}

CoreState& Checker::state_of(Core& core) {
  Actor& scalar_unit = actor(core.agent());
  if (scalar_unit.core() != nullptr) {
    return *scalar_unit.core();
  }
  CoreState& state = cores_.emplace_back(CoreState{core, scalar_unit, memory_.buffers_of(core)});
  for (std::size_t index = 0; index < kPipeCount; ++index) {
    const auto pipe = static_cast<Pipe>(index);
    state.pipes[index] = core.has(pipe) ? &actor(core.agent(pipe)) : nullptr;
  }
  return state;
}

void Checker::on_block_begin(Core& core) {
  CoreState& state = state_of(core);
  const Kernel& kernel = kernels_.at(&core.launch());
  state.running = &core.launch();
  state.launch = kernel.tag;
  state.last_wait = {};
  order_.begin_block(core, state, kernel.start);
}

void Checker::on_block_end(Core& core) {
  CoreState& state = state_of(core);
  accesses_.flush(state, kAllLines);
  accesses_.settle(state);
  memory_.clear(state.buffers);
  kernels_.at(std::exchange(state.running, nullptr)).ended_blocks.join(order_.end_block(core));
}

void Checker::on_operation_begin(Agent& agent, const Operation& operation) {
  accesses_.begin(actor(agent), operation);
}

void Checker::on_operation_end(Agent& agent, const Operation& operation, const Outcome&) {
  accesses_.end(actor(agent), operation);
}

void Checker::on_cache_flush(Core& core, GmRange range, Site) {
  accesses_.flush(state_of(core),
                  range.bytes == 0 ? kAllLines : span_of(range).widened(kCacheLineBytes));
}

// A race that is being held back may be the cause of a hang.
void Checker::on_finding(const Finding& finding) {
  if (finding.kind == FindingKind::deadlock && finding.gravity == Gravity::certain) {
    settle_all();
  }
}

void Checker::on_idle() { accesses_.hear_complaints(); }

void Checker::on_exit() {
  accesses_.abandon();
  accesses_.hear_complaints();
  accesses_.waits().review();
}

void Checker::settle_all() {
  for (CoreState& core : cores_) {
    accesses_.settle(core);
  }
  accesses_.waits().review();
}

}  // namespace shmsim::checker
