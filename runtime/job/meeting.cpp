#include "runtime/job/meeting.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

#include "device/base/number_ranges.h"
#include "device/core/core.h"
#include "device/core/device.h"
#include "device/job/step.h"
#include "device/memory/fabric.h"
#include "device/order/observer.h"
#include "device/os/process.h"
#include "device/timing/figures.h"
#include "runtime/job/backing.h"

namespace shmsim {
namespace {

// A room has its release, its count of arrivals and its seats in separate blocks, so that an
// arrival wakes nobody.
constexpr std::uint64_t kArrivalsAt = 512;
constexpr std::uint64_t kSeatsAt = 1024;
constexpr std::uint64_t kDirectoryBytes = MeetingHall::kRoomsPerPe * sizeof(std::uint64_t);

std::uint64_t room_bytes(std::uint32_t pes) {
  return round_up(kSeatsAt + pes * kCacheLineBytes, 512);
}

}  // namespace

std::uint64_t MeetingHall::bytes_per_pe(std::uint32_t pes) {
  return round_up(kDirectoryBytes + kRoomsPerPe * room_bytes(pes), 64 * kKiB);
}

std::optional<GmAddress> MeetingHall::room_for(const Members& members, std::uint32_t twin) const {
  const GmAddress directory = window_.range.start + members.start * window_.stride;
  const std::uint64_t name = std::uint64_t{twin} << 32 | members.stride << 16 | members.size;
  for (std::uint64_t room = 0; room < kRoomsPerPe; ++room) {
    std::atomic_ref entry(backing<std::uint64_t>(window_, directory + room * sizeof name));
    std::uint64_t found = 0;
    if (entry.compare_exchange_strong(found, name) || found == name) {
      return directory + kDirectoryBytes + room * room_bytes(pes_);
    }
  }
  return std::nullopt;
}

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
    : window_(hall.window()),
      room_(room),
      members_(members),
      rank_(members.rank_of(hall.self()).value()) {}

GmAddress Meeting::seat(std::uint32_t rank) const { return room_ + kSeatsAt + rank * sizeof(Seat); }

std::optional<Disagreement> Meeting::attend(const Attendee& attendee, Errand errand) {
  take_turn(attendee);
  const Visit visit(attendee, *window_.device);
  errand.pe = this_pe().value();
  const std::uint64_t round = backing<Seat>(window_, seat(rank_)).round + 1;
  const Seat arrival{round, visit.now() + visit.meeting_time(members_.size), errand};
  visit.write(seat(rank_), &arrival, sizeof arrival);

  std::atomic_ref arrivals(backing<std::uint64_t>(window_, room_ + kArrivalsAt));
  const Release release =
      ++arrivals == round * members_.size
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
  return release;
}

std::string Meeting::describe_wait(const char* call, std::uint64_t round) const {
  std::set<std::uint32_t> absent;
  for (std::uint32_t rank = 0; rank < members_.size; ++rank) {
    if (std::atomic_ref(backing<Seat>(window_, seat(rank)).round) < round) {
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
