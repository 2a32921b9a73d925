// Runs a command as if on Linux 4.19: every newer system call fails with ENOSYS.
// Usage: old_linux COMMAND...
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <iterator>

int main(int, char** arguments) {
  // Calls get their numbers in the order of their arrival, and this was the last of Linux 4.18.
  constexpr unsigned kNewest = SYS_rseq;
  sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, kNewest, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog filter{std::size(steps), steps};
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) {
    std::perror("cannot filter system calls");
    return 1;
  }
  constexpr long kPidfdOpen = 434;
  if (::syscall(kPidfdOpen, ::getpid(), 0) >= 0 || errno != ENOSYS) {
    std::fputs("the filter lets a call of Linux 5.3 through\n", stderr);
    return 1;
  }
  ::execvp(arguments[1], arguments + 1);
  std::perror(arguments[1]);
  return 1;
}
