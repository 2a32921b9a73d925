#include "tools/report/sightings.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <span>
#include <tuple>
#include <utility>

#include "device/findings/finding_text.h"

namespace shmsim::report_tool {
namespace {

// The first agent that a remark names.
struct Actor {
  std::optional<PeId> pe;
  AgentKind kind;
  std::optional<std::uint32_t> index;  // For a core, GetBlockIdx().
  bool is_cube;
  std::string pipe;  // The scalar unit's name also stands for its whole core.
};

std::optional<Actor> actor_in(const std::string& text) {
  static const std::regex pattern(
      R"(\b(?:PE (\d{1,9}) )?(?:(host|stream|SDMA|RDMA|UDMA|HCCL)\b(?: thread)?(?: (\d{1,9}))?|)"
      R"((cube )?core (\d{1,9})(?: \((\w{1,4})\))?))");
  static const std::map<std::string, AgentKind> kinds = {
      {"host", AgentKind::host}, {"stream", AgentKind::stream}, {"SDMA", AgentKind::sdma},
      {"RDMA", AgentKind::rdma}, {"UDMA", AgentKind::udma},     {"HCCL", AgentKind::hccl},
      {"", AgentKind::pipe}};
  std::smatch parts;
  if (!std::regex_search(text, parts, pattern)) {
    return std::nullopt;
  }
  const auto number = [&](int part) {
    return parts[part].matched ? std::optional<std::uint32_t>(std::stoi(parts[part]))
                               : std::nullopt;
  };
  return Actor{number(1) ? std::optional(PeId{*number(1)}) : std::nullopt, kinds.at(parts[2]),
               number(3) ? number(3) : number(5), parts[4].matched,
               parts[6].matched ? parts[6].str() : std::string(name_of(Pipe::scalar))};
}

bool is_same_place(const SourceLocation& one, const SourceLocation& other) {
  return one.line == other.line && one.column == other.column && one.file == other.file;
}

}  // namespace

class Sightings::Search {
 public:
  // `partner` is the other party. It may be at the same place, as in two turns of a loop.
  Search(const Sightings& all, const Trace& trace, const Moment& moment, const Remark& remark,
         std::optional<SpanId> partner)
      : all_(all),
        partner_(partner),
        trace_(trace),
        moment_(moment),
        remark_(remark),
        actor_(actor_in(remark.text)) {
    for (const Label& label : trace.labels) {
      is_here_.push_back(!remark.where.file.empty() && is_same_place(label.where, remark.where));
    }
  }

  std::optional<SpanId> best() const {
    std::optional<SpanId> best;
    for (std::uint32_t id = 0; id < trace_.tracks.size(); ++id) {
      const Track& track = trace_.tracks[id];
      if (!may_act(track)) {
        continue;
      }
      const bool has_costs_here = std::ranges::any_of(
          track.costs, [&](const auto& cost) { return is_here_[raw(cost.first)]; });
      const std::vector<Period> blocks = blocks_of(track);
      for (std::uint32_t index = 0; index < track.spans.size(); ++index) {
        const SpanId span{TrackId{id}, index};
        if (span != partner_ && is_here(trace_[span], has_costs_here) &&
            is_inside(trace_[span].start, blocks) && (!best || fit(span) > fit(*best))) {
          best = span;
        }
      }
    }
    return best;
  }

 private:
  bool may_act(const Track& track) const {
    const bool on_its_pe = actor_ && actor_->pe
                               ? trace_.processes.at(track.process).pe == actor_->pe
                               : track.process == moment_.process;
    if (!on_its_pe || !actor_) {
      return on_its_pe;
    }
    return track.kind == actor_->kind &&
           (track.kind == AgentKind::pipe ? (track.core_type == CoreType::cube) == actor_->is_cube
                                          : actor_->index.value_or(track.index) == track.index);
  }

  // When the track works for the actor.
  std::vector<Period> blocks_of(const Track& pipe) const {
    if (!actor_ || pipe.kind != AgentKind::pipe) {
      return {{Time{}, kNever}};
    }
    std::vector<Period> blocks;
    for (const Track& track : trace_.tracks) {
      for (const Span& block : track.scopes) {
        if (track.shares_core_with(pipe) && block.amount == actor_->index) {
          blocks.push_back({block.start, block.end});
        }
      }
    }
    return blocks;
  }

  static bool is_inside(Time time, const std::vector<Period>& periods) {
    const auto found = std::ranges::partition_point(
        periods, [&](const Period& period) { return period.end < time; });
    return found != periods.end() && found->start <= time;
  }

  // A run of accesses from several places has only their line, or no place at all.
  bool is_here(const Span& span, bool has_costs_here) const {
    const std::uint32_t line = trace_[span.label].where.line;
    return is_here_[raw(span.label)] || (span.kind == SpanKind::accesses && has_costs_here &&
                                         (line == 0 || line == remark_.where.line));
  }

  // The last before the finding fits best, and else the first after it.
  std::tuple<bool, bool, bool, bool, bool, bool, Duration> fit(SpanId id) const {
    const Span& span = trace_[id];
    const Track& track = trace_[id.track];
    const auto known = moment_.spans_before.find(id.track);
    const Time now = moment_.next_work ? trace_[*moment_.next_work].start : moment_.latest;
    const bool is_before = track.process == moment_.process
                               ? known != moment_.spans_before.end() && id.index < known->second
                               : span.start <= now;
    return {actor_ && actor_->pipe == name_of(track.pipe),
            span.works(),
            id == moment_.next_work,
            partner_ && all_.share_bytes(id, *partner_),
            remark_.text.find(fmt::format(" {} byte", span.amount)) != std::string::npos,
            is_before,
            is_before ? span.start - now : now - span.start};
  }

  const Sightings& all_;
  const std::optional<SpanId> partner_;
  const Trace& trace_;
  const Moment& moment_;
  const Remark& remark_;
  const std::optional<Actor> actor_;
  std::vector<bool> is_here_;  // By label.
};

void Sightings::add_finding(const Trace& trace, std::uint32_t process) {
  without_work_.emplace(process, moments_.size());
  Moment& moment = moments_.emplace_back(Moment{process});
  for (std::uint32_t id = 0; id < trace.tracks.size(); ++id) {
    const Track& track = trace.tracks[id];
    if (track.process == process && !track.spans.empty()) {
      moment.spans_before[TrackId{id}] = track.spans.size();
      moment.latest = std::max(moment.latest, track.spans.back().start);
    }
  }
}

void Sightings::add_work(std::uint32_t process, SpanId span) {
  const auto [first, last] = without_work_.equal_range(process);
  std::for_each(first, last, [&](const auto& entry) { moments_[entry.second].next_work = span; });
  without_work_.erase(first, last);
}

bool Sightings::share_bytes(SpanId one, SpanId other) const {
  if (!touches_.contains(one.track) || !touches_.contains(other.track)) {
    return false;
  }
  const auto touches_of = [&](SpanId span) {
    return std::ranges::equal_range(touches_.at(span.track), span.index, {},
                                    &Touches::value_type::first);
  };
  for (const auto& [index, ours] : touches_of(one)) {
    for (const auto& [other_index, theirs] : touches_of(other)) {
      if (ours.space == theirs.space && ours.start < theirs.end && theirs.start < ours.end) {
        return true;
      }
    }
  }
  return false;
}

// The parties are the finding's own place, and its first note if that names somebody.
void Sightings::place(Trace& trace) const {
  for (std::size_t finding = 0; finding < moments_.size(); ++finding) {
    const Moment& moment = moments_[finding];
    std::vector<Remark>& remarks = trace.findings[finding].remarks;
    Remark& head = remarks.front();
    head.is_party = true;
    head.span = Search(*this, trace, moment, head, std::nullopt).best();
    bool is_first_note = true;
    for (Remark& note : std::span(remarks).subspan(1)) {
      if (note.text.ends_with(kCalledFromHere)) {
        continue;
      }
      note.is_party = std::exchange(is_first_note, false) && actor_in(note.text);
      note.span =
          Search(*this, trace, moment, note, note.is_party ? head.span : std::nullopt).best();
      if (note.is_party && note.span && note.span == moment.next_work) {
        head.span = Search(*this, trace, moment, head, note.span).best();
      }
    }
  }
}

}  // namespace shmsim::report_tool
