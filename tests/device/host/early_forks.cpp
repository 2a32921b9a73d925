// Processes that fork while their machine is new, and still does things for the first time.
#include <sys/wait.h>

#include "tests/support/scenario.h"

template <typename Body>
void in_child(Body body) {
  const pid_t child = ::fork();
  if (child == 0) {
    body();
    ::_exit(0);
  }
  int status = -1;
  require(::waitpid(child, &status, 0) == child && status == 0, "the child");
}

void use_a_device_after_a_rest() {
  require(aclrtSetDevice(0) == 0, "the child's device");
  wait_until_asleep(::getpid());
  require(aclrtSynchronizeDevice() == 0, "the child's call");
}

int main() {
  for (int yields = 0; yields < 300; ++yields) {
    in_child([yields] {
      require(aclInit(nullptr) == 0 && aclrtSetDevice(0) == 0, "the parent's device");
      for (int turn = 0; turn < yields; ++turn) {
        ::sched_yield();
      }
      in_child(use_a_device_after_a_rest);
    });
  }
}
