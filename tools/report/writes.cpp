#include "tools/report/writes.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace shmsim::report_tool {

// A name can fit several tracks: two kernels may run a block of one number, and the queues of an
// engine bear the number of whichever core has used them last. So the time decides first.
class Writes::Search {
 public:
  Search(const Trace& trace, const std::vector<Write>& writes) : trace_(trace) {
    for (std::uint32_t id = 0; id < trace.tracks.size(); ++id) {
      const Track& track = trace.tracks[id];
      tracks_[{pe_of(TrackId{id}), track.kind, track.core_type, track.pipe, track.index}] =
          TrackId{id};
      for (const Span& scope : track.scopes) {
        if (scope.kind == SpanKind::block) {
          cores_[{pe_of(TrackId{id}), track.core_type, scope.amount}][scope.start] = track.index;
        }
      }
    }
    for (const Write& write : writes) {
      by_landing_.push_back({{pe_of(write.span.track), write.landing.start}, &write});
      if (write.landing.end != write.landing.start) {
        by_landing_.push_back({{pe_of(write.span.track), write.landing.end}, &write});
      }
      by_start_.push_back({{write.span.track, trace[write.span].start}, &write});
    }
    std::ranges::stable_sort(by_landing_, {}, &Entry<PeId>::first);
    std::ranges::stable_sort(by_start_, {}, &Entry<TrackId>::first);
  }

  // The track that had the writer's name at a time.
  TrackId named(const Wait& wait, Time time) const {
    std::uint32_t index = wait.index;
    if (wait.kind == AgentKind::pipe) {
      const auto cores = cores_.find({wait.pe, wait.core_type, wait.index});
      if (cores == cores_.end() || cores->second.begin()->first > time) {
        return kNoTrack;
      }
      index = std::prev(cores->second.upper_bound(time))->second;
    }
    const auto found = tracks_.find({wait.pe, wait.kind, wait.core_type, wait.pipe, index});
    return found != tracks_.end() ? found->second : kNoTrack;
  }

  // Of those that land at the very end of the wait. Stores to one line land together, and the last
  // of them is what the waiter has seen.
  const Write* landing_at_end(const Wait& wait) const {
    const auto fit = [&](const Write& write) {
      return std::tuple(named(wait, trace_[write.span].start) == write.span.track,
                        write.peer.value_or(wait.pe) == pe_of(wait.span.track),
                        trace_[write.span.track].process == trace_[wait.span.track].process);
    };
    const Write* best = nullptr;
    for (const auto& [key, write] : std::ranges::equal_range(
             by_landing_, std::pair(wait.pe, trace_[wait.span].end), {}, &Entry<PeId>::first)) {
      const Track& track = trace_[write->span.track];
      if (track.kind == wait.kind && track.core_type == wait.core_type && track.pipe == wait.pipe &&
          write->span.track != wait.span.track && (best == nullptr || fit(*write) >= fit(*best))) {
        best = write;
      }
    }
    return best;
  }

  // A run of stores tells only when its first and its last land. In a trace without landings, the
  // last that was sent to the waiter's PE is the likeliest.
  const Write* under_way(const Wait& wait, TrackId track) const {
    constexpr std::ptrdiff_t kMostUnderWay = 256;
    const Time end = trace_[wait.span].end;
    const auto later =
        std::ranges::lower_bound(by_start_, std::pair(track, end), {}, &Entry<TrackId>::first);
    const Write* sent = nullptr;
    for (auto entry = later; entry != by_start_.begin() && later - entry < kMostUnderWay &&
                             (--entry)->first.first == track;) {
      const Write* write = entry->second;
      if (write->landing.start <= end && end <= write->landing.end) {
        return write;
      }
      sent = sent == nullptr && write->peer == pe_of(wait.span.track) ? write : sent;
    }
    return sent;
  }

 private:
  template <typename Owner>
  using Entry = std::pair<std::pair<Owner, Time>, const Write*>;

  PeId pe_of(TrackId track) const {
    return trace_.processes.at(trace_[track].process).pe.value_or(PeId{});
  }

  const Trace& trace_;
  std::map<std::tuple<PeId, AgentKind, CoreType, Pipe, std::uint32_t>, TrackId> tracks_;
  // For each number of a block, the physical core that runs it from a time on.
  std::map<std::tuple<PeId, CoreType, std::uint64_t>, std::map<Time, std::uint32_t>> cores_;
  std::vector<Entry<PeId>> by_landing_;
  std::vector<Entry<TrackId>> by_start_;
};

void Writes::connect(Trace& trace) {
  if (waits_.empty()) {
    return;
  }
  const Search search(trace, writes_);
  for (const Wait& wait : waits_) {
    Span& span = trace.tracks[raw(wait.span.track)].spans[wait.span.index];
    span.cause = search.named(wait, span.end - Duration(1));
    const Write* write = search.landing_at_end(wait);
    write = write != nullptr ? write : search.under_way(wait, span.cause);
    if (write != nullptr) {
      span.cause = write->span.track;
      span.write = write->span.index;
    }
  }
}

}  // namespace shmsim::report_tool
