#include "device/job/ending.h"

#include <fmt/core.h>
#include <unistd.h>

#include <thread>

#include "device/job/jobs.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

using Cause = Ending::Cause;

Ending own_ending(Cause cause, int status) {
  return {::getpid(), static_cast<std::uint16_t>(this_pe().value_or(PeId{})),
          static_cast<std::uint8_t>(status), cause};
}

// Returns the one that stands.
Ending offer(Board& board, Ending ending) {
  Ending first{};
  return board.header().ending.compare_exchange_strong(first, ending) ? ending : first;
}

void declare_over(Board& board) {
  if (!board.header().is_over.exchange(true)) {
    board.ring_all();
  }
}

// The other jobs of this process end for the same cause.
[[noreturn]] void stop_for(Ending ending) {
  if (ending.cause != Cause::verdict) {
    print_error(fmt::format("shmsim: PE {} stops, because PE {} {} without leaving the job\n",
                            raw(*this_pe()), ending.pe,
                            ending.cause == Cause::death
                                ? "died"
                                : fmt::format("exited with status {}", ending.status)));
  }
  close_finding_log();
  for (Membership* job : the<Jobs>().all()) {
    offer(job->board(), ending);
    declare_over(job->board());
  }
  end_process(ending.cause == Cause::verdict ? ending.status : raw(ExitStatus::cannot_run));
}

void stop_if(bool (*holds)(const BoardHeader&)) {
  for (Membership* job : the<Jobs>().all()) {
    if (Board& board = job->board(); holds(board.header()) && board.own().fate == Fate::running) {
      stop_for(board.header().ending);
    }
  }
}

}  // namespace

bool claim_ending(int status) {
  const Ending first = offer(the<Jobs>().board(), own_ending(Cause::verdict, status));
  if (first.cause != Cause::verdict) {
    stop_for(first);
  }
  return first.process == ::getpid();
}

void end_job(int status) {
  stop_for(offer(the<Jobs>().board(), own_ending(Cause::verdict, status)));
}

void stop_if_job_is_over() {
  stop_if([](const BoardHeader& header) { return header.is_over.load(); });
}

void note_own_exit(int status) {
  for (Membership* job : the<Jobs>().all()) {
    Board& board = job->board();
    if (status != 0 && offer(board, own_ending(Cause::failure, status)).process != ::getpid()) {
      tell_launcher(LauncherNews::following_peer);
    }
    board.own().exit_status = status;
    board.own().fate = Fate::exited;
  }
}

void note_end_of(Membership& job, PeId peer) {
  Board& board = job.board();
  if (board.slot(peer).fate == Fate::running) {
    const Fabric::Member& dead = job.member(peer);
    offer(board, {dead.process, static_cast<std::uint16_t>(dead.number), 1, Cause::death});
  }
  const Ending ending = board.header().ending;
  if (ending.cause != Cause::none && ending.process != ::getpid() &&
      !job.has_heard_of_ending.exchange(true)) {
    tell_launcher(ending.status != 0 ? LauncherNews::following_peer : LauncherNews::lost_peer);
    start_library_thread("shmsim-ending", [] {
      std::this_thread::sleep_for(patience::kLastWords);
      const std::lock_guard lock(the<Jobs>().changing);
      stop_if([](const BoardHeader& header) { return header.ending.load().cause != Cause::none; });
    });
  }
  board.retire(peer);
}

}  // namespace shmsim
