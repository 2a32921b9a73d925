#include "device/job/jobs.h"

#include <algorithm>

#include "device/job/turns.h"
#include "device/job/watchdog.h"
#include "device/order/chaos.h"
#include "device/os/process.h"

namespace shmsim {

Jobs::Jobs()
    : own_memory_(SparseMemory::anonymous("the machine", Board::bytes_for(1))),
      own_board_(own_memory_.data(), PeId{0}, {IslandId::root}, nullptr),
      board_(&own_board_) {
  Watchdog::start_on(own_board_);
}

void Jobs::add(Membership& job) {
  if (all_.empty()) {
    the<Chaos>().become(job.self());
    g_fork_hint = nullptr;
  }
  {
    const std::lock_guard lock(changing);
    all_.push_back(&job);
  }
  choose_home();
}

void Jobs::remove(Membership& job) {
  {
    const std::lock_guard lock(changing);
    std::erase(all_, &job);
  }
  own_board_.own().number = this_pe().value();
  choose_home();
}

void Jobs::choose_home() {
  Membership* home = all_.empty() ? nullptr : std::ranges::max(all_, {}, &Fabric::members);
  if (Board& next = home != nullptr ? home->board() : own_board_; &next != board_) {
    share_findings(home != nullptr ? &next.header().findings : nullptr,
                   home != nullptr ? home->findings_at_root() : nullptr);
    Watchdog::start_on(next);
    the<Turns>().end();
    const std::lock_guard lock(changing);
    board_ = &next;
    rings_ = next.rings();
    next.ring(next.self());  // A call may have been announced on the old bell.
  }
  has_all_writers_ = true;
  for (Membership* job : all_) {
    has_all_writers_ &= job->defer_to(*home);
  }
}

bool Jobs::board_has_all_processes() const {
  return !all_.empty() && board().members() >= processes_known();
}

void Jobs::wake() {
  const std::lock_guard lock(changing);
  board().ring(board().self());
}

void Jobs::wake_for_write() {
  const std::lock_guard lock(changing);
  if (the<Turns>().are_taken()) {
    board().poke(board().self(), Time{});
  }
  board().ring(board().self());
}

}  // namespace shmsim
