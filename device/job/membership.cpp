#include "device/job/membership.h"

#include <map>

#include "device/core/device.h"
#include "device/job/jobs.h"
#include "device/job/turns.h"
#include "device/memory/global_memory.h"
#include "device/order/observer.h"
#include "device/os/yielder.h"

namespace shmsim {
namespace {

enum Area { kBoard, kBanks, kLinks, kFirstObserver };

std::vector<std::uint64_t> offsets_of_areas(std::uint32_t members) {
  std::vector<std::uint64_t> offsets{0};
  const auto add = [&](std::uint64_t bytes) {
    offsets.push_back(round_up(offsets.back() + bytes, 64 * kKiB));
  };
  add(Board::bytes_for(members));
  add(members * sizeof(Bank));
  add(Links::state_bytes(members));
  for (const auto& observer : the<Observers>()) {
    add(observer->shared_bytes(members));
  }
  return offsets;
}

}  // namespace

std::uint64_t Membership::control_bytes(std::uint32_t members) {
  return offsets_of_areas(members).back();
}

Membership::Membership(Device& device, PeId self, std::vector<Member> all, int file)
    : Fabric(self, std::move(all)),
      device_(device),
      offsets_(offsets_of_areas(members())),
      control_(SparseMemory::of_file("the job's control area", offsets_.back(), file, 0)),
      board_(control_.data() + offsets_[kBoard], self, members()),
      links_(device.chip().figures->links, self, members(), settings().pes_per_server,
             {control_.data() + offsets_[kLinks], Links::state_bytes(members())}) {
  for (auto* bank = reinterpret_cast<Bank*>(control_.data() + offsets_[kBanks]);
       Member & peer : members_) {
    peer.bank = bank++;
  }
  the<Jobs>().add(*this);
  for (std::size_t area = kFirstObserver; const auto& observer : the<Observers>()) {
    observer->on_join(*this,
                      {control_.data() + offsets_[area++], observer->shared_bytes(members())});
  }
}

Membership::~Membership() {
  for (; !windows_.empty(); windows_.pop_back()) {
    the<GlobalMemory>().unmap(*windows_.back());
  }
  announce(&Observer::on_leave, *this);
  the<Jobs>().remove(*this);
  stop_relay();
  board_.own().fate = Fate::left;
  board_.retire(self_);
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
    return the<Turns>().tell_of_write(board, home.pe, time);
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
  std::map<int, PeId> at_home;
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
