#include "tests/support/leftovers.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "tests/support/checked.h"

namespace shmsim::test {
namespace {

constexpr const char* kFolderVariables[] = {"HOME", "TMPDIR", "XDG_RUNTIME_DIR"};

// 0 if there is none.
pid_t first_child() {
  pid_t child = 0;
  std::istringstream(read_file(fmt::format("/proc/self/task/{}/children", ::getpid()))) >> child;
  return child;
}

}  // namespace

Leftovers::Leftovers() : usual_directory_(checked(::open(".", O_PATH | O_CLOEXEC), "open .")) {
  checked(::prctl(PR_SET_CHILD_SUBREAPER, 1), "prctl");
  checked(::chdir(folder_.path().c_str()), folder_.path());
  for (const char* name : kFolderVariables) {
    const char* value = std::getenv(name);
    usual_variables_.push_back(value != nullptr ? std::optional<std::string>(value) : std::nullopt);
    ::setenv(name, folder_.path().c_str(), 1);
  }
  descriptors_ = names_in("/proc/self/fd");
}

Leftovers::~Leftovers() {
  auto value = usual_variables_.begin();
  for (const char* name : kFolderVariables) {
    *value ? ::setenv(name, (*value)->c_str(), 1) : ::unsetenv(name);
    ++value;
  }
  std::ignore = ::fchdir(usual_directory_.get());
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
}

void Leftovers::kill_processes() {
  while (const pid_t child = first_child()) {
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
  }
}

Words Leftovers::find() const {
  Words found;
  while (const pid_t child = first_child()) {
    if (!found.empty() || !ends(child)) {
      found.push_back("the process " + read_file(fmt::format("/proc/{}/comm", child)));
      ::kill(child, SIGKILL);
    }
    ::waitpid(child, nullptr, 0);
  }
  for (const std::string& name : names_in(folder_.path())) {
    found.push_back("the file " + name);
  }
  for (const std::string& name : names_in("/dev/shm")) {  // Other programs use it too.
    if (contains(name, "shmsim")) {
      found.push_back("the file /dev/shm/" + name);
    }
  }
  for (const std::string& number : names_in("/proc/self/fd")) {
    if (!std::ranges::binary_search(descriptors_, number)) {
      found.push_back("the descriptor " + number);
    }
  }
  return found;
}

}  // namespace shmsim::test
