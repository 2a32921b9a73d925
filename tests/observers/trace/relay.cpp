// relay PES PE ADDRESS [MODE]: a block goes from PE 0 along all PEs, by their core 1.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "shmem.h"

constexpr uint32_t kWords = 16384;

__global__ __vector__ void relay(int32_t* block, int32_t* ready) {
  const int pe = aclshmem_my_pe();
  if (AscendC::GetBlockIdx() != 1) {
    return;
  }
  if (pe > 0) {
    aclshmem_signal_wait_until(ready, ACLSHMEM_CMP_EQ, 1);
  }
  if (pe + 1 < aclshmem_n_pes()) {
    aclshmem_int32_put(block, block, kWords, pe + 1);
    aclshmem_quiet();
    aclshmemx_signal_op(ready, 1, ACLSHMEM_SIGNAL_SET, pe + 1);
  } else {
    for (uint32_t word = 0; word < 1000; ++word) {
      block[word % 8] += 1;
    }
  }
}

// An instance of this PE alone, which it leaves again.
static bool join_alone() {
  aclshmemx_uniqueid_t id = ACLSHMEM_UNIQUEID_INITIALIZER;
  aclshmemx_init_attr_t alone{};
  return aclshmemx_get_uniqueid(&id) == 0 &&
         aclshmemx_set_attr_uniqueid_args(0, 1, 1 << 24, &id, &alone) == 0 &&
         aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_UNIQUEID, &alone) == 0 && aclshmem_finalize() == 0;
}

// Until SIGUSR1. If it stopped instead, it might do so while its machine has locked the trace.
void linger() {
  sigset_t leave;
  sigemptyset(&leave);
  sigaddset(&leave, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &leave, nullptr);
  std::puts("lingering");
  std::fflush(stdout);
  int number = 0;
  sigwait(&leave, &number);
}

int main(int argc, char** argv) {
  const std::string_view mode = argc > 4 ? argv[4] : "";
  aclshmemx_init_attr_t job{};
  job.n_pes = std::atoi(argv[1]);
  job.my_pe = std::atoi(argv[2]);
  std::strncpy(job.ip_port, argv[3], sizeof job.ip_port - 1);
  job.local_mem_size = 1 << 24;
  if (mode == "misuse-first") {
    aclshmem_malloc(1);
    std::puts("joining");
  }
  if (aclrtSetDevice(job.my_pe) != 0 || (mode == "alone-first" && !join_alone()) ||
      aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &job) != 0) {
    return 1;
  }
  auto* block = static_cast<int32_t*>(aclshmem_calloc(kWords, sizeof(int32_t)));
  auto* ready = static_cast<int32_t*>(aclshmem_calloc(16, sizeof(int32_t)));
  aclshmem_barrier_all();
  relay<<<2, nullptr, nullptr>>>(block, ready);
  aclrtSynchronizeDevice();
  if (mode == "crash" && job.my_pe + 1 == job.n_pes) {
    std::raise(SIGKILL);
  }
  if (mode == "misuse") {
    void* pinned = nullptr;
    aclrtMallocHost(&pinned, 8);
    aclrtFree(pinned);
  }
  if (mode == "long") {
    aclmdlRI graph = nullptr;
    aclmdlRICaptureBegin(nullptr, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
    for (int fill = 0; fill < 300; ++fill) {
      aclrtMemsetAsync(block, 4, 0, 4, nullptr);
    }
    aclmdlRICaptureEnd(nullptr, &graph);
    for (int replay = 0; replay < 300; ++replay) {
      aclmdlRIExecute(graph, -1);
    }
  }
  const int status = aclshmem_finalize();
  if (mode == "linger") {
    linger();
  }
  return status;
}
