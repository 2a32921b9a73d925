// How a PE's process ends, and how it tells the launcher and the user.
#pragma once

#include <cstdint>
#include <string_view>

namespace shmsim {

enum class ExitStatus : int {
  cannot_run = 1,  // The machine that runs shmsim lacks something, or a peer is gone.
  usage = 2,
  found_error = 66,
  timed_out = 124,
};

// The launcher passes each PE the writing end of a pipe under this name, as "descriptor:PE". A PE
// writes LauncherLetters to it, as its own status is lost if it later dies by a signal.
inline constexpr const char* kLauncherPipeVariable = "SHMSIM_LAUNCHER_FD";
enum class LauncherNews : char {
  found_error = 'E',
  timed_out = 'T',
  following_peer = 'F',  // This PE stops only because another has: its status is not the job's.
};
struct LauncherLetter {
  LauncherNews news;
  std::uint32_t pe;  // All PEs share the pipe.
};
void tell_launcher(LauncherNews news);

// Writes whole lines to standard error in one piece.
void print_error(std::string_view lines);

// The hook runs first in every end_process, on the thread that ends it.
void before_process_ends(void (*hook)(int status));

// Flushes the program's output and ends the process without running its exit handlers, which
// could wait for a device that will not answer.
[[noreturn]] void end_process(int status);

// Prints "shmsim: <why>" and ends the process.
[[noreturn]] void give_up(ExitStatus status, std::string_view why);

}  // namespace shmsim
