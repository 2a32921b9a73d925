#include "tools/report/timeline.h"

#include <algorithm>
#include <queue>

#include "tools/report/critical_path.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

std::vector<TrackId> tracks_in_order(const Trace& trace) {
  std::vector<TrackId> ids;
  for (std::uint32_t id = 0; id < trace.tracks.size(); ++id) {
    if (trace.tracks[id].kind != AgentKind::junction) {
      ids.push_back(TrackId{id});
    }
  }
  std::ranges::stable_sort(ids, {}, [&](TrackId id) {
    const Track& track = trace[id];
    return std::tuple(trace.processes.at(track.process).pe, track.process, track.kind, track.device,
                      track.core_type, track.index, track.pipe);
  });
  return ids;
}

// Of spans by start.
std::vector<Slice> without_overlap(const std::vector<const Span*>& spans) {
  std::vector<Slice> slices;
  using Running = std::pair<Time, std::size_t>;  // Its end, and its place in `spans`.
  std::priority_queue<Running, std::vector<Running>, std::greater<>> running;
  Time shown_until{};
  const auto show_first = [&](Time until) {
    const Span* span = spans[running.top().second];
    slices.push_back({std::max(span->start, shown_until), until, span});
    shown_until = until;
  };
  for (std::size_t next = 0; next <= spans.size(); ++next) {
    const Time start = next < spans.size() ? spans[next]->start : kNever;
    for (; !running.empty() && running.top().first <= start; running.pop()) {
      show_first(running.top().first);
    }
    if (next == spans.size()) {
      break;
    }
    if (!running.empty() && spans[next]->end < running.top().first &&
        std::max(shown_until, spans[running.top().second]->start) < start) {
      show_first(start);
    }
    running.emplace(spans[next]->end, next);
  }
  return slices;
}

std::vector<Slice> slices_of(const std::vector<Span>& spans, const std::vector<Span>& more = {}) {
  std::vector<const Span*> shown;
  for (const std::vector<Span>* from : {&spans, &more}) {
    for (const Span& span : *from) {
      if (span.kind != SpanKind::handover) {
        shown.push_back(&span);
      }
    }
  }
  if (!std::ranges::is_sorted(shown, {}, &Span::start)) {
    std::ranges::stable_sort(shown, {}, &Span::start);
  }
  return without_overlap(shown);
}

void add_rows(Timeline& timeline, const Trace& trace, TrackId id) {
  const Track& track = trace[id];
  const bool has_blocks = track.kind == AgentKind::pipe && !track.scopes.empty();
  if (has_blocks) {
    timeline.rows.push_back({id, core_name(trace, track), slices_of(track.scopes)});
  }
  std::vector<Slice> slices =
      has_blocks ? slices_of(track.spans) : slices_of(track.spans, track.scopes);
  if (!slices.empty()) {
    timeline.rows.push_back({id, local_name(trace, track), std::move(slices)});
  } else if (!has_blocks) {
    return;
  }
  timeline.row_of_track[raw(id)] = static_cast<std::uint32_t>(timeline.rows.size() - 1);
}

void add_arrows(Timeline& timeline, const Trace& trace, std::uint32_t row) {
  const Track& waiter = trace[timeline.rows[row].track];
  for (const Slice& slice : timeline.rows[row].slices) {
    const Span& wait = *slice.span;
    if (wait.kind != SpanKind::wait || slice.end != wait.end || is_routine(trace, waiter, wait)) {
      continue;
    }
    const std::optional<Arrow::End> from = source_of(timeline, trace, wait);
    if (!from) {
      continue;
    }
    const Track& cause = trace[timeline.rows[from->row].track];
    if (waiter.kind != AgentKind::pipe || !waiter.shares_core_with(cause)) {
      timeline.arrows.push_back({*from, {row, slice, slice.end}});
    }
  }
}

}  // namespace

std::vector<Slice>::const_iterator slice_of(const Row& row, const Span& span) {
  const auto ending = std::ranges::equal_range(row.slices, span.end, {}, &Slice::end);
  const auto own = std::ranges::find(ending, &span, &Slice::span);
  return own != ending.end() ? own : std::min(ending.begin(), std::prev(row.slices.end()));
}

// Where no span has ended the wait, the last slice before stands in. Plain scalar code is not
// recorded, so for a scalar unit that is its block, in the row above.
std::optional<Arrow::End> source_of(const Timeline& timeline, const Trace& trace,
                                    const Span& wait) {
  const Origin origin = origin_of(trace, wait);
  std::uint32_t row = origin.track != kNoTrack ? timeline.row_of_track[raw(origin.track)] : kNoRow;
  if (row == kNoRow) {
    return std::nullopt;
  }
  if (origin.span != nullptr) {
    return Arrow::End{row, *slice_of(timeline.rows[row], *origin.span), origin.time};
  }
  row -= row > 0 && timeline.rows[row - 1].track == origin.track ? 1 : 0;
  const std::vector<Slice>& slices = timeline.rows[row].slices;
  const auto later = std::ranges::lower_bound(slices, origin.time, {}, &Slice::start);
  if (later == slices.begin()) {
    return std::nullopt;
  }
  return Arrow::End{row, later[-1], std::min(origin.time, later[-1].end)};
}

Timeline lay_out(const Trace& trace) {
  Timeline timeline;
  timeline.row_of_track.assign(trace.tracks.size(), kNoRow);
  for (const TrackId id : tracks_in_order(trace)) {
    add_rows(timeline, trace, id);
  }
  for (std::uint32_t row = 0; row < timeline.rows.size(); ++row) {
    add_arrows(timeline, trace, row);
  }
  std::ranges::stable_sort(timeline.arrows, {}, [](const Arrow& arrow) { return arrow.to.time; });
  return timeline;
}

}  // namespace shmsim::report_tool
