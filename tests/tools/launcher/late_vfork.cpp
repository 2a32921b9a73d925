// To preload: vfork is a fork, as under qemu, and its first child starts only once all other
// processes of the parent's, and the parent, are asleep or have ended.
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

namespace {

bool is_running(const std::string& process) {
  std::string line;
  std::getline(std::ifstream("/proc/" + process + "/stat"), line);
  return line.find(") R") != std::string::npos || line.find(") D") != std::string::npos;
}

bool is_family_running() {
  const std::string parent = std::to_string(::getppid());
  bool any = is_running(parent);
  std::ifstream children("/proc/" + parent + "/task/" + parent + "/children");
  for (std::string child; children >> child;) {
    any |= child != std::to_string(::getpid()) && is_running(child);
  }
  return any;
}

[[gnu::constructor]] void spare_the_children() { ::unsetenv("LD_PRELOAD"); }

}  // namespace

extern "C" pid_t vfork() noexcept {
  static int calls = 0;
  const bool is_first = calls++ == 0;
  const pid_t child = ::fork();
  while (child == 0 && is_first && is_family_running()) {
    ::sched_yield();
  }
  return child;
}
