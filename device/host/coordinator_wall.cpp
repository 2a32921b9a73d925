// The coordinator's dealings with time on the wall: timeouts, stalls, and changes that nobody rings
// for. None of it reaches a simulated clock.
#include <algorithm>

#include "device/core/command_queue.h"
#include "device/host/coordinator.h"
#include "device/host/machine.h"
#include "device/job/hang.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

using namespace std::chrono_literals;

constexpr auto kLookInterval = 500ms;
constexpr auto kLatestLook = 3 * kLookInterval;  // A process that is later than this was stopped.
constexpr auto kShortPatience = 50ms;

std::int64_t wall_stamp() { return WallClock::now().time_since_epoch().count(); }

std::chrono::nanoseconds since(std::int64_t stamp) {
  return WallClock::duration(wall_stamp() - stamp);
}

std::optional<WallClock::time_point> job_deadline() {
  if (!settings().timeout) {
    return std::nullopt;
  }
  return process_start() + std::chrono::ceil<WallClock::duration>(*settings().timeout);
}

// For a PE that only waits for others. A few keep watch for the job, and the rest look so rarely
// that a job of any size costs about as much while it is idle.
std::chrono::nanoseconds longest_sleep(const Board& board, PeId pe) {
  constexpr std::uint32_t kWatchers = 4;
  constexpr std::uint32_t kLooksPerInterval = 8;
  return kLookInterval *
         (raw(pe) < kWatchers ? 1 : std::max(1U, board.members() / kLooksPerInterval));
}

bool all_alive(const Board* board) {
  const std::int64_t now = wall_stamp();
  for (std::uint32_t pe = 0; pe < board->members(); ++pe) {
    const Slot& slot = board->slot(PeId{pe});
    const bool visits = slot.is_guest && slot.fate == Fate::running;
    const auto interval = Board::is_idle(slot) ? longest_sleep(*board, PeId{pe}) : kLookInterval;
    if ((visits || !Board::is_retired(slot)) &&
        WallClock::duration(now - slot.heartbeat) >= interval + kLatestLook) {
      return false;
    }
  }
  return true;
}

}  // namespace

void Coordinator::start_watching(Board& board) {
  board.own().heartbeat = wall_stamp();
  board.header().progress_at = wall_stamp();
}

void Coordinator::note_progress() {
  if (std::exchange(progressed_, false)) {
    board().header().progress_at = wall_stamp();
  }
}

// The members of one job may be waiting for this process while it works, or waits, in another.
void Coordinator::share_progress() {
  std::int64_t latest = board().header().progress_at;
  for (const Board* joined : joined_) {
    latest = std::max<std::int64_t>(latest, joined->header().progress_at);
    joined->own().heartbeat = board().own().heartbeat.load();
  }
  raise_to(board().header().progress_at, latest);
  for (const Board* joined : joined_) {
    raise_to(joined->header().progress_at, latest);
  }
}

std::chrono::nanoseconds Coordinator::quiet_time() const {
  return since(board().header().progress_at);
}

std::chrono::nanoseconds Coordinator::time_to_next_look() const {
  const Machine& here = machine();
  const bool only_waits =
      !here.hosts.any_away() && here.parking.next_retry() == kNever && joined_.size() == 1;
  std::chrono::nanoseconds wait = kLookInterval;
  if (only_waits) {
    // From the last look, or a PE that was rung meanwhile would seem to have been stopped.
    wait = std::max<std::chrono::nanoseconds>(
        longest_sleep(board(), board().self()) - since(board().own().heartbeat), 0ms);
  }
  if (here.hosts.any_away()) {
    const bool holds_up_turn = takes_turns_ && here.hosts.next_time() <= turn_end();
    wait = here.parking.watches_host_memory() ? 1ms : holds_up_turn ? 10ms : wait;
    wait = here.held_queues.empty() ? wait : 10ms;
  }
  if (here.parking.next_retry() != kNever) {
    wait = std::min(wait, patience_);
  }
  for (const auto deadline : {job_deadline(), here.parking.next_wall_deadline()}) {
    if (deadline) {
      wait = std::clamp<std::chrono::nanoseconds>(*deadline - WallClock::now(), 0ms, wait);
    }
  }
  return wait;
}

// Everything that depends on the wall. It rings this PE's own bell where it finds work.
void Coordinator::look_at_the_wall() {
  Machine& here = machine();
  const WallClock::time_point now = WallClock::now();
  const auto deadline = job_deadline();
  if (deadline && now >= *deadline) {
    stop_on_timeout();
  }
  next_look_ = std::min(now + kLookInterval, deadline.value_or(WallClock::time_point::max()));
  for (Board* joined : joined_) {
    end_if_job_has_ended(*joined);
  }

  // A process that was stopped, or sat in a debugger, has not been stalled for that time.
  const bool was_stopped = since(board().own().heartbeat.exchange(wall_stamp())) >
                           longest_sleep(board(), board().self()) + kLatestLook;
  progressed_ = here.hosts.look_at_threads() || was_stopped || progressed_;
  note_progress();
  share_progress();

  const bool was_idle = here.scheduler.next_time() == kNever;
  if (was_idle) {
    here.parking.expire_on_wall();
    if (!here.held_queues.empty() && !takes_turns_) {
      here.held_queues.back()->hurry();
    }
  }
  if (here.parking.changed_unannounced()) {
    wake_for_write();
  }
  if (was_idle && (here.scheduler.next_time() != kNever || here.hosts.take_news())) {
    wake();
  }
  watch_for_stall();
  if (board().all_idle()) {
    // A thread of the program may have ended since the standing was worked out.
    board().own().standing.may_act == standing().may_act ? decide() : wake();
  }
}

void Coordinator::watch_for_stall() {
  const std::chrono::nanoseconds quiet = quiet_time();
  BoardHeader& header = board().header();
  const std::int64_t progress = header.progress_at;
  const bool owes_warning = quiet >= kStallTime && header.warned_at != progress;
  const auto may_retry = [&] {
    return machine().parking.next_retry() != kNever && !board().all_idle() && !takes_turns_;
  };
  if (settings().patient || quiet < patience_ || !(owes_warning || may_retry()) ||
      !std::ranges::all_of(joined_, all_alive)) {
    return;
  }
  if (owes_warning && header.warned_at.exchange(progress) != progress) {
    warn_of_stall();
  }
  if (may_retry()) {
    patience_ = kShortPatience;
    board().own().grant = {kNever, true};
    board().own().granted = 1;
    wake();
  }
}

}  // namespace shmsim
