#include "device/job/hang.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "device/findings/finding_text.h"
#include "device/host/machine.h"
#include "device/job/picture.h"
#include "device/job/waiter_records.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

using namespace std::chrono_literals;

constexpr auto kAnswerTime = 2s;  // A PE that takes longer is stopped, or in a debugger.

// Nothing if another PE is drawing.
std::optional<std::vector<WaiterGroup>> collect_picture(Board& board) {
  BoardHeader& header = board.header();
  if (header.picture_taken.exchange(true)) {
    return std::nullopt;
  }
  const std::uint32_t round = ++header.picture_round;
  board.ring_all();
  answer_picture_request(board);
  const auto has_answered = [&](const Slot& slot) {
    return Board::is_retired(slot) || slot.picture_round == round;
  };
  const auto deadline = WallClock::now() + kAnswerTime;
  while (!std::ranges::all_of(board.slots(), has_answered) && WallClock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
  }
  return group_waiters(board, machine().pe.has_value());
}

void print_picture(const std::string& heading, const std::vector<WaiterGroup>& groups) {
  std::vector<Note> notes;
  for (const WaiterGroup& group : groups) {
    append_notes(group, notes);
  }
  print_error(fmt::format("shmsim: {}\n{}", heading, as_text(notes)));
}

[[noreturn]] void end_with(int status) {
  close_finding_log();
  end_process(status);
}

}  // namespace

void stop_on_deadlock() {
  Board& board = machine().coordinator.board();
  const auto groups = collect_picture(board);
  if (!groups) {
    return;
  }
  for (const Finding& finding : deadlock_findings(*groups)) {
    report_fatal(finding);
  }
  end_job(board, static_cast<int>(ExitStatus::found_error));
}

void stop_on_timeout() {
  Board& board = machine().coordinator.board();
  if (const auto groups = collect_picture(board)) {
    tell_launcher(LauncherNews::timed_out);
    print_picture(fmt::format("timed out after {:g} s; this is where the job stood",
                              settings().timeout->count()),
                  *groups);
    end_job(board, static_cast<int>(ExitStatus::timed_out));
  }
}

void stop_on_signal(int signal) {
  Board& board = machine().coordinator.board();
  if (const auto groups = collect_picture(board)) {
    print_picture(fmt::format("{}; this is where the job stood",
                              signal == SIGINT ? "interrupted" : "terminated"),
                  *groups);
    end_job(board, status_after_signal(signal));
  }
}

void warn_of_stall() {
  Board& board = machine().coordinator.board();
  if (const auto groups = collect_picture(board)) {
    if (const std::optional<Finding> warning = stall_finding(*groups)) {
      report(*warning);
    }
    board.header().picture_taken = false;
  }
}

void answer_picture_request(Board& board) {
  const std::uint32_t round = board.header().picture_round;
  if (board.own().picture_round != round) {
    record_waiters(board.picture(board.self()));
    board.own().picture_round = round;
  }
}

void end_job(Board& board, int status) {
  Ending running{};
  board.header().ending.compare_exchange_strong(
      running,
      {static_cast<std::uint16_t>(raw(board.self())), static_cast<std::uint8_t>(status), true});
  board.ring_all();
  end_with(status);
}

std::optional<int> accept_ending(Board& board) {
  const Ending ending = board.header().ending;
  if (!ending.has_come) {
    return std::nullopt;
  }
  if (ending.status != 0 && ending.by != raw(board.self())) {
    tell_launcher(LauncherNews::following_peer);
  }
  return ending.status;
}

void end_if_job_has_ended(Board& board) {
  if (const std::optional<int> status = accept_ending(board)) {
    end_with(*status);
  }
}

}  // namespace shmsim
