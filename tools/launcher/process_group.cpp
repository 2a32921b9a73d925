#include "tools/launcher/process_group.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <tuple>

#include "bootstrap/error.h"

namespace shmsim::launcher {

std::vector<pid_t> children_of(pid_t process) {
  std::vector<pid_t> found;
  std::error_code is_gone;
  for (const auto& thread :
       std::filesystem::directory_iterator(fmt::format("/proc/{}/task", process), is_gone)) {
    std::ifstream list(thread.path() / "children");
    found.insert(found.end(), std::istream_iterator<pid_t>(list), {});
  }
  return found;
}

ProcessStatus status_of_process(pid_t process) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
  char state = 'Z';
  pid_t parent = 0;
  std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
  return {state == 'Z', parent};
}

Pipe::Pipe() {
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0) {
    bootstrap::throw_system_error("make a pipe");
  }
  reading = bootstrap::Descriptor(ends[0]);
  writing = bootstrap::Descriptor(ends[1]);
  ::fcntl(reading.get(), F_SETFL, O_NONBLOCK);
}

ProcessGroup::ProcessGroup(rlim_t open_files) {
  ::getrlimit(RLIMIT_NOFILE, &usual_files_);
  if (usual_files_.rlim_max < open_files) {
    throw std::runtime_error(
        fmt::format("this many PEs need {} open files, but the limit is {} (see 'ulimit -n')",
                    open_files, usual_files_.rlim_max));
  }
  const rlimit raised{usual_files_.rlim_max, usual_files_.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &raised);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::signal(SIGCHLD, SIG_DFL);
  ::fcntl(lifeline_.reading.get(), F_SETFD, 0);
  ::fcntl(lifeline_.reading.get(), F_SETSIG, SIGKILL);
  ::fcntl(lifeline_.reading.get(), F_SETFL, O_ASYNC);
}

ProcessGroup::~ProcessGroup() {
  signal(SIGKILL);
  for (auto left = children_of(::getpid()); !left.empty(); left = children_of(::getpid())) {
    for (const pid_t child : left) {
      ::kill(child, SIGKILL);
      ::waitpid(child, nullptr, 0);
    }
  }
  ::setrlimit(RLIMIT_NOFILE, &usual_files_);
}

pid_t ProcessGroup::start(const std::vector<std::string>& command, const Streams& streams) {
  const pid_t child = spawn(command, &streams);
  if (group_ == 0) {
    group_ = child;
  }
  return child;
}

pid_t ProcessGroup::start_interactive(const std::vector<std::string>& command) {
  return interactive_ = spawn(command, nullptr);
}

pid_t ProcessGroup::spawn(const std::vector<std::string>& command, const Streams* streams) {
  std::vector<char*> arguments;
  for (const std::string& word : command) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);

  // posix_spawn cannot ask for a signal on the parent's death, and fork copies the page tables.
  // Under qemu and valgrind vfork is a fork, so a pipe waits for the child and brings its error.
  // Otherwise the next child could look for a group that is not yet there.
  const pid_t launcher = ::getpid();
  Pipe outcome;
  ::fcntl(outcome.reading.get(), F_SETFL, 0);
  const pid_t child = ::vfork();
  if (child == 0) {
    if (streams != nullptr) {
      enter_group(*streams);
    }
    prepare_child(launcher);
    ::execvp(arguments[0], arguments.data());
    std::ignore = ::write(outcome.writing.get(), &errno, sizeof errno);
    ::_exit(EXIT_FAILURE);
  }
  if (child < 0) {
    bootstrap::throw_system_error("start another PE");
  }
  running_.insert(child);
  outcome.writing = {};
  if (int error = 0; ::read(outcome.reading.get(), &error, sizeof error) > 0) {
    throw CannotExecute(error, std::generic_category(), fmt::format("cannot run '{}'", command[0]));
  }
  return child;
}

// This and the next share the launcher's memory, so they make system calls and nothing else.
void ProcessGroup::enter_group(const Streams& streams) const {
  if (::setpgid(0, group_) == 0) {
    ::fcntl(lifeline_.reading.get(), F_SETOWN, -::getpgrp());
  }
  // Outside the foreground group, a process is stopped when it reads its controlling terminal.
  ::ioctl(streams.in, TIOCNOTTY);
  ::dup2(streams.in, STDIN_FILENO);
  ::dup2(streams.out, STDOUT_FILENO);
  ::dup2(streams.err, STDERR_FILENO);
}

void ProcessGroup::prepare_child(pid_t launcher) const {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != launcher) {
    ::_exit(EXIT_FAILURE);
  }
  ::setrlimit(RLIMIT_NOFILE, &usual_files_);
  ::signal(SIGINT, SIG_DFL);  // A shell has its background jobs ignore it.
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

void ProcessGroup::signal(int number) const {
  if (group_ != 0) {
    ::kill(-group_, number);
  }
  for (const pid_t child : running_) {
    if (child != interactive_ && ::getpgid(child) != group_) {
      ::kill(child, number);
    }
  }
}

bool ProcessGroup::has_adopted(std::string_view command) const {
  return std::ranges::any_of(children_of(::getpid()), [&](pid_t child) {
    std::string name;
    std::getline(std::ifstream(fmt::format("/proc/{}/comm", child)), name);
    return name == command;
  });
}

std::optional<Exit> ProcessGroup::reap(pid_t first) {
  Exit exit{};
  while ((exit.process = ::waitpid(first, &exit.wait_status, WNOHANG)) > 0 ||
         (exit.process = ::waitpid(-1, &exit.wait_status, WNOHANG)) > 0) {
    if (running_.erase(exit.process) != 0) {
      return exit;
    }
  }
  return std::nullopt;
}

}  // namespace shmsim::launcher
