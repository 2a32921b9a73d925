#include "device/job/membership.h"

#include <map>

#include "device/core/device.h"
#include "device/job/ending.h"
#include "device/job/jobs.h"
#include "device/job/turns.h"
#include "device/memory/global_memory.h"
#include "device/order/observer.h"
#include "device/os/yielder.h"

namespace shmsim {
namespace {

std::uint64_t area_after(std::uint64_t start, std::uint64_t bytes) {
  return round_up(start + bytes, 64 * kKiB);
}

std::vector<IslandId> islands_of(std::span<const Fabric::Member> members) {
  std::vector<IslandId> islands(members.size());
  std::ranges::transform(members, islands.begin(), &Fabric::Member::island);
  return islands;
}

}  // namespace

Membership::Layout Membership::Layout::without_observers(std::uint32_t members) {
  const std::uint64_t banks = area_after(0, Board::bytes_for(members));
  const std::uint64_t links = area_after(banks, members * sizeof(Bank));
  return {banks, links, {area_after(links, Links::state_bytes(members))}};
}

Membership::Layout Membership::Layout::of(std::uint32_t members) {
  Layout layout = without_observers(members);
  for (const auto& observer : the<Observers>()) {
    layout.observers.push_back(
        area_after(layout.observers.back(), observer->shared_bytes(members)));
  }
  return layout;
}

Membership::Membership(Device& device, Roll roll, int file)
    : Fabric(roll.self, std::move(roll.members), roll.identity, std::move(roll.channel)),
      device_(device),
      hosts_(std::move(roll.hosts)),
      layout_(Layout::of(members())),
      control_(SparseMemory::of_file("the job's control area", layout_.observers.back(), file, 0)),
      board_(control_.data(), self_, islands_of(members_), channel_.get()),
      links_(device.chip().figures->links, self_, members(), settings().pes_per_server,
             {control_.data() + layout_.links, Links::state_bytes(members())}) {
  for (auto* bank = reinterpret_cast<Bank*>(control_.data() + layout_.banks);
       Member & peer : members_) {
    peer.bank = bank++;
  }
  if (channel_) {
    open_channel();
  }
  the<Jobs>().add(*this);
  for (std::size_t index = 0; const auto& observer : the<Observers>()) {
    const std::uint64_t offset = layout_.observers[index++];
    const std::span shared(control_.data() + offset, observer->shared_bytes(members()));
    if (channel_ && !shared.empty()) {
      replicas_.emplace_back(*channel_, identity_, shared, offset);
    }
    observer->on_join(*this, shared);
  }
}

void Membership::open_channel() {
  channel_->on_wake = [this](const Wake& wake) {
    tell_of_write(wake.watcher, wake.time);
    if (wake.watcher == self_ && !settings().takes_turns()) {
      the<Jobs>().wake();  // The machine may be about to rest.
    }
  };
  channel_->on_loss = [this](IslandId island) { stop_for_loss(*this, island); };
  // Bookings race in a plain run anyway, so there each island counts only its own PEs' traffic.
  if (settings().takes_turns()) {
    links_.book_elsewhere = [this](PeId owner, const Links::Booking& booking) {
      return is_remote(owner)
                 ? std::optional(channel_->ask<Time>(
                       member(owner).island, request::BookPort{booking.ledger, booking.start,
                                                               booking.service, booking.alone}))
                 : std::nullopt;
    };
  }
}

// An observer may keep the channel for longer.
void Membership::close_channel() {
  channel_->on_loss = [](IslandId) {};
  channel_->post(channel_->own(), request::Leave{});
  Channel::settle();
  channel_->on_wake = {};
}

ClaimInJob Membership::findings_at_root() {
  if (!channel_ || channel_->own() == IslandId::root) {
    return nullptr;
  }
  return [this, machine = this_thread_id()](std::uint64_t key,
                                            std::string_view line) -> std::optional<bool> {
    if (this_thread_id() != machine || line.size() > Outbox::kMostPayload) {
      return std::nullopt;
    }
    std::optional<bool> is_new;
    channel_->ask(IslandId::root, request::ClaimFinding{key}, std::as_bytes(std::span(line)),
                  [&](Bytes answer) { is_new = take<bool>(answer); });
    return is_new;
  };
}

Membership::~Membership() {
  Channel::settle();
  for (; !windows_.empty(); windows_.pop_back()) {
    the<GlobalMemory>().unmap(*windows_.back());
  }
  announce(&Observer::on_leave, *this);
  replicas_.clear();
  the<Jobs>().remove(*this);
  stop_relay();
  board_.own().fate = Fate::left;
  board_.retire(self_);
  if (channel_) {
    close_channel();
  }
}

const Window& Membership::map(Window window, int file, std::uint64_t offset) {
  window.range.bytes = members() * window.stride;
  window.fabric = this;
  window.device = &device_;
  return *windows_.emplace_back(&the<GlobalMemory>().map(window, file, offset));
}

// A relay may be slow, and meanwhile its PE would pass for idle. So a watcher that answers to the
// same board as this process is told there.
void Membership::tell_of_write(PeId watcher, Time time) {
  Board& board = the<Jobs>().board();
  const Home& home = member(watcher).home;
  if (home.links != &links_ && !Board::is_retired(board.slot(home.pe))) {
    the<Turns>().tell_of_write(board, home.pe, time);
    if (board.is_here(home.pe)) {  // Of another island's PE it is not known whether it has retired.
      return;
    }
  }
  the<Turns>().tell_of_write(board_, watcher, time);
}

bool Membership::defer_to(Membership& home) {
  board_.own().number = this_pe().value();
  if (&home == this && board_.own().is_guest) {
    stop_relay();
    board_.come_out_of_retirement();
    board_.own().is_guest = false;
  } else if (&home != this && !board_.own().is_guest.exchange(true)) {
    board_.retire(self_);
    relay_ = Relay::on;
    start_library_thread("shmsim-relay", [this] {
      for (std::uint32_t rings = board_.rings(); relay_ == Relay::on; rings = board_.rings()) {
        the<Jobs>().wake_for_write();
        while (relay_ == Relay::on && !board_.sleep(rings)) {
        }
      }
      relay_ = Relay::off;
    });
  }

  // Two PEs have one pair of wires, in however many jobs they meet.
  std::map<ProcessName, PeId> at_home;
  for (std::uint32_t pe = 0; pe < home.members(); ++pe) {
    at_home[home.members_[pe].process] = PeId{pe};
  }
  const std::uint32_t server = settings().pes_per_server;
  for (std::uint32_t pe = 0; pe < members(); ++pe) {
    Member& peer = members_[pe];
    const auto there = at_home.find(peer.process);
    peer.number = there != at_home.end() ? home.member(there->second).number : peer.number;
    const bool is_far = server != 0 && raw(peer.number) / server != raw(*this_pe()) / server;
    peer.home = there != at_home.end() ? Home{Home::Kind::peer, is_far, there->second, &home.links_}
                                       : Home{Home::Kind::peer, is_far, PeId{pe}, &links_};
  }
  return std::ranges::all_of(members_,
                             [&](const Member& peer) { return at_home.contains(peer.process); });
}

void Membership::stop_relay() {
  if (Relay on = Relay::on; relay_.compare_exchange_strong(on, Relay::stopping)) {
    board_.ring(self_);
    while (!yield_briefly_until([&] { return relay_ == Relay::off; })) {
      std::this_thread::sleep_for(patience::kNap);
    }
  }
}

}  // namespace shmsim
