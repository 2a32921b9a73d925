#include "runtime/job/meeting.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "device/base/number_ranges.h"
#include "device/core/core.h"
#include "device/core/device.h"
#include "device/job/step.h"
#include "device/memory/global_memory.h"
#include "device/order/observer.h"
#include "device/os/process.h"
#include "device/timing/figures.h"
#include "runtime/job/backing.h"

namespace shmsim {

struct alignas(kCacheLineBytes) Meeting::Seat {
  std::uint64_t round;  // How often the member has come.
  Time earliest_end;
  Errand errand;
};

struct Meeting::Release {
  std::uint64_t round;
  Time end;
  Disagreement errands;  // Twice the same, if all agree.
};

// An attendee's accesses to a room. A core makes them as its own, so that a loop around a barrier
// is seen to have an effect.
class Meeting::Visit {
 public:
  Visit(const Attendee& attendee, Device& device) : attendee_(attendee), device_(device) {}

  Time now() const { return attendee_.core ? attendee_.core->now() : attendee_.agent.now(); }

  // Of the four accesses, one after the other, between the last arrival and the end.
  Duration meeting_time(std::uint32_t members) const {
    const TimingFigures& figures = *device_.chip().figures;
    const Duration access = 2 * figures.links.port.latency + figures.memory.miss_latency +
                            (attendee_.core ? figures.copy.least : figures.engines.sdma.latency);
    return 4 * access + 2 * figures.links.port.rate.time_for(members * sizeof(Seat));
  }

  void stay_until(Time end) const {
    if (end > now()) {
      announce(&Observer::on_stay, attendee_.agent, attendee_.call, end);
    }
    if (attendee_.core) {
      attendee_.core->spend(std::max(end - now(), Duration{}));
    } else {
      attendee_.agent.advance_to(end);
    }
  }

  void write(GmAddress to, const void* from, std::uint64_t bytes) const {
    if (attendee_.core) {
      return attendee_.core->store(to, from, bytes, kUncachedSignal);
    }
    perform(attendee_.agent, device_, signal().writes(GmRange{to, bytes}),
            [&](Port& port) { port.write(to, from, bytes); });
  }

  void read(void* into, GmAddress from, std::uint64_t bytes) const {
    if (attendee_.core) {
      return attendee_.core->load(into, from, bytes, kUncachedSignal);
    }
    perform(attendee_.agent, device_, signal().reads(GmRange{from, bytes}),
            [&](Port& port) { port.read(into, from, bytes); });
  }

  Release await(GmAddress room, std::uint64_t round, FunctionRef<std::string()> words) const {
    Release release;
    const auto released = [&](std::span<const std::byte> bytes) {
      std::memcpy(&release, bytes.data(), sizeof release);
      return release.round == round;
    };
    const GmRange range{room, sizeof release};
    if (attendee_.core) {
      attendee_.core->wait_until(range, words, released);
    } else {
      wait_for_memory(attendee_.agent, device_, range, {attendee_.call.site, words}, released);
    }
    return release;
  }

 private:
  static constexpr ScalarAccess kUncachedSignal{.bypass_cache = true, .signals = true};

  Operation signal() const {
    Operation operation(attendee_.call.name, Pipe::scalar);
    operation.site = attendee_.call.site;
    operation.signals = true;
    return operation;
  }

  const Attendee& attendee_;
  Device& device_;
};

Meeting::Meeting(const MeetingHall& hall, GmAddress room, const Members& members)
    : hall_(hall),
      window_(hall.window()),
      room_(room),
      members_(members),
      rank_(members.rank_of(hall.self()).value()) {
  std::set<IslandId> others;
  for (std::uint32_t rank = 0; window_.on_every_island && rank < members.size; ++rank) {
    if (window_.fabric->is_remote(members.at(rank))) {
      others.insert(island_of_seat(rank));
    } else {
      ranks_here_.push_back(rank);
    }
  }
  other_islands_.assign(others.begin(), others.end());
}

GmAddress Meeting::seat(std::uint32_t rank) const {
  return room_ + MeetingHall::kSeatsAt + rank * sizeof(Seat);
}

// Where its member writes it.
IslandId Meeting::island_of_seat(std::uint32_t rank) const {
  return hall_.island_of(members_.at(window_.on_every_island ? rank : 0));
}

std::optional<Disagreement> Meeting::attend(const Attendee& attendee, Errand errand) {
  take_turn(attendee);
  const Visit visit(attendee, *window_.device);
  errand.pe = this_pe().value();
  std::uint64_t round = 0;
  hall_.load(island_of_seat(rank_), &round, {seat(rank_), sizeof round});
  ++round;
  const Seat arrival{round, visit.now() + visit.meeting_time(members_.size), errand};
  visit.write(seat(rank_), &arrival, sizeof arrival);

  const Release release =
      arrives_last(round)
          ? gather(visit, attendee.board, round)
          : visit.await(room_, round, [&] { return describe_wait(attendee.call.name, round); });
  visit.stay_until(release.end);

  in_progress_.reset();
  turn_.notify(release.end);
  if (release.errands.first.agrees_with(release.errands.other)) {
    return std::nullopt;
  }
  return release.errands;
}

// On the cards two barriers of one team share a counter, and corrupt it. Here they take turns.
void Meeting::take_turn(const Attendee& attendee) {
  if (in_progress_) {
    report(
        FindingKind::api_misuse, Gravity::fault, attendee.call.site,
        fmt::format("{} enters {} while its PE is still in another barrier of the same team",
                    describe(attendee.agent), attendee.call.name),
        {{in_progress_->site.locate(), "the other barrier is here"},
         {{}, "missing step: wait for its stream first, or give each stream a team of its own"}});
    const auto words = [] { return std::string("waiting for an earlier barrier of its team"); };
    turn_.wait(attendee.agent, {attendee.call.site, words, true}, [&] { return !in_progress_; });
  }
  in_progress_ = attendee.call;
}

bool Meeting::arrives_last(std::uint64_t round) const {
  const IslandId home = island_of_seat(0);
  const auto completes = [&](std::uint64_t arrivals) {
    return hall_.add(home, room_ + MeetingHall::kArrivalsAt, arrivals) == round * members_.size;
  };
  if (other_islands_.empty()) {
    return completes(1);
  }
  const IslandId here = island_of_seat(rank_);
  if (hall_.add(here, room_ + MeetingHall::kArrivalsHereAt, 1) != round * ranks_here_.size()) {
    return false;
  }
  if (here == home) {
    return completes(ranks_here_.size());
  }
  Channel& channel = *window_.fabric->channel();
  for (const std::uint32_t rank : ranks_here_) {
    channel.post(home, request::Store{channel.offset_of(seat(rank))},
                 bytes_of(backing<Seat>(window_, seat(rank))));
  }
  if (!completes(ranks_here_.size())) {
    return false;
  }
  hall_.load(home, &backing<Seat>(window_, seat(0)), {seat(0), members_.size * sizeof(Seat)});
  return true;
}

void Meeting::release_other_islands(const Release& release) const {
  request::Write write{{{room_, sizeof release}, members_.at(0)}, {}, true};
  the<GlobalMemory>().find_stamp(write.at.range, Time{}, write.stamp);
  window_.fabric->channel()->ask_each(other_islands_, write, bytes_of(release));
}

Meeting::Release Meeting::gather(const Visit& visit, Board* board, std::uint64_t round) const {
  std::vector<Seat> seats(members_.size);
  visit.read(seats.data(), seat(0), seats.size() * sizeof(Seat));
  const Errand& first = seats.front().errand;
  const auto odd = std::ranges::find_if(
      seats, [&](const Seat& seat) { return !seat.errand.agrees_with(first); });
  const Release release{round,
                        std::ranges::max(seats, {}, &Seat::earliest_end).earliest_end,
                        {first, odd == seats.end() ? first : odd->errand}};
  if (board != nullptr) {
    expect_hosts(*board, release.end);
  }
  visit.write(room_, &release, sizeof release);
  if (!other_islands_.empty()) {
    release_other_islands(release);
  }
  return release;
}

std::string Meeting::describe_wait(const char* call, std::uint64_t round) const {
  std::set<std::uint32_t> absent;
  std::map<IslandId, std::vector<Seat>> copies;
  for (std::uint32_t rank = 0; rank < members_.size; ++rank) {
    const auto [copy, is_new] = copies.try_emplace(island_of_seat(rank), members_.size);
    if (is_new) {
      hall_.load(copy->first, copy->second.data(), {seat(0), members_.size * sizeof(Seat)});
    }
    if (copy->second[rank].round < round) {
      absent.insert(raw(window_.fabric->member(members_.at(rank)).number));
    }
  }
  if (absent.empty()) {
    return fmt::format("waiting in {}, which every member has reached", call);
  }
  return fmt::format("waiting in {} for {}, which {} not arrived", call, numbered("PE", absent),
                     absent.size() == 1 ? "has" : "have");
}

}  // namespace shmsim
