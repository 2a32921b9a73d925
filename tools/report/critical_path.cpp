#include "tools/report/critical_path.h"

#include <algorithm>
#include <set>
#include <span>

namespace shmsim::report_tool {
namespace {

// How many later operations of a pipe can start before one is done.
constexpr std::size_t kDeepestOverlap = 256;

struct Point {
  TrackId track = kNoTrack;
  Time time{};
};

bool held_back(const Span& span) {
  return span.kind == SpanKind::wait || span.kind == SpanKind::handover;
}

// The spans that can have led to a point. If an operation ends there, later ones did not, although
// they may have started meanwhile.
std::span<const Span> history_of(const Trace& trace, Point point) {
  const std::vector<Span>& spans = trace[point.track].spans;
  const auto started = static_cast<std::size_t>(
      std::ranges::lower_bound(spans, point.time, {}, &Span::start) - spans.begin());
  for (std::size_t count = started; count > started - std::min(started, kDeepestOverlap); --count) {
    if (spans[count - 1].works() && spans[count - 1].end == point.time) {
      return {spans.data(), count};
    }
  }
  return {spans.data(), started};
}

const Span* last_wait(std::span<const Span> history, Time by) {
  const auto found = std::find_if(history.rbegin(), history.rend(), [&](const Span& span) {
    return held_back(span) && span.end <= by;
  });
  return found == history.rend() ? nullptr : &*found;
}

// For each period.
std::vector<Point> last_points(const Trace& trace) {
  std::vector<Point> points(trace.periods.size());
  for (std::uint32_t id = 0; id < trace.tracks.size(); ++id) {
    for (const Span& span : trace.tracks[id].spans) {
      const auto period = static_cast<std::size_t>(
          std::ranges::lower_bound(trace.periods, span.end, {}, &Period::end) -
          trace.periods.begin());
      if (period < points.size() && span.end > points[period].time) {
        points[period] = {TrackId{id}, span.end};
      }
    }
  }
  return points;
}

// Where operations overlap, the time goes to the later one.
void charge_operations(CriticalPath& path, std::span<const Span> spans, const Stretch& stretch) {
  Time until = stretch.end;
  for (auto span = spans.rbegin(); span != spans.rend(); ++span) {
    const Time start = std::max(span->start, stretch.start);
    const Time end = std::min(span->end, until);
    if (span->works() && start < end) {
      path.operations[span->label] += end - start;
      until = start;
    }
  }
}

void follow_back(CriticalPath& path, const Trace& trace, Point point, Time start) {
  std::set<const Span*> taken;  // Only a trace that contradicts itself leads round in a circle.
  while (point.track != kNoTrack && point.time > start) {
    const std::span<const Span> history = history_of(trace, point);
    const Span* wait = last_wait(history, point.time);
    const Stretch stretch{point.track, std::max(wait ? wait->end : start, start), point.time};
    if (stretch.start < stretch.end) {
      path.stretches.push_back(stretch);
      charge_operations(path, wait ? std::span(wait, std::to_address(history.end())) : history,
                        stretch);
    }
    if (wait == nullptr || !taken.insert(wait).second) {
      break;
    }
    // A wait whose cause is not in the trace stays on the path.
    point =
        wait->cause != kNoTrack ? Point{wait->cause, wait->end} : Point{point.track, wait->start};
  }
}

}  // namespace

CriticalPath find_critical_path(const Trace& trace) {
  CriticalPath path;
  const std::vector<Point> ends = last_points(trace);
  for (std::size_t period = ends.size(); period-- > 0;) {
    const Time start = trace.periods[period].start;
    path.total += std::max(ends[period].time, start) - start;
    follow_back(path, trace, ends[period], start);
  }
  std::ranges::reverse(path.stretches);
  path.other = path.total;
  for (const auto& [label, duration] : path.operations) {
    path.other -= duration;
  }
  return path;
}

TrackId waited_for(const Trace& trace, const Span& wait) {
  constexpr int kDeepestBarrier = 16;
  Point cause{wait.cause, wait.end};
  for (int depth = 0; depth < kDeepestBarrier && cause.track != kNoTrack &&
                      trace[cause.track].kind == AgentKind::junction;
       ++depth) {
    const Span* arrival = last_wait(history_of(trace, cause), cause.time);
    cause = arrival ? Point{arrival->cause, arrival->end} : Point{};
  }
  return cause.track;
}

bool is_routine(const Trace& trace, const Track& waiter, const Span& wait) {
  if (wait.cause == kNoTrack) {
    return false;
  }
  const Track& cause = trace[wait.cause];
  return waiter.kind == AgentKind::host
             ? cause.process == waiter.process
             : waiter.pipe != Pipe::scalar && waiter.shares_core_with(cause);
}

}  // namespace shmsim::report_tool
