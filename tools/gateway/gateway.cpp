#include "tools/gateway/gateway.h"

#include <fmt/core.h>
#include <sys/epoll.h>

#include <algorithm>
#include <array>
#include <thread>

#include "bootstrap/error.h"
#include "device/base/random_word.h"
#include "device/islands/setup.h"
#include "device/os/process.h"
#include "device/settings/settings.h"

namespace shmsim::gateway {
namespace {

// Of events. Any other is the place of a resident.
constexpr std::uint64_t kNetworkTag = ~std::uint64_t{0};
constexpr std::uint64_t kDoorTag = kNetworkTag - 1;
constexpr std::uint64_t kSetupTag = kNetworkTag - 2;

struct Farewell {
  Ending ending;  // Translated. None for a PE that has left.
  bool is_over;
};

std::int64_t beats_in(std::chrono::duration<double> time) {
  return static_cast<std::int64_t>(time / patience::kHeartbeat);
}

// Among many hosts each hears less often, but still several times within the timeout, and long
// before the job would count as stalled.
std::int64_t beats_between_pulses(std::int64_t neighbours) {
  constexpr std::int64_t kPulsesInBeat = 3;
  constexpr std::int64_t kLeastPulses = 8;
  const std::int64_t patient_for =
      std::min(beats_in(settings().host_timeout), beats_in(patience::kStall));
  return std::max<std::int64_t>(std::min(neighbours / kPulsesInBeat, patient_for / kLeastPulses),
                                1);
}

void reply_to(const bootstrap::Descriptor& calls, const ReplyTicket& ticket) {
  ::send(calls.get(), &ticket, sizeof ticket, MSG_NOSIGNAL);
}

}  // namespace

// The times are of its sender's wall clock.
struct Gateway::Pulse {
  bool has_stopped_member;  // Read first, as a member that goes on again makes progress.
  IslandState state;
};

Gateway::Gateway(const Plan& plan, int file)
    : plan_(plan),
      own_(IslandId{plan.island()}),
      service_(plan, file),
      network_(plan.ip()),
      events_(::epoll_create1(EPOLL_CLOEXEC)) {
  for (const PeId pe : board().here()) {
    residents_.push_back({pe, plan.processes(static_cast<int>(residents_.size()))});
  }
  for (const std::uint32_t island : plan.islands()) {
    neighbours_[IslandId{island}];
  }
  neighbours_.erase(own_);
  network_.on_message = std::bind_front(&Gateway::receive, this);
  network_.on_failure = std::bind_front(&Gateway::lose, this);
  service_.on_leave = [this](PeId pe) { announce(residents_[place_of(pe)]); };
  service_.on_reply = [this](Asker asker, Reply reply) {
    if (board().is_here(asker.pe)) {
      hand_back(asker, reply.bytes, reply.answer_bytes);
    } else {
      network_.send(board().island_of(asker.pe),
                    {Label::Kind::reply, asker.pe, asker.tray, reply.answer_bytes},
                    std::move(reply.bytes));
    }
  };
  listen_to(network_.descriptor(), kNetworkTag);
  listen_to(door_.descriptor(), kDoorTag);
}

Card Gateway::card() const {
  Card card;
  card.set_address(network_.address());
  card.set_socket(door_.name());
  card.set_process(::getpid());
  card.set_key(random_word());
  return card;
}

void Gateway::meet(const Introductions& introductions) {
  const std::vector addresses(introductions.addresses().begin(), introductions.addresses().end());
  network_.connect(own_, addresses, introductions.key());
  listen_to(kSetupSocket, kSetupTag);
  for (const auto& [island, neighbour] : neighbours_) {
    while (!neighbour.was_heard && !neighbour.is_lost && expects_callers_) {
      wait_for_events();
    }
    if (!neighbour.was_heard) {
      throw std::runtime_error(fmt::format(
          "UCX cannot reach the host '{}' through {}; see UCX_NET_DEVICES and the firewall",
          introductions.hosts(static_cast<int>(raw(island))), std::getenv("UCX_NET_DEVICES")));
    }
  }
}

void Gateway::run() {
  const auto needs_this_one = [&](const auto& entry) {
    return !entry.second.is_lost && (!entry.second.is_done || network_.is_sending(entry.first));
  };
  while (!has_said_done_ || std::ranges::any_of(neighbours_, needs_this_one)) {
    wait_for_events();
  }
}

void Gateway::listen_to(int descriptor, std::uint64_t tag) const {
  epoll_event event{EPOLLIN, {.u64 = tag}};
  if (::epoll_ctl(events_.get(), EPOLL_CTL_ADD, descriptor, &event) != 0) {
    bootstrap::throw_system_error("wait for the PEs");
  }
}

void Gateway::wait_for_events() {
  std::array<epoll_event, 64> ready;
  const auto limit = std::chrono::ceil<std::chrono::milliseconds>(
      network_is_busy_ ? WallTime{} : std::max<WallTime>(next_beat_ - WallClock::now(), {}));
  const int count =
      ::epoll_wait(events_.get(), ready.data(), ready.size(), static_cast<int>(limit.count()));
  bool has_heard_a_pe = false;
  for (const epoll_event& event : std::span(ready).first(std::max(count, 0))) {
    if (event.data.u64 == kDoorTag) {
      admit_callers();
    } else if (event.data.u64 == kSetupTag) {
      // Its end says that the job has met, or has failed to.
      ::epoll_ctl(events_.get(), EPOLL_CTL_DEL, kSetupSocket, nullptr);
      admit_callers();
      expects_callers_ = false;
      Network::turn_callers_away();
    } else if (event.data.u64 != kNetworkTag) {
      hear(residents_[event.data.u64]);
      has_heard_a_pe = true;
    }
  }
  if (WallClock::now() >= next_beat_) {
    beat();
  }
  if (!has_residents() && !std::exchange(has_said_done_, true)) {
    tell_all({Label::Kind::done}, {});
  }
  move_network_on(has_heard_a_pe);
}

// UCX's descriptor stays ready while a connection waits for its other end. To look at it without a
// pause would take the CPU from the very processes that must answer.
void Gateway::move_network_on(bool has_heard_a_pe) {
  constexpr int kMostIdleRounds = 16;
  const bool has_worked = network_.progress();
  network_is_busy_ = has_worked || !network_.arm();
  if (has_worked || has_heard_a_pe) {
    idle_rounds_ = 0;
  } else if (idle_rounds_ < kMostIdleRounds) {
    ++idle_rounds_;
  } else {
    std::this_thread::sleep_for(patience::kLongestNap);
  }
}

void Gateway::beat() {
  next_beat_ = WallClock::now() + patience::kHeartbeat;
  const Pulse pulse{board().has_stopped_member(), board().state()};
  const std::int64_t interval = beats_between_pulses(std::ssize(neighbours_));
  const std::int64_t beat = beats_++;
  for (auto& [island, neighbour] : neighbours_) {
    if (!neighbour.is_lost && (beat == 0 || (beat + raw(island)) % interval == 0)) {
      const Bytes body = bytes_of(pulse);
      network_.send(island, {Label::Kind::heartbeat}, {body.begin(), body.end()});
    }
    const std::int64_t limit = std::max(beats_in(settings().host_timeout),
                                        neighbour.was_heard ? 0 : beats_in(patience::kFirstBeat));
    if (++neighbour.missed_beats > limit && !(settings().patient && has_residents())) {
      lose(island);
    }
  }
  for (Resident& resident : residents_) {
    if (resident.died_at <= WallClock::now() - patience::kHostOutlivesPe) {
      announce(resident);
    }
  }
}

// ---- This island's PEs ----

void Gateway::admit_callers() {
  while (auto caller = door_.accept()) {
    const auto resident = std::ranges::find(residents_, caller->process, &Resident::process);
    if (resident == residents_.end() || resident->news) {
      continue;
    }
    if (std::exchange(resident->has_called, true)) {
      resident->news = std::move(caller->socket);
    } else {
      resident->calls = std::move(caller->socket);
      listen_to(resident->calls.get(), resident - residents_.begin());
    }
  }
}

bool Gateway::has_residents() const {
  return expects_callers_ || std::ranges::any_of(residents_, [](const Resident& resident) {
           return resident.calls || (resident.has_called && !resident.is_announced);
         });
}

std::size_t Gateway::place_of(PeId pe) const {
  return std::ranges::lower_bound(residents_, pe, {}, &Resident::pe) - residents_.begin();
}

void Gateway::hear(Resident& resident) {
  std::array<BatchTicket, Outbox::kTrays> tickets;
  const ssize_t bytes = ::recv(resident.calls.get(), tickets.data(), sizeof tickets, MSG_DONTWAIT);
  if (bytes == 0 || (bytes < 0 && errno != EAGAIN)) {
    return note_gone(resident);
  }
  for (ssize_t index = 0; index < bytes / ssize_t{sizeof(BatchTicket)}; ++index) {
    pass_on(resident, tickets[index]);
  }
}

void Gateway::pass_on(Resident& resident, const BatchTicket& ticket) {
  const Bytes batch(service_.tray(place_of(resident.pe), ticket.tray), ticket.bytes);
  if (ticket.island == own_) {
    service_.serve({resident.pe, ticket.tray}, batch);
  } else if (neighbours_.at(ticket.island).is_lost) {
    reply_to(resident.calls, {ticket.tray, 0, 0, true});
  } else {
    resident.trays_out[ticket.tray] = ticket.island;
    network_.lend(ticket.island, {Label::Kind::batch, resident.pe, ticket.tray}, batch);
  }
}

void Gateway::hand_back(Asker asker, Bytes reply, std::uint32_t answer_bytes) {
  const std::size_t place = place_of(asker.pe);
  copy_bytes(reply, service_.tray(place, asker.tray));
  residents_[place].trays_out.erase(asker.tray);
  const auto wakes = static_cast<std::uint32_t>((reply.size() - answer_bytes) / sizeof(Wake));
  reply_to(residents_[place].calls, {asker.tray, answer_bytes, wakes, false});
}

// The PEs here notice that too, but there may be none left.
void Gateway::note_gone(Resident& resident) {
  resident.calls = {};
  const Fate fate = board().slot(resident.pe).fate;
  if (fate == Fate::running) {
    const auto number = static_cast<std::uint16_t>(plan_.numbers(static_cast<int>(resident.pe)));
    board().offer({resident.process, number, 1, Ending::Cause::death});
    resident.died_at = WallClock::now();
  }
  board().retire(resident.pe);
  if (fate != Fate::running) {
    announce(resident);
  }
}

void Gateway::announce(Resident& resident) {
  if (!std::exchange(resident.is_announced, true)) {
    const bool has_left = board().slot(resident.pe).fate == Fate::left;
    const Farewell farewell =
        has_left ? Farewell{} : Farewell{board().state().ending, board().header().is_over};
    tell_all({Label::Kind::ended, resident.pe}, bytes_of(farewell));
    service_.forget(resident.pe);
  }
}

void Gateway::tell_of_ending() const {
  for (const Resident& resident : residents_) {
    ::shutdown(resident.news.get(), SHUT_WR);
  }
}

// ---- The other islands ----

void Gateway::tell_all(const Label& label, Bytes body) {
  for (const auto& [island, neighbour] : neighbours_) {
    if (!neighbour.is_lost) {
      network_.send(island, label, {body.begin(), body.end()});
    }
  }
}

void Gateway::receive(IslandId from, const Label& label, Bytes body) {
  Neighbour& neighbour = neighbours_.at(from);
  if (neighbour.is_lost) {
    return;
  }
  neighbour.was_heard = true;
  neighbour.missed_beats = 0;
  switch (label.kind) {
    case Label::Kind::heartbeat:
      hear_beat(neighbour, take<Pulse>(body));
      break;
    case Label::Kind::batch:
      service_.serve({label.pe, label.tray}, body);
      break;
    case Label::Kind::reply:
      hand_back({label.pe, label.tray}, body, label.answer_bytes);
      break;
    case Label::Kind::ended:
      note_end_elsewhere(label.pe, body);
      break;
    case Label::Kind::done:
      neighbour.is_done = true;
      break;
  }
}

void Gateway::hear_beat(Neighbour& neighbour, const Pulse& pulse) {
  BoardHeader& header = board().header();
  const WallClock::time_point progress = pulse.state.last_progress;
  if (std::exchange(neighbour.progress, progress) != progress) {
    const WallClock::time_point here = progress + (WallClock::now() - pulse.state.now);
    raise_to(header.progress_elsewhere_at, here.time_since_epoch().count());
  }
  if (std::exchange(neighbour.has_stopped_member, pulse.has_stopped_member) !=
      pulse.has_stopped_member) {
    header.islands_with_stopped_members += pulse.has_stopped_member ? 1 : -1;
  }
}

void Gateway::note_end_elsewhere(PeId pe, Bytes body) {
  const auto farewell = take<Farewell>(body);
  if (farewell.ending.cause != Ending::Cause::none) {
    board().offer(board().translate(farewell.ending));
    tell_of_ending();
  }
  if (farewell.is_over) {
    board().declare_over();
  }
  service_.forget(pe);
  board().ring_any();  // It may have been the last that the others waited for.
}

void Gateway::lose(IslandId island) {
  if (std::exchange(neighbours_.at(island).is_lost, true)) {
    return;
  }
  const auto first = std::ranges::find(plan_.islands(), raw(island)) - plan_.islands().begin();
  board().offer({0, static_cast<std::uint16_t>(plan_.numbers(static_cast<int>(first))), 1,
                 Ending::Cause::lost_host});
  tell_of_ending();
  board().declare_over();
  for (Resident& resident : residents_) {
    std::erase_if(resident.trays_out, [&](const auto& tray) {
      if (tray.second == island) {
        reply_to(resident.calls, {tray.first, 0, 0, true});
      }
      return tray.second == island;
    });
  }
  for (std::uint32_t pe = 0; pe < board().members(); ++pe) {
    if (board().island_of(PeId{pe}) == island) {
      service_.forget(PeId{pe});
    }
  }
}

}  // namespace shmsim::gateway
