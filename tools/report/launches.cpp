#include "tools/report/launches.h"

#include <algorithm>
#include <set>
#include <span>

namespace shmsim::report_tool {
namespace {

template <typename Record>
std::span<const Record> starting_in(const std::vector<Record>& records, const Span& block) {
  return {std::ranges::lower_bound(records, block.start, {}, &Record::start),
          std::ranges::lower_bound(records, block.end, {}, &Record::start)};
}

void spend(Activity& activity, LabelId place, Duration time) {
  if (time > Duration{}) {
    activity.time += time;
    activity.places[place] += time;
  }
}

// `periods` are in order and apart.
Duration overlap(const std::vector<Period>& periods, Period with) {
  Duration sum{};
  for (auto each = std::ranges::upper_bound(periods, with.start, {}, &Period::end);
       each != periods.end() && each->start < with.end; ++each) {
    sum += std::min(each->end, with.end) - std::max(each->start, with.start);
  }
  return sum;
}

Activity stalls_of(const Span& block, std::vector<const Span*> waits, std::vector<Period> active) {
  Activity stalled;
  if (waits.empty()) {
    return stalled;
  }
  std::ranges::stable_sort(waits, {}, &Span::start);
  join_overlapping(active);
  Cover cover({block.start, block.end});
  for (const Span* wait : waits) {
    const Period part = cover.add(*wait);
    spend(stalled, wait->label, part.duration() - overlap(active, part));
  }
  return stalled;
}

// Applies `change` to each time of one core, with the same time of another.
template <typename Change>
void for_each_time(CoreUse& use, const CoreUse& other, Change change) {
  const auto visit = [&](Activity& activity, const Activity& same) {
    change(activity.time, same.time);
    for (const auto& [place, time] : same.places) {
      change(activity.places[place], time);
    }
  };
  change(use.time, other.time);
  visit(use.stalled, other.stalled);
  for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    visit(use.pipes[pipe].busy, other.pipes[pipe].busy);
  }
}

void add_up(CoreUse& sum, const CoreUse& more) {
  for_each_time(sum, more, [](Duration& time, Duration other) { time += other; });
  sum.blocks += more.blocks;
  sum.in_all_blocks += more.in_all_blocks;
  sum.hit_bytes += more.hit_bytes;
  sum.miss_bytes += more.miss_bytes;
  for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    sum.pipes[pipe].operations += more.pipes[pipe].operations;
    sum.pipes[pipe].bytes += more.pipes[pipe].bytes;
  }
}

void deal_out(CoreUse& use, std::uint64_t cores) {
  if (use.blocks != 0) {
    const auto blocks = static_cast<std::int64_t>(use.blocks);
    const auto waves = static_cast<std::int64_t>((use.blocks + cores - 1) / cores);
    for_each_time(use, use, [&](Duration& time, Duration sum) {
      time = sum / blocks * waves + sum % blocks * waves / blocks;
    });
  }
}

}  // namespace

KernelUse& KernelUse::operator+=(const KernelUse& more) {
  name = more.name;
  launches += more.launches;
  duration += more.duration;
  blocks += more.blocks;
  on_unified_cores |= more.on_unified_cores;
  add_up(cube, more.cube);
  add_up(vector, more.vector);
  cube.longest_block += more.cube.longest_block;
  vector.longest_block += more.vector.longest_block;
  return *this;
}

// A block does not name its stream. It has its launch's label and starts within it, and where
// several launches fit, it is of the first that still lacks a block of its number.
std::vector<KernelLaunch> launches_of(const Trace& trace) {
  struct Begun {
    TrackId track;
    const Span* scope;
  };
  std::vector<Begun> all;
  for (std::uint32_t id = 0; id < trace.tracks.size(); ++id) {
    for (const Span& scope : trace.tracks[id].scopes) {
      all.push_back({TrackId{id}, &scope});
    }
  }
  std::ranges::stable_sort(all, {}, [&](const Begun& begun) {
    const std::uint32_t process = trace[begun.track].process;
    return std::tuple(trace.processes.at(process).pe, process, begun.scope->start,
                      begun.scope->kind);
  });

  struct Running {
    std::size_t launch;
    std::set<std::pair<CoreType, std::uint64_t>> blocks;
  };
  std::map<std::tuple<std::uint32_t, std::uint32_t, LabelId>, std::vector<Running>> by_place;
  std::vector<KernelLaunch> launches;
  for (const auto& [id, scope] : all) {
    const Track& track = trace[id];
    std::vector<Running>& running = by_place[{track.process, track.device, scope->label}];
    const Time now = scope->start;
    std::erase_if(running,
                  [&](const Running& each) { return launches[each.launch].scope->end < now; });
    if (scope->kind == SpanKind::kernel) {
      running.push_back({launches.size(), {}});
      launches.push_back({id, scope, {}});
      continue;
    }
    for (Running& each : running) {
      if (each.blocks.emplace(track.core_type, scope->amount).second) {
        launches[each.launch].blocks.push_back({id, scope});
        break;
      }
    }
  }
  return launches;
}

UseMeter::CoreName UseMeter::core_of(const Track& track) {
  return {track.process, track.device, track.core_type, track.index};
}

UseMeter::UseMeter(const Trace& trace)
    : trace_(trace), cube_cores_(trace.cube_cores), vector_cores_(trace.vector_cores) {
  for (const Track& track : trace.tracks) {
    if (track.kind == AgentKind::pipe) {
      PipeRecord& record = cores_[core_of(track)][raw(track.pipe)];
      record = {&track, track.cache_uses};
      std::ranges::sort(record.cache_uses, {}, &CacheUse::start);
      std::uint64_t& count = track.core_type == CoreType::vector ? vector_cores_ : cube_cores_;
      count = std::max(count, std::uint64_t{track.index} + 1);
    }
  }
}

CoreUse UseMeter::of(const KernelLaunch::Block& block) const {
  const Span& scope = *block.scope;
  CoreUse use;
  use.blocks = 1;
  use.time = use.in_all_blocks = use.longest_block = scope.duration();
  std::vector<Period> active;
  std::vector<const Span*> outside_waits;
  Duration scalar_time{};
  Time scalar_from = scope.start;
  const auto run_scalar_until = [&](Time end) {
    scalar_time += end - scalar_from;
    active.push_back({scalar_from, end});
  };
  for (const auto& [track, cache_uses] : cores_.at(core_of(trace_[block.core]))) {
    if (track == nullptr) {
      continue;
    }
    PipeUse& pipe = use.pipes[raw(track->pipe)];
    Cover cover({scope.start, scope.end});
    for (const Span& span : starting_in(track->spans, scope)) {
      if (span.works()) {
        const Period part = cover.add(span);
        spend(pipe.busy, span.label, part.duration());
        active.push_back(part);
      } else if (track->pipe == Pipe::scalar) {
        const Period part = cover.add(span);
        run_scalar_until(std::min(part.start, scope.end));
        scalar_from = part.end;
      }
      if (span.kind == SpanKind::operation) {
        ++pipe.operations;
        pipe.bytes += span.amount;
      } else if (span.kind == SpanKind::wait &&
                 (span.cause == kNoTrack || !track->shares_core_with(trace_[span.cause]))) {
        outside_waits.push_back(&span);
      }
    }
    for (const CacheUse& found : starting_in(cache_uses, scope)) {
      use.hit_bytes += found.hit_bytes;
      use.miss_bytes += found.miss_bytes;
    }
  }
  // Plain code leaves no event, so the scalar unit is busy whenever it does not wait.
  run_scalar_until(scope.end);
  use.pipes[raw(Pipe::scalar)].busy.time = scalar_time;
  use.stalled = stalls_of(scope, std::move(outside_waits), std::move(active));
  return use;
}

KernelUse UseMeter::of(const KernelLaunch& launch) const {
  KernelUse use;
  use.name = trace_[launch.scope->label].name;
  use.launches = 1;
  use.duration = launch.scope->duration();
  use.blocks = launch.scope->amount;
  for (const KernelLaunch::Block& block : launch.blocks) {
    // A block that a trap has stopped has no end of its own.
    Span scope = *block.scope;
    scope.end = std::min(scope.end, launch.scope->end);
    const CoreType type = trace_[block.core].core_type;
    CoreUse& cores = type == CoreType::vector ? use.vector : use.cube;
    add_up(cores, of(KernelLaunch::Block{block.core, &scope}));
    cores.longest_block = std::max(cores.longest_block, scope.duration());
    use.on_unified_cores |= type == CoreType::unified;
  }
  deal_out(use.cube, cube_cores_);
  deal_out(use.vector, vector_cores_);
  if (use.on_unified_cores) {
    use.vector = use.cube;
  }
  return use;
}

std::vector<KernelUse> kernels_of(const Trace& trace) {
  const UseMeter meter(trace);
  std::map<std::string, KernelUse> by_name;
  for (const KernelLaunch& launch : launches_of(trace)) {
    by_name[trace[launch.scope->label].name] += meter.of(launch);
  }
  std::vector<KernelUse> kernels;
  for (auto& [name, use] : by_name) {
    kernels.push_back(std::move(use));
  }
  std::ranges::stable_sort(kernels, std::greater{}, &KernelUse::duration);
  return kernels;
}

}  // namespace shmsim::report_tool
