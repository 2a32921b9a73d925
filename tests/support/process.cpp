#include "tests/support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

#include "device/os/process.h"
#include "tests/support/checked.h"
#include "tests/support/files.h"

namespace shmsim::test {
namespace {

using namespace std::chrono_literals;
using bootstrap::Descriptor;
using Clock = std::chrono::steady_clock;

// A file rather than a pipe, so that no writer ever waits for the test.
Descriptor memory_file(std::string_view text = {}) {
  Descriptor file(checked(::memfd_create("shmsim-test", MFD_CLOEXEC), "memfd_create"));
  checked(static_cast<int>(::pwrite(file.get(), text.data(), text.size(), 0)), "pwrite");
  ::fcntl(file.get(), F_SETFL, O_APPEND);
  return file;
}

std::string contents(const Descriptor& file) {
  return read_file(fmt::format("/proc/self/fd/{}", file.get()));
}

// Linux 4.19 has no way to wait for a process with a deadline.
bool comes_true(Clock::time_point deadline, const std::function<bool()>& condition) {
  while (!condition()) {
    if (Clock::now() >= deadline) {
      return false;
    }
    std::this_thread::sleep_for(2ms);
  }
  return true;
}

// As in /proc/PID/stat, and 'Z' once the process has gone too. Its first thread may be 'Z' sooner.
char state_of(pid_t process) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
  return line.empty() ? 'Z' : line.at(line.rfind(')') + 2);
}

int execute(const Command& command) {
  for (const std::string& entry : command.environment) {
    ::putenv(const_cast<char*>(entry.c_str()));
  }
  if (!command.directory.empty()) {
    checked(::chdir(command.directory.c_str()), command.directory);
  }
  if (command.prepare) {
    command.prepare();
  }
  std::vector<char*> arguments;
  for (const std::string& argument : command.arguments) {
    arguments.push_back(const_cast<char*>(argument.c_str()));
  }
  arguments.push_back(nullptr);
  return checked(::execvp(arguments[0], arguments.data()), command.arguments[0]);
}

[[noreturn]] void exit_after(const std::function<int()>& body) {
  int status = 70;
  try {
    status = body();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  std::fflush(nullptr);
  ::_exit(status);
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << "status " << result.status << "\n--- standard output\n"
                << result.out << "--- standard error\n"
                << result.err;
}

Process::Process(const Command& command)
    : Process([&] { return execute(command); }, command.input, command.deadline) {}

Process::Process(const std::function<int()>& body, std::string_view input,
                 std::chrono::seconds deadline)
    : out_(memory_file()), err_(memory_file()), deadline_(Clock::now() + deadline) {
  const Descriptor in = memory_file(input);
  std::fflush(nullptr);
  pid_ = checked(::fork(), "fork");
  ::setpgid(pid_, pid_);  // On both sides, as either may run first.
  if (pid_ == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(in.get(), STDIN_FILENO);
    ::dup2(out_.get(), STDOUT_FILENO);
    ::dup2(err_.get(), STDERR_FILENO);
    exit_after(body);
  }
}

Process::Process(Process&& other) noexcept
    : out_(std::move(other.out_)),
      err_(std::move(other.err_)),
      deadline_(other.deadline_),
      pid_(std::exchange(other.pid_, 0)),
      finished_(other.finished_) {}

Process::~Process() {
  if (pid_ != 0) {
    if (!finished_) {
      ::kill(-pid_, SIGKILL);
    }
    ::waitpid(pid_, nullptr, 0);
  }
}

void Process::signal(int number) const { ::kill(pid_, number); }

std::string Process::out() const { return contents(out_); }

bool Process::has_ended() const {
  siginfo_t how{};
  return ::waitid(P_PID, pid_, &how, WEXITED | WNOWAIT | WNOHANG) != 0 || how.si_pid != 0;
}

bool Process::wait_for(std::string_view text, int times) const {
  const auto seen = [&] { return count(contents(out_) + contents(err_), text) >= times; };
  return comes_true(deadline_, [&] { return seen() || has_ended(); }) && seen();
}

Result Process::finish() {
  // The deadline may have passed while the test waited for another process.
  const bool ended =
      comes_true(std::max(deadline_, Clock::now() + 100ms), [&] { return has_ended(); });
  if (!ended) {
    ::kill(-pid_, SIGKILL);
  }
  finished_ = true;
  siginfo_t how{};
  ::waitid(P_PID, pid_, &how, WEXITED | WNOWAIT);  // The number stays ours until the destructor.
  const int status = how.si_code == CLD_EXITED ? how.si_status : status_after_signal(how.si_status);
  return {ended ? status : Result::kPastDeadline, contents(out_), contents(err_)};
}

Result run(const Command& command) { return Process(command).finish(); }

bool ends(pid_t process) {
  const auto has_one_thread = [&] {
    struct stat threads{};
    ::stat(fmt::format("/proc/{}/task", process).c_str(), &threads);
    return threads.st_nlink <= 3;
  };
  return comes_true(Clock::now() + kDeadline,
                    [&] { return state_of(process) == 'Z' && has_one_thread(); });
}

bool stops(pid_t process) {
  char state = 0;
  comes_true(Clock::now() + kDeadline, [&] {
    state = state_of(process);
    return state == 'T' || state == 'Z';
  });
  return state == 'T';
}

int count(std::string_view text, std::string_view part) {
  int found = 0;
  for (auto at = text.find(part); at != text.npos; at = text.find(part, at + 1)) {
    ++found;
  }
  return found;
}

Words lines_of(std::string_view text) {
  Words lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  return lines;
}

}  // namespace shmsim::test
