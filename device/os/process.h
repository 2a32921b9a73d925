// This process as a PE: what it is called, how it ends, and how it tells the launcher and the user.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "device/base/units.h"

namespace shmsim {

enum class ExitStatus : int {
  cannot_run = 1,  // The machine that runs shmsim lacks something, or a peer is gone.
  usage = 2,
  found_error = 66,
  timed_out = 124,
};

// As a shell reports a process that a signal has ended.
constexpr int status_after_signal(int signal) { return 128 + signal; }

// The launcher passes each PE the path of a pipe under this name, as "PE:path". A PE writes
// LauncherLetters to it, as its own status is lost if it later dies by a signal. A descriptor would
// not get past a wrapper that closes them, as Python does for its children.
inline constexpr const char* kLauncherPipeVariable = "SHMSIM_LAUNCHER_PIPE";
enum class LauncherNews : char {
  found_error = 'E',
  timed_out = 'T',
  following_peer = 'F',  // This PE stops only because another has failed.
  lost_peer = 'L',       // Its init or finalize fails because another PE has ended, in any way.
};
struct LauncherLetter {
  LauncherNews news;
  std::uint32_t pe;  // All PEs share the pipe.
};
void tell_launcher(LauncherNews news);

// A process that has joined no job still has its number from the launcher.
inline constexpr const char* kPeVariable = "SHMSIM_PE";
inline constexpr const char* kPeCountVariable = "SHMSIM_NPES";

// What reports call this process, unless it is on its own: its number in the largest set of
// processes that it is known to be one of, be that a job, the launcher's or MPI's.
std::optional<PeId> this_pe();
std::uint32_t processes_known();
// A set of the same size counts instead of the earlier one if `takes_over`.
void count_as(PeId member, std::uint32_t members, bool takes_over);

// To add to an error, in a child that was forked from a process that used a device. Otherwise null.
inline const char* g_fork_hint = nullptr;

// The working directory at the first call, from which the run's outputs are found.
const std::filesystem::path& folder_of_outputs();

// Writes whole lines to standard error in one piece.
void print_error(std::string_view lines);

// The hook runs first in every end_process, on the thread that ends it.
void before_process_ends(void (*hook)(int status));

// Flushes the program's output and ends the process without running its exit handlers, which
// could wait for a device that will not answer. Of two threads that call it, the first decides.
[[noreturn]] void end_process(int status);

// Prints "shmsim: <why>" and ends the process.
[[noreturn]] void give_up(ExitStatus status, std::string_view why);

}  // namespace shmsim

// Does nothing. shmsim's gdb script has a breakpoint here, to show the program at a fault.
extern "C" void shmsim_stop_in_debugger();
