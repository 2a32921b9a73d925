// A whole SHMEM program in which one PE meets a fate: casualty NPES PE IPPORT VICTIM STAGE FATE
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"
#include "shmem.h"

[[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void pass_on(__gm__ int32_t* signal) {
  aclshmemx_signal_op(signal, 1, ACLSHMEM_SIGNAL_SET, (aclshmem_my_pe() + 1) % aclshmem_n_pes());
  aclshmem_signal_wait_until(signal, ACLSHMEM_CMP_EQ, 1);
}

static void meet(const char* fate) {
  const auto is = [&](const char* name) { return std::strcmp(fate, name) == 0; };
  std::printf("victim %d\n", getpid());
  std::fflush(stdout);
  if (is("kill") || is("stop")) {
    raise(is("kill") ? SIGKILL : SIGSTOP);
  } else if (is("sleep")) {
    pause();
  } else if (is("global-exit")) {
    aclshmem_global_exit(9);
  } else if (is("timer")) {
    struct sigaction action{};  // Without SA_RESTART.
    action.sa_handler = [](int) {};
    sigaction(SIGALRM, &action, nullptr);
    const itimerval often{{0, 200}, {0, 200}};
    setitimer(ITIMER_REAL, &often, nullptr);
  } else if (is("fork")) {
    if (fork() == 0) {
      std::exit(0);
    }
    wait(nullptr);
  } else {
    std::exit(std::atoi(fate));
  }
}

int main(int, char** argv) {
  aclshmemx_init_attr_t attributes{};
  attributes.n_pes = std::atoi(argv[1]);
  attributes.my_pe = std::atoi(argv[2]);
  std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "%s", argv[3]);
  attributes.local_mem_size = 2 << 20;
  const auto before = [&](const char* stage) {
    if (attributes.my_pe == std::atoi(argv[4]) && std::strcmp(stage, argv[5]) == 0) {
      meet(argv[6]);
    }
  };

  before("init");
  aclrtSetDevice(attributes.my_pe);
  if (aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) != 0) {
    return 1;
  }
  before("malloc");
  auto* signal = static_cast<int32_t*>(aclshmem_calloc(1, 64));
  before("kernel");
  pass_on<<<1, nullptr, nullptr>>>(signal);
  std::printf("launched\n");
  aclrtSynchronizeStream(nullptr);
  aclshmem_free(signal);
  before("finalize");
  return aclshmem_finalize() == 0 ? 0 : 1;
}
