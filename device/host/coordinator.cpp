#include "device/host/coordinator.h"

#include <algorithm>

#include "device/core/command_queue.h"
#include "device/host/machine.h"
#include "device/job/hang.h"
#include "device/job/stragglers.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestHold = 5ms;  // Simulated.
constexpr int kStepsBetweenLooks = 64;

}  // namespace

Coordinator::Coordinator()
    : takes_turns_(settings().takes_turns()),
      own_memory_(SparseMemory::anonymous("the machine", Board::bytes_for(1))),
      own_board_(own_memory_.data(), PeId{0}, 1),
      board_(&own_board_) {
  answer_to(own_board_);
}

void Coordinator::run() {
  for (int steps = 0;; ++steps) {
    if (board().rings() != rings_) {
      attend();
    }
    if (!step()) {
      rest();
    } else if (steps % kStepsBetweenLooks == 0) {
      note_progress();
      if (WallClock::now() >= next_look_) {
        look_at_the_wall();
      }
    }
  }
}

void Coordinator::attend() {
  rings_ = board().rings();
  if (const int signal = signal_.exchange(0)) {
    stop_on_signal(signal);
  }
  answer_picture_request(board());
  for (Board* joined : joined_) {
    end_if_job_has_ended(*joined);
  }
  machine().hosts.accept_calls();
  if (!takes_turns_) {
    grant_ = {};
    take_unseen_writes(joined_);
    machine().parking.suspect_change();
  }
  take_grant();
}

void Coordinator::take_grant() {
  Slot& own = board().own();
  if (own.granted.exchange(0) == 0) {
    return;
  }
  grant_ = own.grant;
  own.poked = 0;
  machine().parking.suspect_change();
}

Time Coordinator::turn_end() const { return takes_turns_ ? grant_.until : kNever; }

// Runs the earliest thing that may run, and returns false if there is none.
bool Coordinator::step() {
  Machine& here = machine();
  if (turn_end() == Time::min()) {
    return false;
  }
  here.parking.wake_changed_if_suspect();
  const Time host = takes_turns_ ? here.hosts.next_time() : kNever;
  const Time fiber = here.scheduler.next_time();
  if (fiber != Time{}) {  // That is a host call, whose time says nothing of the device.
    publish_next_work(joined_, fiber);
  }
  if (grant_.may_retry) {
    const Time retry = here.parking.next_retry();
    if (retry < std::min(host, fiber) && retry <= grant_.until) {
      here.parking.retry_next();
      return true;
    }
  }
  if (!here.held_queues.empty() && release_held_queue(fiber, host)) {
    return true;
  }
  if (host != kNever && host <= std::min(fiber, turn_end())) {
    return here.hosts.start_next_call();
  }
  if (fiber == kNever || fiber > turn_end()) {
    return false;
  }
  here.parking.expire_before(fiber);
  if (here.scheduler.run_next(std::min(host, turn_end()))) {
    progressed_ = true;
    grant_.may_retry = grant_.may_retry && takes_turns_;
  }
  return true;
}

// An engine's commands are held until this PE has nothing else to do, or has moved far past them.
bool Coordinator::release_held_queue(Time fiber, Time host) {
  Machine& here = machine();
  const Time next = std::min(fiber, host);
  if (next == kNever && (takes_turns_ || !here.hosts.any_away())) {
    here.held_queues.back()->hurry();
    return true;
  }
  if (next != kNever && next > here.held_queues.front()->oldest_submitted_at() + kLongestHold) {
    here.held_queues.front()->hurry();
    return true;
  }
  return false;
}

void Coordinator::rest() {
  Machine& here = machine();
  const auto rung = [&] { return board().rings() != rings_; };
  if (!takes_turns_ && yield_briefly_until(rung)) {
    return;
  }
  note_progress();
  // A host that runs its own code may call at any moment. While PEs take turns its clock says how
  // early that can be, so it holds up the job only when it is next.
  const bool awaits_host = takes_turns_
                               ? here.hosts.next_time() <= turn_end() && here.hosts.any_away()
                               : here.hosts.any_away();
  if (!awaits_host) {
    grant_ = {};
    board().own().standing = standing();
    if (board().become_idle(rings_) && board().all_idle()) {
      decide();
    }
  }
  if (takes_turns_ && yield_briefly_until(rung)) {
    return;
  }
  for (const auto& observer : here.observers) {
    observer->on_idle();
  }
  while (!board().sleep(rings_, time_to_next_look())) {
    look_at_the_wall();
  }
}

Standing Coordinator::standing() {
  Machine& here = machine();
  Standing own = here.hosts.standing();
  if (takes_turns_) {
    own.next = std::min(here.scheduler.next_time(), here.hosts.next_time());
  }
  own.retry = here.parking.next_retry();
  own.may_act = own.may_act || !guests_are_members();
  return own;
}

// Whether every process that can write to this one's memory is on its board.
bool Coordinator::guests_are_members() const {
  const auto is_member = [&](const Slot& peer) {
    return std::ranges::any_of(
        board().slots(), [&](const Slot& member) { return member.process_id == peer.process_id; });
  };
  return std::ranges::all_of(joined_, [&](const Board* other) {
    return other == board_ || std::ranges::all_of(other->slots(), is_member);
  });
}

void Coordinator::decide() {
  BoardHeader& header = board().header();
  yield_until([&] { return !header.deciding.exchange(true); });
  const Verdict verdict = board().all_idle() ? judge(board().slots(), quiet_time(), patience_)
                                             : Verdict{Verdict::Kind::wait};
  const std::int64_t progress = header.progress_at;
  // Before the word is final, every PE looks once more at the bytes that it waits for.
  const bool is_final = verdict.kind == Verdict::Kind::stuck &&
                        std::exchange(header.confirmed_progress, progress) == progress;
  if (verdict.kind == Verdict::Kind::grant) {
    Slot& chosen = board().slot(verdict.pe);
    chosen.grant = verdict.grant;
    chosen.granted = 1;
    board().ring(verdict.pe);
  } else if (verdict.kind == Verdict::Kind::stuck && !is_final) {
    board().ring_all();
  }
  header.deciding = false;
  if (is_final) {
    stop_on_deadlock();
  }
}

bool Coordinator::join(Board& joined) {
  const bool is_first = joined_.empty();
  joined_.push_back(&joined);
  joined.own().process_id = ::getpid();
  if (is_first) {
    answer_to(joined);
    share_findings(&joined.header().findings);
  } else {
    joined.own().is_guest = true;
    joined.retire(joined.self());
  }
  return is_first;
}

void Coordinator::leave(Board& left) {
  std::erase(joined_, &left);
  if (&left == board_) {
    share_findings(nullptr);
    answer_to(own_board_);
  }
  left.own().fate = Fate::left;
  left.retire(left.self());
}

void Coordinator::answer_to(Board& next) {
  const std::lock_guard lock(board_change_);
  start_watching(next);
  board_ = &next;
  rings_ = next.rings();
  next.ring(next.self());  // A call may have been announced on the old bell.
  if (machine_started()) {
    end_turn();
  }
}

void Coordinator::end_turn() {
  grant_ = {};
  if (takes_turns_) {
    machine().scheduler.stop_at(Time::min());
  }
}

void Coordinator::tell_of_write(Board& where, PeId watcher, Time time) {
  if (watcher == where.self()) {
    machine().parking.suspect_change();
    return;
  }
  if (takes_turns_) {
    where.poke(watcher, time);
  } else {
    note_unseen_write(where.slot(watcher), time);
  }
  if (takes_turns_ && &where == board_ && !where.slot(watcher).is_guest) {
    grant_.until = std::min(grant_.until, time + Scheduler::kQuantum);
    machine().scheduler.stop_at(grant_.until);
  } else {
    where.ring(watcher);
  }
}

void Coordinator::wake() {
  const std::lock_guard lock(board_change_);
  board().ring(board().self());
}

void Coordinator::wake_for_write() {
  const std::lock_guard lock(board_change_);
  if (takes_turns_) {
    board().poke(board().self(), Time{});
  }
  board().ring(board().self());
}

void Coordinator::interrupt(int signal) {
  signal_ = signal;
  board().ring(board().self());
}

}  // namespace shmsim
