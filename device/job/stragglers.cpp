#include "device/job/stragglers.h"

#include "device/host/machine.h"
#include "device/os/futex.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

constexpr std::chrono::seconds kPatienceWithStragglers{1};
constexpr int kYieldsBeforeSleeping = 50;

// A slot keeps how long before kNever a time is, so that zeros mean none.
std::int64_t earliness(Time time) { return (kNever - time).count(); }

// In the opposite order to that in which the PE turns an unseen write into work.
bool has_work_before(const Slot& peer, Time time) {
  return peer.fate == Fate::running &&
         (peer.unseen_write > earliness(time) || peer.next_work > earliness(time));
}

}  // namespace

void publish_next_work(std::span<Board* const> boards, Time time) {
  for (Board* board : boards) {
    board->own().next_work.store(earliness(time), std::memory_order_release);
  }
}

void note_unseen_write(Slot& watcher, Time time) {
  raise_to(watcher.unseen_write, earliness(time));
}

void take_unseen_writes(std::span<Board* const> boards) {
  for (Board* board : boards) {
    Slot& own = board->own();
    for (std::int64_t unseen = own.unseen_write; unseen != 0;) {
      raise_to(own.next_work, unseen);
      if (own.unseen_write.compare_exchange_weak(unseen, 0)) {
        break;
      }
    }
  }
}

void wait_for_stragglers(Time time) {
  Machine& here = machine();
  const auto is_behind = [&](const Board* board) {
    return std::ranges::any_of(board->slots(), [&](const Slot& peer) {
      return &peer != &board->own() && has_work_before(peer, time);
    });
  };
  if (settings().takes_turns()) {
    return;
  }
  here.scheduler.pace(time);
  const auto deadline = WallClock::now() + kPatienceWithStragglers;
  for (int tries = 0;
       std::ranges::any_of(here.coordinator.boards(), is_behind) && WallClock::now() < deadline;
       ++tries) {
    // The machine goes on, since the peer may in turn be waiting for earlier work of this PE's.
    here.scheduler.stop_at(Time::min());
    here.scheduler.pace(time);
    if (tries >= kYieldsBeforeSleeping || !here.yielder.try_yield()) {
      ::usleep(std::clamp(2 * (tries - kYieldsBeforeSleeping), 1, 2000));
    }
  }
}

}  // namespace shmsim
