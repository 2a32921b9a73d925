#include "device/base/process.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace shmsim {
namespace {

void write_all(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(file, text.data(), text.size());
    if (written < 0 && errno != EINTR) {
      return;
    }
    text.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
  }
}

}  // namespace

void tell_launcher(LauncherNews news) {
  const char* number = std::getenv(kLauncherPipeVariable);
  // A wrapper may have closed the pipe, and the number may now be a file of the program's.
  struct stat status{};
  if (number != nullptr && ::fstat(std::atoi(number), &status) == 0 && S_ISFIFO(status.st_mode)) {
    const char byte = static_cast<char>(news);
    write_all(std::atoi(number), {&byte, 1});
  }
}

void print_error(std::string_view lines) { write_all(STDERR_FILENO, lines); }

void end_process(int status) {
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
