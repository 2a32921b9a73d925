#include "device/job/turns.h"

#include <algorithm>
#include <limits>

#include "device/job/jobs.h"
#include "device/job/overview.h"
#include "device/job/step.h"
#include "device/job/watchdog.h"
#include "device/order/parking.h"

namespace shmsim {
namespace {

// The standings of all PEs together.
struct Survey {
  bool may_act = false;
  bool host_absent = false;
  bool any_outside = false;
  bool about_to_return = false;  // A call into another library has all that it needs.
  bool rendezvous_ending = false;
  bool any_event = false;
  bool any_retry = false;
};

Survey survey(std::span<const Slot> slots, bool are_taken) {
  Survey all;
  std::uint32_t collectives_all_entered = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t rendezvous_all_entered = collectives_all_entered;
  for (const Slot& slot : slots) {
    collectives_all_entered = std::min(collectives_all_entered, slot.collectives_entered.load());
    rendezvous_all_entered = std::min(rendezvous_all_entered, slot.rendezvous_entered.load());
  }
  int exchanging = 0;
  for (const Slot& slot : slots) {
    if (Board::is_retired(slot)) {
      all.may_act |= slot.is_guest && slot.fate == Fate::running;
      continue;
    }
    const Standing& standing = slot.standing;
    all.may_act |= standing.may_act;
    all.host_absent |= standing.host_absent;
    all.any_outside |= standing.in_collective || standing.in_point_to_point;
    all.about_to_return |=
        standing.in_collective && slot.collectives_entered <= collectives_all_entered;
    all.rendezvous_ending |=
        standing.in_rendezvous && slot.rendezvous_entered <= rendezvous_all_entered;
    all.any_event |= standing.next != kNever || (are_taken && slot.unseen_write != 0);
    all.any_retry |= standing.retry != kNever;
    exchanging += standing.in_point_to_point ? 1 : 0;
  }
  all.may_act |= exchanging > 1;
  return all;
}

// The earliest PE runs until it has passed the next by a quantum.
void grant_to_earliest(const Board& board, std::span<const Slot> slots, bool may_retry) {
  PeId earliest{};
  Time first = kNever;
  Time second = kNever;
  for (std::uint32_t pe = 0; pe < slots.size(); ++pe) {
    const Slot& slot = slots[pe];
    const Time time = Board::is_retired(slot)
                          ? kNever
                          : std::min({slot.standing.next, Board::poked_at(slot),
                                      may_retry ? slot.standing.retry : kNever});
    second = std::min(second, std::max(first, time));
    if (time < first) {
      first = time;
      earliest = PeId{pe};
    }
  }
  const Grant grant{second == kNever ? kNever : second + Scheduler::kQuantum, may_retry};
  tell_island_of(board, request::GrantTurn{earliest, grant});
}

// One island that is still busy shows that the job is not idle, and spares asking them all.
bool is_still_busy_elsewhere(const Board& board) {
  const std::uint32_t busy = board.header().last_busy_island;
  return busy != 0 && board.channel()->others().size() > 1 &&
         !board.channel()->ask<IslandState>(IslandId{busy - 1}, request::Look{}).all_idle;
}

}  // namespace

// One PE then looks for its island, and among many islands only the root does so each time.
bool Turns::is_time_to_meet(WallTime interval) {
  constexpr std::uint32_t kIslandsInInterval = 4;
  const Board& board = the<Jobs>().board();
  const Channel* channel = board.channel();
  if (channel == nullptr) {
    return true;
  }
  const auto rarity = static_cast<std::int64_t>(
      channel->own() == IslandId::root ? 1
                                       : ceil_div(channel->others().size(), kIslandsInInterval));
  std::atomic<WallClock::time_point>& last = board.header().last_unprompted_meeting;
  const WallClock::time_point now = WallClock::now();
  WallClock::time_point before = last;
  return now - before >= std::min(interval, patience::kLook) * rarity / 2 &&
         last.compare_exchange_strong(before, now);
}

bool Turns::meet() const {
  Board& board = the<Jobs>().board();
  if (is_still_busy_elsewhere(board)) {
    return false;
  }
  // Two looks are needed on several hosts, and mostly the first spares taking the lock.
  const Overview before(board, {.wants_slots = false});
  if (board.channel() != nullptr) {
    board.header().last_busy_island = before.busy_island() ? raw(*before.busy_island()) + 1 : 0;
  }
  if (!before.all_idle()) {
    return false;
  }
  const JobLock deciding(board, JobLockId::deciding);
  const std::lock_guard lock(deciding);
  const Overview job(board);
  if (!job.all_idle() || job.rings() != before.rings()) {
    return false;
  }
  const Survey all = survey(job.slots(), are_taken_);
  const WallTime quiet = WallClock::now() - job.last_progress();
  const bool settled = quiet >= patience::kSettle;
  // Who returns first must not decide who runs next. The counts can be wrong, where the calls are
  // over different sets of PEs, so this wait has an end.
  if ((all.about_to_return && quiet < patience::kStall) ||
      (all.rendezvous_ending && WallClock::now() - job.last_rendezvous() < patience::kSettle)) {
    return false;
  }
  const bool nobody_earlier =
      (!all.host_absent || quiet >= the<Watchdog>().patience_with_hosts()) &&
      (all.any_event || settled || !(all.may_act || all.any_outside));
  if (all.any_event || (all.any_retry && nobody_earlier)) {
    grant_to_earliest(board, job.slots(), nobody_earlier);
    return false;
  }
  if (all.any_retry || all.may_act || all.host_absent || all.about_to_return ||
      (all.any_outside && !settled)) {
    return false;
  }
  // Before the word is final, every PE looks once more at the bytes that it waits for.
  const std::uint64_t progress = job.progress_mark();
  const bool is_final = std::exchange(board.header().confirmed_progress, progress) == progress;
  if (!is_final) {
    tell_all_islands(board, request::RingAll{});
  }
  return is_final;
}

void Turns::take_grant() {
  Slot& own = the<Jobs>().board().own();
  if (!are_taken_) {
    grant_ = {};
    take_unseen_writes();
    the<Parking>().suspect_change();
  }
  if (own.granted.exchange(0) != 0) {
    grant_ = own.grant;
    take_unseen_writes();
    the<Parking>().suspect_change();
  }
}

void Turns::end() {
  grant_ = {};
  if (are_taken_) {
    the<Scheduler>().stop_at(Time::min());
  }
}

void Turns::tell_of_write(Board& board, PeId watcher, Time time) {
  if (watcher == board.self()) {
    return the<Parking>().suspect_change();
  }
  const bool in_turn = are_taken_ && &board == &the<Jobs>().board();
  tell_island_of(board, request::Poke{watcher, time, in_turn});
  if (in_turn && !board.slot(watcher).is_guest) {
    grant_.until = std::min(grant_.until, time + Scheduler::kQuantum);
    the<Scheduler>().stop_at(grant_.until);
  }
}

}  // namespace shmsim
