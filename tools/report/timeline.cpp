#include "tools/report/timeline.h"

#include <algorithm>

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

std::vector<Slice> slices_of(const std::vector<Span>& spans, const std::vector<Span>& more = {}) {
  std::vector<Slice> slices;
  const auto add = [&](const std::vector<Span>& from) {
    for (const Span& span : from) {
      if (span.kind != SpanKind::handover) {
        slices.push_back({span.start, span.end, &span});
      }
    }
  };
  add(spans);
  const std::ptrdiff_t middle = std::ssize(slices);
  add(more);
  std::ranges::inplace_merge(slices, slices.begin() + middle, {}, &Slice::start);
  Time until{};
  for (Slice& slice : slices) {
    slice.start = std::max(slice.start, until);
    until = slice.end = std::max(slice.end, slice.start);
  }
  return slices;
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

// The last slice that starts before a time. A scalar unit may have none, as its plain code is not
// recorded; its block, in the row above, then stands in.
std::optional<Arrow::End> slice_before(const Timeline& timeline, TrackId track, Time time) {
  for (std::uint32_t row = timeline.row_of_track[raw(track)];
       row != kNoRow && timeline.rows[row].track == track; --row) {
    const std::vector<Slice>& slices = timeline.rows[row].slices;
    const auto later = std::ranges::lower_bound(slices, time, {}, &Slice::start);
    if (later != slices.begin()) {
      return Arrow::End{row, *std::prev(later), time};
    }
  }
  return std::nullopt;
}

void add_arrows(Timeline& timeline, const Trace& trace, std::uint32_t row) {
  const Track& waiter = trace[timeline.rows[row].track];
  for (const Slice& slice : timeline.rows[row].slices) {
    if (slice.span->kind != SpanKind::wait || is_routine(trace, waiter, *slice.span)) {
      continue;
    }
    const TrackId cause = waited_for(trace, *slice.span);
    if (cause == kNoTrack || waiter.shares_core_with(trace[cause])) {
      continue;
    }
    if (const std::optional<Arrow::End> from = slice_before(timeline, cause, slice.end)) {
      timeline.arrows.push_back({*from, {row, slice, slice.end}});
    }
  }
}

}  // namespace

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
