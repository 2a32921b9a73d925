#include "tools/report/assembler.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "device/findings/finding_text.h"

namespace shmsim::report_tool {
namespace {

namespace wire = trace::wire;

// 26 days. Sums of two times stay in range.
constexpr std::uint64_t kLongestTime = std::uint64_t{1} << 61;

Duration duration_of(std::uint64_t picoseconds) {
  expect(picoseconds < kLongestTime, "a time is out of range");
  return Duration(picoseconds);
}

template <typename Id>
Id lookup(const std::vector<Id>& ids, std::uint32_t number) {
  expect(number < ids.size(), "a track or a label is used before it is defined");
  return ids[number];
}

Track track_of(const wire::Track& track, std::uint32_t process) {
  expect(wire::AgentKind_IsValid(track.kind()) && wire::CoreType_IsValid(track.core_type()) &&
             wire::Pipe_IsValid(track.pipe()),
         "a track is of no known kind");
  return {process,
          static_cast<AgentKind>(track.kind()),
          static_cast<CoreType>(track.core_type()),
          static_cast<Pipe>(track.pipe()),
          track.index(),
          track.device()};
}

SourceLocation location_of(const wire::Location& where) {
  return {where.file(), where.function(), where.line(), where.column()};
}

SpanKind span_kind(wire::Event::Kind kind, const Track& track) {
  expect(wire::Event::Kind_IsValid(kind), "an event is of no known kind");
  if (kind == wire::Event::BEGIN) {
    return track.kind == AgentKind::pipe ? SpanKind::block : SpanKind::kernel;
  }
  static_assert(raw(SpanKind::call) == wire::Event::CALL);
  return static_cast<SpanKind>(kind);
}

// A wait for several tracks is recorded as one for each, and ended by the last.
bool prolongs(const Span& span, const Span& before) {
  return span.kind == before.kind && span.label == before.label && span.start == before.end &&
         span.kind == SpanKind::wait && before.cause != kNoTrack;
}

// Visits each track that something names, with the index of a span in it or kNoSpan.
template <typename Visit>
void for_each_reference(Trace& trace, Visit visit) {
  for (Track& track : trace.tracks) {
    for (Span& span : track.spans) {
      if (span.cause != kNoTrack) {
        visit(span.cause, span.write);
      }
    }
  }
  for (RecordedFinding& finding : trace.findings) {
    for (Remark& remark : finding.remarks) {
      if (remark.span) {
        visit(remark.span->track, remark.span->index);
      }
    }
  }
}

}  // namespace

void Assembler::add(const wire::Chunk& chunk) {
  Process& process = trace_.processes[chunk.process()];
  Numbering& numbering = numberings_[chunk.process()];
  if (chunk.has_identity()) {
    const wire::Identity& identity = chunk.identity();
    expect(identity.cycle() != 0, "a cycle takes no time");
    process.pe = identity.has_pe() ? std::optional(PeId{identity.pe()}) : std::nullopt;
    trace_.program = identity.program();
    trace_.chip = identity.chip();
    trace_.cycle = duration_of(identity.cycle());
    trace_.cube_cores = identity.cube_cores();
    trace_.vector_cores = identity.vector_cores();
  }
  for (const wire::Track& track : chunk.tracks()) {
    numbering.tracks.push_back(static_cast<TrackId>(trace_.tracks.size()));
    trace_.tracks.push_back(track_of(track, chunk.process()));
  }
  for (const wire::Label& label : chunk.labels()) {
    numbering.labels.push_back(share(label));
  }
  // A tally has no time, but a chunk ends where a kernel does.
  std::set<std::uint32_t> tracks_in_focus;
  for (const wire::Event& event : chunk.events()) {
    if (focus_ != nullptr) {
      if (!is_in_focus(event, numbering)) {
        continue;
      }
      tracks_in_focus.insert(event.track());
    }
    add_event(event, numbering);
    add_traffic(event, process);
  }
  for (const wire::Tally& tally : chunk.tallies()) {
    if (focus_ != nullptr && !tracks_in_focus.contains(tally.track())) {
      continue;
    }
    Track& track = trace_.tracks[raw(lookup(numbering.tracks, tally.track()))];
    Cost& cost = track.costs[lookup(numbering.labels, tally.label())];
    cost.count += tally.count();
    cost.busy += counted(duration_of(tally.duration()));
  }
  for (const wire::Finding& finding : chunk.findings()) {
    add_finding(finding, chunk.process());
  }
  process.ended |= chunk.last();
}

// The kernel before or after may touch a period at a single moment, so scopes go by their names.
bool Assembler::is_in_focus(const wire::Event& event, const Numbering& numbering) const {
  const Track& track = trace_.tracks[raw(lookup(numbering.tracks, event.track()))];
  if (event.kind() == wire::Event::BEGIN || event.kind() == wire::Event::END) {
    return focus_->includes(trace_[lookup(numbering.labels, event.label())]);
  }
  const Time start(duration_of(event.start()));
  const Time end = start + duration_of(event.duration());
  // A track is out of work from its last kernel on, and it matters who ends that.
  return focus_->includes(track, event.kind() == wire::Event::HANDOVER ? end : start, end);
}

// The reports add up durations over all tracks, and no such sum may overflow.
Duration Assembler::counted(Duration duration) {
  expect(duration < Duration::max() - total_, "its times add up to more than 100 days");
  total_ += duration;
  return duration;
}

LabelId Assembler::share(const wire::Label& label) {
  const auto [entry, fresh] =
      labels_.emplace(label.SerializeAsString(), static_cast<LabelId>(trace_.labels.size()));
  if (fresh) {
    trace_.labels.push_back({label.name(), label.callee(), location_of(label.where()),
                             label.has_source() ? std::optional(label.source()) : std::nullopt});
  }
  return entry->second;
}

void Assembler::add_event(const wire::Event& event, const Numbering& numbering) {
  const TrackId id = lookup(numbering.tracks, event.track());
  Track& track = trace_.tracks[raw(id)];
  const Time start(duration_of(event.start()));
  const Time end = start + duration_of(event.duration());
  ++trace_.events;
  trace_.end = std::max(trace_.end, end);
  if (event.kind() == wire::Event::END) {
    expect(!track.scopes.empty(), "something ends that has not begun");
    track.scopes.back().end = std::max(end, track.scopes.back().start);
    return;
  }
  Span span{start,
            end,
            event.amount(),
            kNoTrack,
            lookup(numbering.labels, event.label()),
            span_kind(event.kind(), track)};
  if (event.kind() == wire::Event::BEGIN) {
    span.end = kNever;
    track.scopes.push_back(span);
    return;
  }
  expect(event.cause_case() == wire::Event::CAUSE_NOT_SET ||
             event.amount() <= event.start() + event.duration(),
         "a wait is ended before the run began");
  const SpanId next{id, static_cast<std::uint32_t>(track.spans.size())};
  if (event.has_cause_track()) {
    span.cause = lookup(numbering.tracks, event.cause_track());
  } else if (event.has_cause_writer()) {
    writes_.add_wait(next, PeId{event.cause_writer().pe()},
                     track_of(event.cause_writer().track(), track.process));
  }
  if (event.l2_hit_bytes() != 0 || event.l2_miss_bytes() != 0) {
    track.cache_uses.push_back({start, event.l2_hit_bytes(), event.l2_miss_bytes()});
  }
  if (span.kind == SpanKind::operation) {
    Cost& cost = track.costs[span.label];
    ++cost.count;
    cost.busy += counted(span.duration());
  } else if (span.kind == SpanKind::wait) {
    track.costs[span.label].waiting += counted(span.duration());
  }
  if (event.has_cause_track() && !track.spans.empty() && prolongs(span, track.spans.back())) {
    track.spans.back().end = span.end;
    track.spans.back().cause = span.cause;
    track.spans.back().amount = span.amount;
    return;
  }
  track.spans.push_back(span);
  add_write(event, next);
  if (span.works()) {
    sightings_.add_work(track.process, next);
  }
  for (const wire::Touch& touch : event.touches()) {
    sightings_.add_touch(next, {touch.space(), touch.start(), touch.start() + touch.bytes()});
  }
}

void Assembler::add_write(const wire::Event& event, SpanId id) {
  const Span& span = trace_[id];
  std::optional<PeId> peer;
  for (const wire::Traffic& traffic : event.traffic()) {
    peer = traffic.sent() != 0 ? PeId{traffic.peer()} : peer;
  }
  if (event.has_landing()) {
    const Time first =
        Time(duration_of(event.start() + static_cast<std::uint64_t>(event.landing().first())));
    writes_.add_write(id, {first, first + duration_of(event.landing().spread())}, peer);
  } else if (peer) {
    writes_.add_write(id, {span.end, span.end}, peer);
  }
}

void Assembler::add_traffic(const wire::Event& event, const Process& process) {
  trace_.l2_hit_bytes += event.l2_hit_bytes();
  trace_.l2_miss_bytes += event.l2_miss_bytes();
  for (const wire::Traffic& traffic : event.traffic()) {
    expect(process.pe.has_value(), "a process has peers but no job");
    if (traffic.sent() != 0) {
      trace_.link_bytes[{*process.pe, PeId{traffic.peer()}}] += traffic.sent();
    }
    if (traffic.received() != 0) {
      trace_.link_bytes[{PeId{traffic.peer()}, *process.pe}] += traffic.received();
    }
  }
}

void Assembler::add_finding(const wire::Finding& finding, std::uint32_t process) {
  expect(!finding.remarks().empty(), "a finding has no text");
  RecordedFinding recorded{finding.kind(), finding.error(), {}};
  for (const wire::Finding::Remark& remark : finding.remarks()) {
    recorded.remarks.push_back(
        {{location_of(remark.where()), remark.text()},
         remark.has_source() ? std::optional(remark.source()) : std::nullopt});
  }
  const auto place = [](const RecordedFinding& of) {
    std::vector<SourceLocation> chain{of.remarks[0].where};
    for (std::size_t i = 1; i < of.remarks.size() && of.remarks[i].text.ends_with(kCalledFromHere);
         ++i) {
      chain.push_back(of.remarks[i].where);
    }
    return chain;
  };
  const auto same_place = [&](const RecordedFinding& other) {
    return other.kind == recorded.kind && other.error == recorded.error &&
           place(other) == place(recorded);
  };
  if (std::ranges::none_of(trace_.findings, same_place)) {
    trace_.findings.push_back(std::move(recorded));
    sightings_.add_finding(trace_, process);
  }
}

// An operation that has waited can start after the next one of its pipe.
void Assembler::sort_spans() {
  std::vector<std::vector<std::uint32_t>> new_indices(trace_.tracks.size());
  for (std::size_t id = 0; id < trace_.tracks.size(); ++id) {
    std::vector<Span>& spans = trace_.tracks[id].spans;
    if (std::ranges::is_sorted(spans, {}, &Span::start)) {
      continue;
    }
    std::vector<std::uint32_t> old_indices(spans.size());
    std::iota(old_indices.begin(), old_indices.end(), 0);
    std::ranges::stable_sort(old_indices, {}, [&](std::uint32_t old) { return spans[old].start; });
    std::vector<Span> sorted;
    new_indices[id].resize(spans.size());
    for (const std::uint32_t old : old_indices) {
      new_indices[id][old] = static_cast<std::uint32_t>(sorted.size());
      sorted.push_back(spans[old]);
    }
    spans = std::move(sorted);
  }
  for_each_reference(trace_, [&](TrackId& track, std::uint32_t& index) {
    if (index != kNoSpan && !new_indices[raw(track)].empty()) {
      index = new_indices[raw(track)][index];
    }
  });
}

void Assembler::name_processes() {
  std::map<std::uint32_t, std::uint32_t> first_devices;
  for (const Track& track : trace_.tracks) {
    if (track.kind == AgentKind::pipe || track.kind == AgentKind::stream) {
      const std::uint32_t first = first_devices.emplace(track.process, track.device).first->second;
      trace_.processes[track.process].has_many_devices |= track.device != first;
    }
  }
  std::uint32_t count = 0;
  for (auto& [number, process] : trace_.processes) {
    process.name =
        process.pe ? fmt::format("PE {}", raw(*process.pe)) : fmt::format("process {}", count++);
  }
}

// Processes reach the file in any order, which must not decide the ties in a report.
void Assembler::sort_tracks_by_pe() {
  std::vector<std::uint32_t> old_ids(trace_.tracks.size());
  std::iota(old_ids.begin(), old_ids.end(), 0);
  std::ranges::stable_sort(old_ids, {}, [&](std::uint32_t id) {
    const std::uint32_t process = trace_.tracks[id].process;
    return std::pair(trace_.processes.at(process).pe, process);
  });
  std::vector<TrackId> new_ids(old_ids.size());
  std::vector<Track> sorted;
  for (const std::uint32_t id : old_ids) {
    new_ids[id] = static_cast<TrackId>(sorted.size());
    sorted.push_back(std::move(trace_.tracks[id]));
  }
  trace_.tracks = std::move(sorted);
  for_each_reference(trace_, [&](TrackId& track, std::uint32_t&) { track = new_ids[raw(track)]; });
}

Trace Assembler::finish() {
  writes_.connect(trace_);
  sightings_.place(trace_);
  sort_spans();
  sort_tracks_by_pe();
  name_processes();
  for (Track& track : trace_.tracks) {
    for (Span& scope : track.scopes) {
      scope.end = std::min(scope.end, trace_.end);
      counted(scope.duration());
    }
  }
  trace_.periods =
      focus_ != nullptr ? focus_->periods() : std::vector<Period>{{Time{}, trace_.end}};
  return std::move(trace_);
}

}  // namespace shmsim::report_tool
