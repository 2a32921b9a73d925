#include "device/job/ending.h"

#include <fmt/core.h>
#include <unistd.h>

#include <thread>

#include "device/base/number_ranges.h"
#include "device/job/jobs.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

using Cause = Ending::Cause;

Ending own_ending(Cause cause, int status) {
  return {::getpid(), static_cast<std::uint16_t>(this_pe().value_or(PeId{})),
          static_cast<std::uint8_t>(status), cause};
}

bool is_loss(Ending ending) {
  return ending.cause == Cause::lost_host || ending.cause == Cause::lost_gateway;
}

Ending loss_of(const Membership& job, IslandId island) {
  const bool is_own = island == job.member(job.self()).island;
  return {0, static_cast<std::uint16_t>(job.member(job.host(island).first_pe).number), 1,
          is_own ? Cause::lost_gateway : Cause::lost_host};
}

// "'node-2' (PEs 8-15)", for the host of the PE that reports call so.
std::string name_host_of(PeId number) {
  for (const Membership* job : the<Jobs>().all()) {
    std::map<IslandId, std::set<std::uint32_t>> numbers;
    for (std::uint32_t pe = 0; pe < job->members(); ++pe) {
      numbers[job->member(PeId{pe}).island].insert(raw(job->member(PeId{pe}).number));
    }
    for (const auto& [island, pes] : numbers) {
      if (pes.contains(raw(number))) {
        return fmt::format("'{}' ({})", job->host(island).name, numbered("PE", pes));
      }
    }
  }
  return fmt::format("of PE {}", raw(number));
}

std::string describe_cause(Ending ending) {
  switch (ending.cause) {
    case Cause::lost_host:
      return fmt::format("the host {} has died or cannot be reached",
                         name_host_of(PeId{ending.pe}));
    case Cause::lost_gateway:
      return fmt::format("shmsim-gateway has died on the host {}", name_host_of(PeId{ending.pe}));
    case Cause::death:
      return fmt::format("PE {} died without leaving the job", ending.pe);
    default:
      return fmt::format("PE {} exited with status {} without leaving the job", ending.pe,
                         ending.status);
  }
}

thread_local bool t_is_stopping = false;

// The other jobs of this process end for the same cause.
[[noreturn]] void stop_for(Ending ending) {
  t_is_stopping = true;
  if (ending.cause != Cause::verdict) {
    print_error(
        fmt::format("shmsim: PE {} stops, because {}\n", raw(*this_pe()), describe_cause(ending)));
  }
  close_finding_log();
  for (Membership* job : the<Jobs>().all()) {
    job->board().offer(ending);
    job->board().declare_over();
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

// On several hosts the root knows which is the first.
Ending offer_to_job(const Board& board, Ending ending) {
  Channel* channel = board.channel();
  if (channel != nullptr && board.header().ending.load().cause == Cause::none) {
    const Ending sent = board.translate(ending);
    ending = board.translate(
        channel->ask<Ending>(IslandId::root, request::ClaimEnding{}, bytes_of(sent)));
  }
  return board.offer(ending);
}

// A PE stops by itself once it has had time for its last words.
void follow_ending(Membership& job) {
  const Ending ending = job.board().header().ending;
  if (ending.cause == Cause::none || ending.process == ::getpid() ||
      job.has_heard_of_ending.exchange(true)) {
    return;
  }
  if (!is_loss(ending)) {
    tell_launcher(ending.status != 0 ? LauncherNews::following_peer : LauncherNews::lost_peer);
  }
  start_library_thread("shmsim-ending", [] {
    std::this_thread::sleep_for(patience::kLastWords);
    const std::lock_guard lock(the<Jobs>().changing);
    stop_if([](const BoardHeader& header) { return header.ending.load().cause != Cause::none; });
  });
}

}  // namespace

bool claim_ending(int status) {
  const Ending first = offer_to_job(the<Jobs>().board(), own_ending(Cause::verdict, status));
  if (first.cause != Cause::verdict) {
    stop_for(first);
  }
  return first.process == ::getpid();
}

void end_job(int status) {
  stop_for(the<Jobs>().board().offer(own_ending(Cause::verdict, status)));
}

void stop_for_loss(Membership& job, IslandId island) {
  if (!t_is_stopping && job.board().own().fate == Fate::running) {
    stop_for(job.board().offer(loss_of(job, island)));
  }
}

void stop_if_job_is_over() {
  stop_if([](const BoardHeader& header) { return header.is_over.load(); });
}

void note_own_exit(int status) {
  for (Membership* job : the<Jobs>().all()) {
    Board& board = job->board();
    if (status != 0) {
      const Ending first = board.offer(own_ending(Cause::failure, status));
      if (first.process != ::getpid() && !is_loss(first)) {
        tell_launcher(LauncherNews::following_peer);
      }
    }
    board.own().exit_status = status;
    board.own().fate = Fate::exited;
  }
}

void note_end_of(Membership& job, PeId peer) {
  Board& board = job.board();
  if (board.slot(peer).fate == Fate::running) {
    const Fabric::Member& dead = job.member(peer);
    board.offer({dead.process.number, static_cast<std::uint16_t>(dead.number), 1, Cause::death});
  }
  follow_ending(job);
  board.retire(peer);
}

void note_word_of_gateway(Membership& job) {
  job.board().offer(loss_of(job, job.member(job.self()).island));
  follow_ending(job);
}

}  // namespace shmsim
