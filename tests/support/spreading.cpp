#include "tests/support/spreading.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mount.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "tests/support/checked.h"
#include "tests/support/hosts.h"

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
  checked(::mount(std::getenv("SHMSIM_TEST_BOOT_ID"), "/proc/sys/kernel/random/boot_id", nullptr,
                  MS_BIND, nullptr),
          "replace the boot id");
}

// UCX takes the loopback of another boot id for out of reach, so this needs a host's interface.
int run_again_on_a_host(const Words& arguments) {
  const Hosts hosts(1);
  const TemporaryDirectory folder;
  const std::string id = folder.write("id", read_file("/proc/sys/kernel/random/uuid"));
  const Result result =
      run(hosts.on(0, {.arguments = arguments,
                       .environment = {"SHMSIM_TEST_SPREAD=forks-on-a-host", "UCX_NET_DEVICES=eth0",
                                       "SHMEM_UID_SOCK_IFNAME=eth0", "SHMSIM_TEST_BOOT_ID=" + id,
                                       Hosts::kSecret},
                       .deadline = 5 * kDeadline}));
  std::fputs((result.out + result.err).c_str(), stdout);
  return result.status;
}

[[gnu::constructor]] void prepare_spreading(int count, char** words) {
  static int children = 0;
  if (spreading() == "forks-on-a-host") {
    ::pthread_atfork(
        nullptr, [] { ++children; },
        [] {
          if (std::exchange(children, 0) % 2 == 1) {
            take_another_boot_id();
          }
        });
  } else if (!spreading().empty() && Hosts::refusal()) {
    std::puts(Hosts::refusal()->c_str());
    std::exit(kSkipped);
  } else if (spreading() == "forks") {
    std::exit(run_again_on_a_host(Words(words, words + count)));
  }
}

}  // namespace

bool spreads_jobs() { return spreading() == "jobs"; }

}  // namespace shmsim::test
