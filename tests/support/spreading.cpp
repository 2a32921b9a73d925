#include "tests/support/spreading.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mount.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "tests/support/checked.h"
#include "tests/support/hosts.h"
#include "tests/support/isolation.h"

namespace shmsim::test {
namespace {

constexpr int kSkipped = 77;

std::string_view spreading() {
  const char* value = std::getenv("SHMSIM_TEST_SPREAD");
  return value != nullptr ? value : "";
}

void take_another_boot_id() {
  checked(::unshare(CLONE_NEWNS), "make a mount namespace");
  checked(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "keep mounts private");
  checked(::mount("/proc/sys/kernel/ostype", "/proc/sys/kernel/random/boot_id", nullptr, MS_BIND,
                  nullptr),
          "replace the boot id");
}

[[gnu::constructor]] void prepare_spreading() {
  if (spreading().empty()) {
    return;
  }
  if (const auto& refusal = Hosts::refusal()) {
    std::puts(refusal->c_str());
    std::exit(kSkipped);
  }
  if (spreading() == "forks") {
    become_root_of_namespaces();
    ::putenv(const_cast<char*>(Hosts::kSecret));
    static int children = 0;
    ::pthread_atfork(
        nullptr, [] { ++children; },
        [] {
          if (std::exchange(children, 0) % 2 == 1) {
            take_another_boot_id();
          }
        });
  }
}

}  // namespace

bool spreads_jobs() { return spreading() == "jobs"; }

}  // namespace shmsim::test
