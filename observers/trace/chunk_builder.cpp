#include "observers/trace/chunk_builder.h"

#include <algorithm>
#include <cerrno>
#include <map>
#include <set>
#include <utility>

#include "device/core/core.h"
#include "device/core/device.h"
#include "device/findings/finding_text.h"

namespace shmsim::trace {
namespace {

constexpr int kEventsPerChunk = 8192;
constexpr Duration kLongestGapInRun = std::chrono::nanoseconds(200);

static_assert(raw(AgentKind::hccl) == wire::HCCL && raw(Pipe::fixpipe) == wire::PIPE_FIX &&
              raw(CoreType::unified) == wire::UNIFIED_CORE);

std::uint64_t picoseconds(Duration duration) {
  return static_cast<std::uint64_t>(std::max(duration, Duration{}).count());
}
std::uint64_t picoseconds(Time time) { return picoseconds(time.time_since_epoch()); }

std::uint64_t key_of(std::uint32_t track, std::uint32_t label) {
  return std::uint64_t{track} << 32 | label;
}

void encode_location(const SourceLocation& where, wire::Location& location) {
  location.set_file(where.file);
  location.set_function(where.function);
  location.set_line(where.line);
  location.set_column(where.column);
}

}  // namespace

void encode(const AgentName& name, wire::Track& track) {
  track.set_kind(static_cast<wire::AgentKind>(name.kind));
  track.set_index(name.index);
  if (name.kind == AgentKind::pipe) {
    track.set_core_type(static_cast<wire::CoreType>(name.core_type));
    track.set_pipe(static_cast<wire::Pipe>(name.pipe));
  }
}

void ChunkBuilder::identify(std::optional<PeId> pe) {
  wire::Identity& identity = *chunk_.mutable_identity();
  if (pe) {
    identity.set_pe(raw(*pe));
  }
  identity.set_program(program_invocation_short_name);
  identity.set_chip(chip().name);
  identity.set_cycle(picoseconds(chip().cycle));
  identity.set_cube_cores(chip().cube_cores);
  identity.set_vector_cores(chip().vector_cores);
}

std::uint32_t ChunkBuilder::track_of(const Agent& agent) {
  std::optional<std::uint32_t>& number = state_of(agent).number;
  if (!number) {
    number = track_count_++;
    wire::Track& track = *chunk_.add_tracks();
    encode(agent.name(), track);
    if (agent.name().kind == AgentKind::pipe && agent.core() != nullptr) {
      track.set_index(agent.core()->physical_index());
    }
    if (agent.device() != nullptr) {
      track.set_device(raw(agent.device()->id()));
    }
  }
  return *number;
}

std::uint32_t ChunkBuilder::label_of(const char* name, Site site) {
  const auto [entry, fresh] = labels_.try_emplace({name, site});
  if (fresh) {
    wire::Label label;
    label.set_name(name);
    if (site) {
      label.set_callee(site.callee() != nullptr ? site.callee() : "");
      const SourceLocation where = site.locate();
      encode_location(where, *label.mutable_where());
      label.set_source(sources_.text_at(site, where));
    }
    // Costs are kept by line, so all callers of a helper share its labels.
    const auto [same, is_first] =
        labels_by_bytes_.try_emplace(label.SerializeAsString(), lines_.size());
    if (is_first) {
      lines_.push_back(label.where().line());
      *chunk_.add_labels() = std::move(label);
    }
    entry->second = same->second;
  }
  return entry->second;
}

wire::Event& ChunkBuilder::add(const Agent& agent, wire::Event::Kind kind, const char* name,
                               Site site, Time start, Time end) {
  if (chunk_.events_size() >= kEventsPerChunk) {
    flush_finished();
  }
  wire::Event& event = *chunk_.add_events();
  event.set_kind(kind);
  event.set_track(track_of(agent));
  event.set_label(label_of(name, site));
  event.set_start(picoseconds(start));
  event.set_duration(picoseconds(end - start));
  state_of(agent).open_run = kNoRun;
  return event;
}

void ChunkBuilder::open_run(const Agent& agent) {
  TrackState& track = state_of(agent);
  track.open_run = chunk_.events_size() - 1;
  if (!std::exchange(track.is_listed, true)) {
    with_runs_.push_back(&agent);
  }
}

wire::Event* ChunkBuilder::open_run_of(const Agent& agent) {
  const int place = state_of(agent).open_run;
  return place != kNoRun ? chunk_.mutable_events(place) : nullptr;
}

wire::Tally& ChunkBuilder::tally_of(std::uint32_t track, std::uint32_t label) {
  wire::Tally*& tally = tallies_[key_of(track, label)];
  if (tally == nullptr) {
    tally = chunk_.add_tallies();
    tally->set_track(track);
    tally->set_label(label);
  }
  return *tally;
}

void ChunkBuilder::extend(wire::Event& run, std::uint32_t label, Time start, Time end) {
  run.set_duration(std::max(run.duration(), picoseconds(end - Duration(run.start()))));
  run.set_amount(run.amount() + 1);
  wire::Tally& tally = tally_of(run.track(), label);
  tally.set_count(tally.count() + 1);
  tally.set_duration(tally.duration() + picoseconds(end - start));
}

wire::Event& ChunkBuilder::add_access(const Agent& agent, const char* name, Site site, Time start,
                                      Time end) {
  const std::uint32_t label = label_of(name, site);
  wire::Event* run = open_run_of(agent);
  if (run == nullptr || picoseconds(start - kLongestGapInRun) > run->start() + run->duration()) {
    run = &add(agent, wire::Event::ACCESSES, name, site, start, end);
    open_run(agent);
    state_of(agent).run_has_one_site = true;
  } else if (run->label() != label) {
    const bool one_line = lines_[run->label()] == lines_[label];
    if (std::exchange(state_of(agent).run_has_one_site, false) ||
        (!one_line && lines_[run->label()] != 0)) {
      run->set_label(label_of("loads and stores", one_line ? site : Site()));
    }
  }
  extend(*run, label, start, end);
  return *run;
}

wire::Event& ChunkBuilder::add_step(const Agent& agent, const char* function, Site call,
                                    const char* name, Site site, Time start, Time end) {
  wire::Event* run = open_run_of(agent);
  if (run == nullptr || run->label() != label_of(function, call)) {
    run = &add(agent, wire::Event::ACCESSES, function, call, start, end);
    open_run(agent);
  }
  extend(*run, label_of(name, site), start, end);
  return *run;
}

void ChunkBuilder::add(const Finding& finding, bool error) {
  wire::Finding& record = *chunk_.add_findings();
  record.set_kind(std::string(name_of(finding.kind)));
  record.set_error(error);
  const auto add_remark = [&](const SourceLocation& where, const std::string& text) {
    wire::Finding::Remark& remark = *record.add_remarks();
    encode_location(where, *remark.mutable_where());
    remark.set_text(text);
    remark.set_source(sources_.text_at(where));
  };
  add_remark(finding.where, finding.text);
  for (const Note& call : callers_as_notes(finding.where)) {
    add_remark(call.where, call.text);
  }
  for (const Note& note : finding.notes) {
    add_remark(note.where, note.text);
  }
}

void ChunkBuilder::flush(bool last) {
  if (!last && chunk_.events().empty() && chunk_.findings().empty() && chunk_.groups().empty() &&
      !chunk_.has_identity()) {
    return;
  }
  chunk_.set_process(file_.process());
  chunk_.set_last(last);
  recording_ = recording_ && chunk_.SerializeToString(&bytes_) && file_.append(bytes_);
  if (recording_) {
    courier_.deliver(bytes_);
  }
  tallies_.clear();
  for (const Agent* agent : std::exchange(with_runs_, {})) {
    state_of(*agent).open_run = kNoRun;
    state_of(*agent).is_listed = false;
  }
  chunk_.Clear();
}

void ChunkBuilder::flush_finished() {
  std::map<int, const Agent*, std::greater<>>
      open;  // The last first, as taking one moves those after.
  for (const Agent* agent : with_runs_) {
    if (const int place = state_of(*agent).open_run; place != kNoRun) {
      open.emplace(place, agent);
    }
  }
  std::map<AgentId, std::pair<const Agent*, wire::Event>> kept;
  for (const auto& [place, agent] : open) {
    kept.try_emplace(agent->id(), agent, chunk_.events(place));
    chunk_.mutable_events()->DeleteSubrange(place, 1);
  }
  // A report on one kernel knows when a tally happened only by the events beside it.
  std::set<std::uint32_t> kept_tracks;
  for (const auto& [id, run] : kept) {
    kept_tracks.insert(run.second.track());
  }
  std::vector<wire::Tally> kept_tallies;
  for (int place = chunk_.tallies_size(); place-- > 0;) {
    if (const wire::Tally& tally = chunk_.tallies(place); kept_tracks.contains(tally.track())) {
      kept_tallies.push_back(tally);
      tallies_.erase(key_of(tally.track(), tally.label()));
      chunk_.mutable_tallies()->SwapElements(place, chunk_.tallies_size() - 1);
      chunk_.mutable_tallies()->RemoveLast();
    }
  }
  flush();
  for (auto& [id, run] : kept) {
    *chunk_.add_events() = std::move(run.second);
    open_run(*run.first);
  }
  for (const wire::Tally& tally : kept_tallies) {
    tally_of(tally.track(), tally.label()) = tally;
  }
}

}  // namespace shmsim::trace
