#include "tools/report/critical_path.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <unordered_set>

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

using Spans = std::span<const Span>;

Spans started_before(Spans spans, Time time) {
  return {spans.begin(), std::ranges::lower_bound(spans, time, {}, &Span::start)};
}

bool is_serial(const Track& track) {
  return track.kind == AgentKind::pipe && track.pipe == Pipe::scalar;
}

// The last ones, which may still have been running.
Spans overlapping_end(const Track& track, Spans spans) {
  return spans.last(std::min(spans.size(), is_serial(track) ? 1 : kDeepestOverlap));
}

// What has brought a track's clock to a time, although later spans may have started meanwhile.
const Span* ending_at(const Track& track, Spans spans, Time time) {
  const Span* found = nullptr;
  for (const Span& span : overlapping_end(track, spans)) {
    if (span.end == time && (found == nullptr || span.works())) {
      found = &span;
    }
  }
  return found;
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

// Goes back through one period. Every turn moves back in time or uses up a wait, and only the
// period's start ends it, so the path is whole even for a trace that contradicts itself.
class Walk {
 public:
  Walk(const Trace& trace, std::vector<Step>& steps, Time start, Point end)
      : trace_(trace), steps_(steps), start_(start), now_(end.time) {
    enter(end.track);
  }

  void run() {
    while (now_ > start_) {
      if (history_.empty()) {
        pass_gap(start_);
        break;
      }
      const Span& span = history_.back();
      pass_gap(span.end);
      if (!held_back(span) || !follow(span)) {
        pass(span);
      }
    }
  }

 private:
  const Track& track() const { return trace_[track_]; }

  void enter(TrackId id, const Span* write = nullptr) {
    track_ = id;
    history_ = started_before(track().spans, now_);
    const bool has_begun = write != nullptr && write->start < now_;
    end_history_with(has_begun ? write : ending_at(track(), history_, now_));
  }

  void end_history_with(const Span* last) {
    if (last != nullptr) {
      history_ = {history_.data(), last + 1};
    }
  }

  void go_back_to(Time time, StepKind kind, const Span* span = nullptr) {
    time = std::max(time, start_);
    if (time < now_) {
      steps_.push_back({{track_, time, now_}, kind, span});
      now_ = time;
    }
  }

  // Where operations overlap, the time goes to the later one. One that reads a late write holds up
  // those behind it, although they may be under way before that write has landed.
  void pass(const Span& span) {
    history_ = history_.first(history_.size() - 1);
    const Span* late_write = nullptr;
    for (const Span& earlier : overlapping_end(track(), history_)) {
      if (earlier.write != kNoSpan && earlier.end > span.start && earlier.end < now_) {
        late_write = &earlier;
      }
    }
    if (late_write != nullptr) {
      go_back_to(late_write->end, StepKind::span, &span);
      return end_history_with(late_write);
    }
    go_back_to(span.start, StepKind::span, &span);
    history_ = started_before(history_, now_);
    // Those came after the operation, and start before it only because it has waited.
    while (!history_.empty() && held_back(history_.back()) && history_.back().end > now_ &&
           history_.back().write == kNoSpan) {
      history_ = history_.first(history_.size() - 1);
    }
    if (!history_.empty() && history_.back().end < now_) {
      const Spans running = overlapping_end(track(), history_);
      end_history_with(&*std::ranges::max_element(running, {}, [&](const Span& earlier) {
        return std::tuple(earlier.end <= now_, earlier.end, earlier.works());
      }));
    }
  }

  void pass_gap(Time since) {
    if (track().kind != AgentKind::pipe) {
      return go_back_to(since,
                        track().kind == AgentKind::host ? StepKind::host_call : StepKind::launch);
    }
    if (track().pipe != Pipe::scalar) {
      return go_back_to(
          since, track().pipe == Pipe::vector ? StepKind::vector_code : StepKind::scalar_code);
    }
    const std::vector<Span>& blocks = track().scopes;
    auto block =
        std::ranges::partition_point(blocks, [&](auto& each) { return each.start < now_; });
    for (; block != blocks.begin() && now_ > since; --block) {
      go_back_to(std::max(since, block[-1].end), StepKind::launch);
      go_back_to(std::max(since, block[-1].start), StepKind::scalar_code);
    }
    go_back_to(since, StepKind::launch);
  }

  bool follow(const Span& hold) {
    const Origin origin = origin_of(trace_, hold);
    if (origin.track == kNoTrack || hold.end > now_ || !followed_.insert(&hold).second) {
      return false;
    }
    track_ = origin.track;
    go_back_to(origin.time, StepKind::on_its_way, origin.span);
    enter(origin.track, origin.span);
    return true;
  }

  const Trace& trace_;
  std::vector<Step>& steps_;  // The latest first.
  const Time start_;
  Time now_;
  TrackId track_ = kNoTrack;
  Spans history_;  // Of the track, up to the span that comes next.
  std::unordered_set<const Span*> followed_;
};

// A flag that is set at that moment, or else the work that ends there.
const Span* last_act(const Track& track, Time time) {
  const Spans at_once = std::ranges::equal_range(track.spans, time, {}, &Span::start);
  const auto call = std::ranges::find(at_once, SpanKind::call, &Span::kind);
  if (call != at_once.end()) {
    return &*call;
  }
  const Span* last = ending_at(track, started_before(track.spans, time), time);
  return last != nullptr && last->works() ? last : nullptr;
}

}  // namespace

const char* name_of(StepKind kind) {
  constexpr const char* kNames[] = {"an operation",         "a signal on its way",
                                    "scalar code",          "code on the vector pipe",
                                    "overhead of launches", "overhead of host calls"};
  return kNames[raw(kind)];
}

CriticalPath find_critical_path(const Trace& trace) {
  CriticalPath path;
  const std::vector<Point> ends = last_points(trace);
  for (std::size_t period = ends.size(); period-- > 0;) {
    const Time start = trace.periods[period].start;
    if (ends[period].time > start) {
      path.total += ends[period].time - start;
      Walk(trace, path.steps, start, ends[period]).run();
    }
  }
  std::ranges::reverse(path.steps);
  return path;
}

Origin origin_of(const Trace& trace, const Span& wait) {
  constexpr int kDeepestBarrier = 16;
  const Span* hold = &wait;
  for (int depth = 0; depth < kDeepestBarrier && hold != nullptr && hold->cause != kNoTrack;
       ++depth) {
    const Track& cause = trace[hold->cause];
    if (hold->write != kNoSpan) {
      const Span& write = cause.spans[hold->write];
      return {hold->cause, std::min(write.end, hold->end), &write};
    }
    const Time time = hold->end - Duration(hold->amount);
    if (cause.kind != AgentKind::junction) {
      return {hold->cause, time, last_act(cause, time)};
    }
    const auto later = std::ranges::partition_point(
        cause.spans, [&](const Span& arrival) { return arrival.end <= time; });
    hold = later != cause.spans.begin() ? &later[-1] : nullptr;
  }
  return {};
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
