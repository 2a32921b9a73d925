// Stopping a job, with a picture of where every PE and core stands.
#pragma once

#include <optional>

namespace shmsim {

class Board;

// One PE of the job draws the picture; any other that tries at the same time just goes on.
void stop_on_deadlock();
void stop_on_timeout();
void stop_on_signal(int signal);
void warn_of_stall();

// Describes this PE's waiters, if the one that draws has asked.
void answer_picture_request(Board& board);

[[noreturn]] void end_job(Board& board, int status);
// From any thread. If a PE has ended the job, returns the status to exit with at once, and tells
// the launcher whether this PE only follows.
std::optional<int> accept_ending(Board& board);
void end_if_job_has_ended(Board& board);

}  // namespace shmsim
