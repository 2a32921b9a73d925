#include "device/core/core_meetings.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "device/base/number_ranges.h"
#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/core/kernel_run.h"
#include "device/order/observer.h"

namespace shmsim {
namespace {

constexpr std::uint32_t kFlagIds = 16;
constexpr std::size_t kHighestCount = 15;

// Those of one stream, kept from launch to launch. Each serves one purpose, so it passes on no
// order that was not there anyway.
struct Junctions {
  std::map<std::uint64_t, std::shared_ptr<Agent>> by_purpose;
};

}  // namespace

CoreMeetings::Flag CoreMeetings::flag_of(const Core& core, CrossCoreMode mode, EventId id) const {
  const std::uint32_t pair = core.registers().block_index;
  const std::uint32_t per_pair = run_.shape().vector;
  const bool is_cube = core.type() == CoreType::cube;
  const Span cube{CoreType::cube, pair, run_.shape().cube};
  const Span vectors{CoreType::vector, pair * per_pair, per_pair};
  const std::uint32_t low_id = raw(id) % kFlagIds;
  switch (mode) {
    case CrossCoreMode::same_type: {
      const Span all{core.type(), 0, run_.count_of(core.type())};
      return {all, all, low_id};
    }
    case CrossCoreMode::vector_pair:
      return {vectors, vectors, low_id};
    case CrossCoreMode::whole_pair:
      return is_cube ? Flag{cube, vectors, low_id} : Flag{vectors, cube, low_id};
    case CrossCoreMode::one_vector:
      break;
  }
  // The cube core knows the second vector core's flags as 16 and up.
  if (is_cube) {
    return {cube, {CoreType::vector, vectors.first + raw(id) / kFlagIds % 2, 1}, low_id};
  }
  return {{CoreType::vector, core.index(), 1},
          cube,
          low_id + kFlagIds * core.registers().sub_block_index};
}

void CoreMeetings::set(Core& core, CrossCoreMode mode, Pipe pipe, EventId id) {
  if (mode == CrossCoreMode::vector_pair && core.type() != CoreType::vector) {
    return;
  }
  core.parts().pipes.then(
      pipe, [this, flag = flag_of(core, mode, id), setter = core.index(),
             site = core.site()](Agent& agent) { arrive(flag, setter, agent, site); });
}

void CoreMeetings::arrive(const Flag& flag, std::uint32_t setter, Agent& agent, Site site) {
  auto& waiting = early_sets_[flag];
  announce(&Observer::on_signal, agent, site);
  waiting[setter].push_back(agent.mark());
  if (waiting.size() < flag.setters.count) {
    return;
  }
  std::vector<Milestone> arrivals;
  for (auto& [index, sets] : waiting) {
    arrivals.push_back(std::move(sets.front()));
    sets.pop_front();
  }
  std::erase_if(waiting, [](const auto& entry) { return entry.second.empty(); });
  const Milestone all = gather(
      arrivals, std::uint64_t{flag.setters.first} << 32 | std::uint64_t{flag.setters.count} << 12 |
                    flag.id << 6 | raw(flag.setters.type) << 4 | raw(flag.targets.type) << 2 | 2);
  for (std::uint32_t i = 0; i < flag.targets.count; ++i) {
    const CoreName target{flag.targets.type, flag.targets.first + i};
    Counter& counter = counters_[{target, flag.id}];
    counter.gate.set(all);
    if (settings().check && ++counter.sets > kHighestCount && !counter.has_room_for(all)) {
      report(FindingKind::api_misuse, Gravity::fault, site,
             fmt::format("{} sets cross-core flag {} when {} earlier sets may not have been waited "
                         "for, which overflows its counter",
                         describe(agent), flag.id, kHighestCount),
             {{site.locate(),
               fmt::format(
                   "missing step: wait for a flag in the other direction after at most {} sets",
                   kHighestCount)}});
    }
    if (Core* core = run_.resident(target)) {
      core->parts().pipes.notify(all.time);
    }
  }
}

void CoreMeetings::wait(Core& core, Pipe pipe, EventId id) {
  const bool has_upper_ids =
      core.type() == CoreType::cube && core.chip().arch == abi::Arch::dav_3510;
  const std::uint32_t own_id = raw(id) % (has_upper_ids ? 2 * kFlagIds : kFlagIds);
  Counter& counter = counters_[{CoreName::of(core), own_id}];
  // Only sets that had arrived by now count: the others are early in the host's order alone.
  if (!settings().check && counter.gate.sets_before(core.agent(pipe).now()) > kHighestCount) {
    core.report(FindingKind::api_misuse, Gravity::fault, [&] {
      return fmt::format(
          "finds cross-core flag {} set more than {} times, which overflows its counter", own_id,
          kHighestCount);
    });
  }
  core.parts().pipes.wait(pipe, {&counter.gate, counter.gate.take_ticket(), Edge::cross_core,
                                 std::nullopt, "cross-core flag", own_id});
  if (settings().check) {
    core.parts().pipes.then(pipe,
                            [&counter](Agent& agent) { counter.waits.push_back(agent.mark()); });
  }
}

// Each set past the highest count must come after one more wait. A counter that has failed that
// once is not judged again.
bool CoreMeetings::Counter::has_room_for(const Milestone& set) {
  if (overflows) {
    return true;
  }
  overflows = waits.empty() || std::ranges::any_of(the<Observers>(), [&](const auto& observer) {
                return observer->finds_unordered(waits.front(), set);
              });
  if (!overflows) {
    waits.pop_front();
  }
  return !overflows;
}

Milestone CoreMeetings::gather(const std::vector<Milestone>& arrivals, std::uint64_t purpose) {
  Device& device = *run_.stream().device();
  Milestone all = arrivals.front();
  if (arrivals.size() > 1) {
    std::shared_ptr<Agent>& junction = run_.stream().state<Junctions>().by_purpose[purpose];
    if (junction == nullptr) {
      junction = Agent::create({.kind = AgentKind::junction}, &device);
    }
    for (const Milestone& arrival : arrivals) {
      junction->follow(arrival, Edge::cross_core);
    }
    all = junction->mark();
  }
  all.travel(device.timing().overhead(Overhead::cross_core_flag));
  return all;
}

void CoreMeetings::sync_all(Core& core, bool vector_only) {
  Barrier& barrier = barriers_[vector_only ? 1 : 0];
  const std::uint32_t own_type = run_.count_of(core.type());
  // The hardware waits for cube cores even where the launch has none.
  const std::uint32_t expected = vector_only || core.type() == CoreType::unified
                                     ? own_type
                                     : run_.count_of(CoreType::vector) + run_.launch().blocks();
  const std::uint64_t round = barrier.round;
  barrier.arrived.push_back(CoreName::of(core));
  announce(&Observer::on_signal, core.agent(), core.site());
  barrier.arrivals.push_back(core.agent().mark());
  if (barrier.arrivals.size() == expected) {
    barrier.released = gather(barrier.arrivals, vector_only ? 1 : 0);
    barrier.arrivals.clear();
    barrier.arrived.clear();
    ++barrier.round;
    barrier.waiting.notify(barrier.released.time);
  }
  const auto words = [&] { return who_is_missing(barrier, vector_only); };
  barrier.waiting.wait(core.agent(), {core.site(), words}, [&] { return barrier.round != round; });
  // The next round cannot end before this core has arrived at it.
  core.agent().follow(barrier.released, Edge::cross_core, core.site());
}

std::string CoreMeetings::who_is_missing(const Barrier& barrier, bool vector_only) const {
  if (!vector_only && run_.shape().cube == 0) {
    return "waiting in a barrier of all cores for cube cores, and this vector-only kernel has none";
  }
  std::string text;
  for (const CoreType type : {CoreType::vector, CoreType::unified, CoreType::cube}) {
    std::map<std::string_view, std::set<std::uint32_t>> missing;
    for (std::uint32_t i = 0; i < run_.count_of(type) && !(vector_only && type == CoreType::cube);
         ++i) {
      if (std::ranges::count(barrier.arrived, CoreName{type, i}) == 0) {
        missing[run_.resident({type, i})      ? "never arrived"
                : run_.has_started({type, i}) ? "ended without arriving"
                                              : "never got a core"]
            .insert(i);
      }
    }
    for (const auto& [why, cores] : missing) {
      text += fmt::format("; {} {}", numbered(type == CoreType::cube ? "cube core" : "core", cores),
                          why);
    }
  }
  return "waiting in a barrier of the kernel's cores" + text;
}

}  // namespace shmsim
