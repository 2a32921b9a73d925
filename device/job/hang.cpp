#include "device/job/hang.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <thread>

#include "device/findings/finding_text.h"
#include "device/islands/replica.h"
#include "device/job/ending.h"
#include "device/job/jobs.h"
#include "device/job/overview.h"
#include "device/os/process.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

void fetch_picture(const Board& board, PeId pe) {
  Picture& picture = board.picture(pe);
  board.channel()->ask(board.island_of(pe), request::FetchPicture{pe}, {}, [&](Bytes records) {
    picture.count = records.size() / sizeof(WaiterRecord);
    std::memcpy(picture.waiters.data(), records.data(), records.size());
  });
}

}  // namespace

std::vector<WaiterGroup> Hangs::draw() {
  Board& board = the<Jobs>().board();
  const auto answer_until = [&](auto is_done) {
    for (answer_request(); !is_done(); answer_request()) {
      std::this_thread::sleep_for(patience::kNap);
    }
  };
  Replica::release_all();
  const JobLock drawing(board, JobLockId::drawing);
  answer_until([&] { return drawing.try_lock(); });
  const std::lock_guard lock(drawing, std::adopt_lock);
  tell_all_islands(board, request::RingAll{.wants_picture = true});
  const std::uint32_t round = board.header().picture_round;
  const auto has_answered = [&](const Slot& slot) {
    return Board::is_retired(slot) || slot.picture_round == round;
  };
  const auto deadline = WallClock::now() + patience::kAnswer;
  answer_until([&] {
    return std::ranges::all_of(Overview(board).slots(), has_answered) ||
           WallClock::now() > deadline;
  });
  const Overview job(board);
  for (std::uint32_t pe = 0; pe < board.members(); ++pe) {
    if (!board.is_here(PeId{pe})) {
      fetch_picture(board, PeId{pe});
    }
  }
  return group_waiters(board, job.slots(), this_pe().has_value());
}

void Hangs::answer_request() {
  Board& board = the<Jobs>().board();
  if (const std::uint32_t round = board.header().picture_round;
      board.own().picture_round != round) {
    record_waiters_(board.picture(board.self()));
    board.own().picture_round = round;
  }
}

void Hangs::stop_with_picture(int status, const std::string& why) {
  std::vector<Note> notes;
  for (const WaiterGroup& group : draw()) {
    append_notes(group, notes);
  }
  print_error(fmt::format("shmsim: {}; this is where the job stood\n{}", why, as_text(notes)));
  end_job(status);
}

void Hangs::stop_on_deadlock() {
  if (claim_ending(raw(ExitStatus::found_error))) {
    std::ranges::for_each(deadlock_findings(draw()), report_fatal);
    end_job(raw(ExitStatus::found_error));
  }
}

void Hangs::stop_on_timeout() {
  if (claim_ending(raw(ExitStatus::timed_out))) {
    tell_launcher(LauncherNews::timed_out);
    stop_with_picture(raw(ExitStatus::timed_out),
                      fmt::format("timed out after {:g} s", settings().timeout->count()));
  }
}

void Hangs::stop_on_signal(int signal) {
  if (claim_ending(status_after_signal(signal))) {
    stop_with_picture(status_after_signal(signal), signal == SIGINT ? "interrupted" : "terminated");
  }
}

void Hangs::warn_of_stall() {
  if (const std::optional<Finding> warning = stall_finding(draw())) {
    report(*warning);
  }
}

}  // namespace shmsim
