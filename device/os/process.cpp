#include "device/os/process.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>

[[gnu::noinline]] void shmsim_stop_in_debugger() { asm volatile(""); }

namespace shmsim {
namespace {

std::atomic<void (*)(int)> g_before_end = nullptr;

void write_all(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(file, text.data(), text.size());
    if (written < 0 && errno != EINTR) {
      return;
    }
    text.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
  }
}

// Under the launcher the output is a pipe, for which stdio would hold back whole lines until exit,
// and lose them in a crash.
[[gnu::constructor]] void print_by_lines_under_launcher() {
  if (std::getenv(kLauncherPipeVariable) != nullptr) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
  }
}

}  // namespace

void tell_launcher(LauncherNews news) {
  const char* variable = std::getenv(kLauncherPipeVariable);
  int pipe = -1;
  LauncherLetter letter{news, 0};
  // A wrapper may have closed the pipe, and the number may now be a file of the program's.
  struct stat status{};
  if (variable != nullptr && std::sscanf(variable, "%d:%u", &pipe, &letter.pe) == 2 &&
      ::fstat(pipe, &status) == 0 && S_ISFIFO(status.st_mode)) {
    write_all(pipe, {reinterpret_cast<const char*>(&letter), sizeof letter});
  }
}

std::optional<PeId> launched_as() {
  const char* number = std::getenv(kPeVariable);
  return number != nullptr && *number != '\0' ? std::optional(static_cast<PeId>(std::atoi(number)))
                                              : std::nullopt;
}

void print_error(std::string_view lines) { write_all(STDERR_FILENO, lines); }

void before_process_ends(void (*hook)(int status)) { g_before_end = hook; }

void end_process(int status) {
  if (status != 0) {
    // Two threads may end the process at once. The second waits here, or it would exit under the
    // debugger that has stopped the first.
    static std::once_flag shown;
    std::call_once(shown, shmsim_stop_in_debugger);
  }
  if (const auto hook = g_before_end.exchange(nullptr)) {
    hook(status);
  }
  // Not fflush(nullptr): it would wait for a host thread that holds the lock of stdin.
  std::cout.flush();
  std::fflush(stdout);
  std::fflush(stderr);
  ::_exit(status);
}

void give_up(ExitStatus status, std::string_view why) {
  print_error(fmt::format("shmsim: {}\n", why));
  end_process(static_cast<int>(status));
}

}  // namespace shmsim
