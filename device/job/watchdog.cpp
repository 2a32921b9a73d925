#include "device/job/watchdog.h"

#include <algorithm>

#include "device/job/hang.h"
#include "device/job/jobs.h"
#include "device/os/futex.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

std::int64_t wall_stamp() { return WallClock::now().time_since_epoch().count(); }

WallTime since(std::int64_t stamp) { return WallClock::duration(wall_stamp() - stamp); }

bool has_stopped_member(Membership* job) {
  const Board& board = job->board();
  return board.header().islands_with_stopped_members != 0 || board.has_stopped_member();
}

}  // namespace

void Watchdog::start_on(Board& board) {
  board.own().heartbeat = board.header().progress_at = wall_stamp();
}

void Watchdog::publish_work() {
  if (std::exchange(has_worked_, false)) {
    the<Jobs>().board().header().progress_at = wall_stamp();
  }
}

// From the last beat, or a PE that was rung meanwhile would seem to have been stopped.
WallTime Watchdog::time_to_next_beat() {
  const Board& board = the<Jobs>().board();
  return board.longest_sleep(board.self()) - since(board.own().heartbeat);
}

void Watchdog::beat() {
  // A process that was stopped, or sat in a debugger, has not been stalled for that time.
  has_worked_ |= time_to_next_beat() < -patience::kLateLook;
  publish_work();
  Board& home = the<Jobs>().board();
  home.own().heartbeat = wall_stamp();
  // The members of one job may be waiting for this process while it works, or waits, in another.
  for (Membership* job : the<Jobs>().all()) {
    raise_to(home.header().progress_at, job->board().header().progress_at.load());
  }
  for (Membership* job : the<Jobs>().all()) {
    raise_to(job->board().header().progress_at, home.header().progress_at.load());
    job->board().own().heartbeat = wall_stamp();
  }
}

bool Watchdog::watch_for_stall(bool has_polls) {
  BoardHeader& header = the<Jobs>().board().header();
  const std::int64_t progress =
      std::max<std::int64_t>(header.progress_at, header.progress_elsewhere_at);
  const bool owes_warning = since(progress) >= patience::kStall && header.warned_at != progress;
  if (settings().patient || since(progress) < patience_ || !(owes_warning || has_polls) ||
      std::ranges::any_of(the<Jobs>().all(), has_stopped_member)) {
    return false;
  }
  if (owes_warning && header.warned_at.exchange(progress) != progress) {
    the<Hangs>().warn_of_stall();
  }
  patience_ = has_polls ? patience::kStallAgain : patience_;
  return has_polls;
}

}  // namespace shmsim
