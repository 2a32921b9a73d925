// A process that ends without its exit handlers still tells its peers its status, which only its
// parent could otherwise learn. They would take it for dead.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

#include "device/host/host.h"

extern "C" void _exit(int status) {
  shmsim::note_abrupt_exit(status & 0xFF);
  for (;;) {
    ::syscall(SYS_exit_group, status);
  }
}

extern "C" void _Exit(int status) noexcept { _exit(status); }
