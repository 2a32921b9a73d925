#include "device/os/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <pthread.h>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "device/base/parse_number.h"
#include "device/os/threads.h"

[[gnu::noinline]] void shmsim_stop_in_debugger() { asm volatile(""); }

namespace shmsim {
namespace {

std::atomic<void (*)(int)> g_before_end = nullptr;
std::atomic<PeId> g_number{};
std::atomic<std::uint32_t> g_among = 0;

[[maybe_unused]] const int kIsNoPeAfterFork = ::pthread_atfork(nullptr, nullptr, [] {
  g_before_end = nullptr;
  g_among = 0;
});

std::optional<std::uint32_t> number_in(const char* variable) {
  const char* value = std::getenv(variable);
  return number_from<std::uint32_t>(value != nullptr ? value : "");
}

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

[[gnu::constructor]] void take_number_from_launcher() {
  const auto pe = number_in(kPeVariable);
  if (const auto pes = number_in(kPeCountVariable); pe && pes > 1U) {
    count_as(PeId{*pe}, *pes, /*takes_over=*/false);
  }
}

}  // namespace

void tell_launcher(LauncherNews news) {
  const char* variable = std::getenv(kLauncherPipeVariable);
  LauncherLetter letter{news, 0};
  int path_at = 0;
  if (variable == nullptr || std::sscanf(variable, "%u:%n", &letter.pe, &path_at) != 1) {
    return;
  }
  // The launcher may be gone, and its number another process's.
  struct stat status{};
  if (::stat(variable + path_at, &status) == 0 && S_ISFIFO(status.st_mode)) {
    const int pipe = ::open(variable + path_at, O_WRONLY | O_CLOEXEC | O_NONBLOCK);
    write_all(pipe, {reinterpret_cast<const char*>(&letter), sizeof letter});
    ::close(pipe);
  }
}

std::optional<PeId> this_pe() {
  return g_among != 0 ? std::optional(g_number.load()) : std::nullopt;
}

std::uint32_t processes_known() { return g_among; }

void count_as(PeId member, std::uint32_t members, bool takes_over) {
  if (members > g_among || (members == g_among && takes_over)) {
    g_number = member;
    g_among = members;
  }
}

const std::filesystem::path& folder_of_outputs() {
  std::error_code is_gone;
  static const auto& kFolder = *new std::filesystem::path(std::filesystem::current_path(is_gone));
  return kFolder;
}

void print_error(std::string_view lines) { write_all(STDERR_FILENO, lines); }

void before_process_ends(void (*hook)(int status)) { g_before_end = hook; }

void end_process(int status) {
  static std::atomic<ThreadId> first{};
  if (ThreadId thread{}; !first.compare_exchange_strong(thread, this_thread_id())) {
    while (thread != this_thread_id()) {
      ::pause();
    }
  } else if (status != 0) {
    shmsim_stop_in_debugger();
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
