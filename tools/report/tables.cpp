#include "tools/report/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "device/base/abridged.h"
#include "tools/report/quotes.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

constexpr bool kNumeric = true;

// Scales the shares so that the largest is 1, and puts that row first.
Table ranked(Table table) {
  std::ranges::stable_sort(table.rows, std::greater{}, &Table::Row::share);
  const double largest = table.rows.empty() ? 0 : table.rows.front().share;
  for (Table::Row& row : table.rows) {
    row.share = largest > 0 ? row.share / largest : 0;
  }
  return table;
}

// The time in which at least one span of a sort runs.
template <typename Counts>
Duration covered(const Track& track, Counts counts) {
  Duration total{};
  Cover cover({Time{}, kNever});
  for (const Span& span : track.spans) {
    if (counts(span)) {
      total += cover.add(span).duration();
    }
  }
  return total;
}

}  // namespace

std::string headline(const Trace& trace) {
  const std::size_t count = trace.processes.size();
  if (count == 0) {
    return "No events";
  }
  return fmt::format("{} on {} {} of {}: {} of simulated time, {} events", trace.program, count,
                     count == 1 ? "PE" : "PEs", trace.chip, time_text(trace.shown()), trace.events);
}

std::string l2_sentence(const Trace& trace) {
  const std::uint64_t total = trace.l2_hit_bytes + trace.l2_miss_bytes;
  return fmt::format(
      "L2 hit rate: {} of {}",
      percent_text(static_cast<double>(trace.l2_hit_bytes), static_cast<double>(total)),
      bytes_text(total));
}

Table kernel_table(const Trace& trace) {
  struct Launches {
    std::int64_t count = 0;
    Duration total{};
    Stretch longest{kNoTrack, {}, {}};
  };
  std::map<std::string, Launches> kernels;
  for (std::uint32_t id = 0; id < trace.tracks.size(); ++id) {
    for (const Span& scope : trace.tracks[id].scopes) {
      if (scope.kind != SpanKind::kernel) {
        continue;
      }
      Launches& launches = kernels[trace[scope.label].name];
      ++launches.count;
      launches.total += scope.duration();
      if (scope.duration() >= launches.longest.end - launches.longest.start) {
        launches.longest = {TrackId{id}, scope.start, scope.end};
      }
    }
  }
  Table table{"Kernels",
              {{"kernel"},
               {"launches", kNumeric},
               {"total", kNumeric},
               {"mean", kNumeric},
               {"longest", kNumeric},
               {"on"}}};
  for (const auto& [name, launches] : kernels) {
    const Stretch& longest = launches.longest;
    table.rows.push_back({{abridged(name), std::to_string(launches.count),
                           time_text(launches.total), time_text(launches.total / launches.count),
                           time_text(longest.end - longest.start), full_name(trace, longest.track)},
                          longest,
                          ratio(launches.total, trace.cycle)});
  }
  return ranked(std::move(table));
}

Table pipe_table(const Trace& trace) {
  std::map<CoreType, Duration> in_blocks;
  std::map<std::pair<CoreType, Pipe>, Cost> pipes;
  for (const Track& track : trace.tracks) {
    if (track.kind != AgentKind::pipe) {
      continue;
    }
    for (const Span& block : track.scopes) {
      in_blocks[track.core_type] += block.duration();
    }
    Cost& pipe = pipes[{track.core_type, track.pipe}];
    const Duration busy = covered(track, [](const Span& span) { return span.works(); });
    pipe.busy += busy;
    pipe.waiting +=
        covered(track, [](const Span& span) { return span.kind != SpanKind::handover; }) - busy;
    for (const auto& [label, cost] : track.costs) {
      pipe.count += cost.count;
    }
  }
  Table table{"Pipe use, as a share of the time that cores spend in blocks",
              {{"pipe"}, {"operations", kNumeric}, {"busy", kNumeric}, {"waiting", kNumeric}}};
  for (const auto& [which, pipe] : pipes) {
    const auto [type, name] = which;
    if (pipe.count != 0 || pipe.waiting > Duration{}) {
      table.rows.push_back(
          {{fmt::format("{}{}", type == CoreType::cube ? "cube " : "", name_of(name)),
            std::to_string(pipe.count), percent_of(pipe.busy, in_blocks[type]),
            percent_of(pipe.waiting, in_blocks[type])},
           {},
           ratio(pipe.busy, in_blocks[type])});
    }
  }
  return table;
}

Table link_table(const Trace& trace) {
  Table table{"Bytes per link", {{"from"}, {"to"}, {"bytes", kNumeric}}};
  for (const auto& [link, bytes] : trace.link_bytes) {
    table.rows.push_back({{fmt::format("PE {}", raw(link.first)),
                           fmt::format("PE {}", raw(link.second)), bytes_text(bytes)},
                          {},
                          static_cast<double>(bytes)});
  }
  return ranked(std::move(table));
}

Table wait_table(const Trace& trace) {
  // One row for each place and PE, so that the cores of one barrier do not fill the table.
  using Key = std::tuple<std::optional<PeId>, std::uint32_t, LabelId>;
  std::map<Key, std::pair<TrackId, const Span*>> longest;
  for (std::uint32_t id = 0; id < trace.tracks.size(); ++id) {
    const Track& track = trace.tracks[id];
    for (const Span& span : track.spans) {
      if (span.kind != SpanKind::wait || is_routine(trace, track, span)) {
        continue;
      }
      auto& [waiter, wait] =
          longest[{trace.processes.at(track.process).pe, track.process, span.label}];
      if (wait == nullptr || span.duration() > wait->duration()) {
        waiter = TrackId{id};
        wait = &span;
      }
    }
  }
  Table table{"Longest waits", {{"time", kNumeric}, {"who"}, {"in"}, {"at"}, {"waited for"}}};
  for (const auto& [place, found] : longest) {
    const auto [waiter, wait] = found;
    const Label& label = trace[wait->label];
    table.rows.push_back({{time_text(wait->duration()), full_name(trace, waiter), label.title(),
                           place_of(label.where), full_name(trace, waited_for(trace, *wait))},
                          Stretch{waiter, wait->start, wait->end},
                          ratio(wait->duration(), trace.cycle)});
  }
  return ranked(std::move(table));
}

Table line_table(const Trace& trace) {
  Quotes quotes(trace);
  std::map<std::tuple<std::string, std::uint32_t, std::string>, Cost> lines;
  for (const Track& track : trace.tracks) {
    if (track.kind == AgentKind::host) {
      continue;
    }
    for (const auto& [id, cost] : track.costs) {
      const Label& label = trace[id];
      lines[{label.where.file, label.where.line, quotes.of(label)}] += cost;
    }
  }
  Table table{
      "Source lines, in cycles summed over all pipes and queues",
      {{"line"}, {"busy", kNumeric}, {"waiting", kNumeric}, {"operations", kNumeric}, {"source"}}};
  for (const auto& [where, cost] : lines) {
    const auto& [file, line, text] = where;
    if (!file.empty()) {
      table.rows.push_back(
          {{place_of({file, "", line}), std::to_string(cycles_in(trace, cost.busy)),
            std::to_string(cycles_in(trace, cost.waiting)), std::to_string(cost.count), text},
           {},
           ratio(cost.busy + cost.waiting, trace.cycle)});
    }
  }
  return ranked(std::move(table));
}

Table path_cost_table(const Trace& trace, const CriticalPath& path) {
  struct Part {
    Duration total{};
    Stretch longest{kNoTrack, {}, {}};
  };
  std::map<std::pair<std::string, std::string>, Part> parts;
  for (const Step& step : path.steps) {
    const Label* label = step.span != nullptr ? &trace[step.span->label] : nullptr;
    Part& part = label != nullptr ? parts[{label->title(), place_of(label->where)}]
                                  : parts[{name_of(step.kind), ""}];
    part.total += step.duration();
    if (step.duration() > part.longest.duration()) {
      part.longest = step;
    }
  }
  Table table{fmt::format("Critical path of {}, by operation", time_text(path.total)),
              {{"time", kNumeric}, {"share", kNumeric}, {"operation"}, {"at"}}};
  for (const auto& [what, part] : parts) {
    table.rows.push_back(
        {{time_text(part.total), percent_of(part.total, path.total), what.first, what.second},
         part.longest,
         ratio(part.total, path.total)});
  }
  if (!path.steps.empty()) {
    const Step& first = path.steps.front();
    const Step& last = path.steps.back();
    table.notes.push_back(
        fmt::format("It runs from {} at {} to {} at {}.", full_name(trace, first.track),
                    time_text(first.start.time_since_epoch()), full_name(trace, last.track),
                    time_text(last.end.time_since_epoch())));
  }
  return ranked(std::move(table));
}

Table path_route_table(const Trace& trace, const CriticalPath& path) {
  std::vector<Stretch> visits;  // Each has the track on which the path leaves its PE.
  for (const Stretch& stretch : path.steps) {
    if (!visits.empty() && trace[visits.back().track].process == trace[stretch.track].process) {
      visits.back() = {stretch.track, visits.back().start, stretch.end};
    } else {
      visits.push_back(stretch);
    }
  }
  Table table{"Critical path, from PE to PE",
              {{"from", kNumeric}, {"for", kNumeric}, {"ending on"}}};
  for (const Stretch& visit : visits) {
    table.rows.push_back({{time_text(visit.start.time_since_epoch()),
                           time_text(visit.end - visit.start), full_name(trace, visit.track)},
                          visit,
                          ratio(visit.end - visit.start, path.total)});
  }
  return table;
}

std::vector<std::string> lines_of(const RecordedFinding& finding) {
  std::vector<std::string> lines;
  for (const Note& remark : finding.remarks) {
    const std::string place = remark.where.file.empty() ? "" : place_of(remark.where) + ": ";
    lines.push_back(lines.empty()
                        ? fmt::format("{}{}: {} [{}]", place, finding.error ? "error" : "warning",
                                      remark.text, finding.kind)
                        : fmt::format("{}note: {}", place, remark.text));
  }
  return lines;
}

}  // namespace shmsim::report_tool
