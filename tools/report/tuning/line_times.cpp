#include "tools/report/tuning/line_times.h"

#include <algorithm>
#include <map>

#include "tools/report/critical_path.h"
#include "tools/report/quotes.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

std::map<LabelId, Cost> costs_without_overlap(const Trace& trace, const Track& track) {
  std::map<LabelId, Cost> costs;
  std::map<LabelId, Cost> in_runs = track.costs;
  Duration run_time{};
  Cover working({Time{}, kNever});
  Cover waiting({Time{}, kNever});
  for (const Span& span : track.spans) {
    if (span.kind == SpanKind::operation) {
      costs[span.label].busy += working.add(span).duration();
      in_runs[span.label].busy -= span.duration();
    } else if (span.kind == SpanKind::accesses) {
      run_time += working.add(span).duration();
    } else if (span.kind == SpanKind::wait && !is_routine(trace, track, span)) {
      costs[span.label].waiting += waiting.add(span).duration();
    }
  }
  // The steps of runs have only their sums, by which they share the time of the runs.
  Duration steps{};
  for (const auto& [label, cost] : in_runs) {
    steps += cost.busy;
  }
  const double share = std::min(ratio(run_time, steps), 1.0);
  for (const auto& [label, cost] : in_runs) {
    costs[label].busy += std::chrono::round<Duration>(cost.busy * share);
  }
  return costs;
}

}  // namespace

std::vector<LineTime> line_times_of(const Trace& trace) {
  Quotes quotes(trace);
  std::map<std::pair<std::string, std::uint32_t>, LineTime> lines;
  for (const Track& track : trace.tracks) {
    if (track.kind == AgentKind::host) {
      continue;
    }
    std::map<LineTime*, Cost> on_track;
    for (const auto& [id, cost] : costs_without_overlap(trace, track)) {
      const Label& label = trace[id];
      if (label.where.file.empty()) {
        continue;
      }
      const auto [entry, fresh] = lines.try_emplace({label.where.file, label.where.line});
      LineTime& line = entry->second;
      if (fresh) {
        line.where = label.where;
        line.text = quotes.of(label);
      }
      line.calls.insert(label.title());
      on_track[&line] += cost;
    }
    for (const auto& [line, cost] : on_track) {
      line->busy = std::max(line->busy, cost.busy);
      line->waiting = std::max(line->waiting, cost.waiting);
    }
  }
  std::vector<LineTime> in_order;
  for (auto& [place, line] : lines) {
    line.text_above = in_order.empty() ? "" : in_order.back().text;
    in_order.push_back(std::move(line));
  }
  return in_order;
}

}  // namespace shmsim::report_tool
