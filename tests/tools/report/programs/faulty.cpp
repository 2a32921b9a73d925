// faulty PES PE ADDRESS MODE: loops with a fault in one turn, which the page must pick out.
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "shmem.h"

constexpr uint32_t kPieces = 5;
constexpr uint32_t kWords = 256;
constexpr uint32_t kFaulty = 1;

// PE 0 puts every piece to the last PE. That reads one, later, but without having waited for it.
__global__ __vector__ void race(int32_t* data) {
  using namespace AscendC;
  const int last = aclshmem_n_pes() - 1;
  for (uint32_t piece = 0; aclshmem_my_pe() == 0 && piece < kPieces; ++piece) {
    aclshmem_int32_put(data + piece * kWords, data, kWords, last);  // at: put
    aclshmem_quiet();
  }
  if (aclshmem_my_pe() == last) {
    const LocalTensor<int32_t> tile(TPosition::VECCALC, 32768, kWords);
    for (int turn = 0; turn < 2000; ++turn) {
      Duplicate(tile, 0, kWords);
      PipeBarrier<PIPE_ALL>();
    }
    GlobalTensor<int32_t> inbox;
    inbox.SetGlobalBuffer(data);
    DataCopy(tile, inbox[kFaulty * kWords], kWords);  // at: read
    PipeBarrier<PIPE_ALL>();
    DataCopy(inbox[kPieces * kWords], tile, kWords);
  }
}

// Every tile is loaded, and one is used with nothing to wait for the load.
__global__ __vector__ void hazard(int32_t* data) {
  using namespace AscendC;
  const LocalTensor<int32_t> tiles(TPosition::VECCALC, 0, kPieces * kWords);
  GlobalTensor<int32_t> source;
  source.SetGlobalBuffer(data);
  for (uint32_t piece = 0; piece < kPieces; ++piece) {
    DataCopy(tiles[piece * kWords], source[piece * kWords], kWords);  // at: load
  }
  Adds(tiles[kFaulty * kWords], tiles[kFaulty * kWords], 1, kWords);  // at: add
}

// The run ends here, so the trace has no operation of this line.
__global__ __vector__ void fatal() {
  const AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECCALC, 0, kWords);
  AscendC::Duplicate(tile, 0, 1 << 20);  // at: overrun
}

int main(int, char** argv) {
  aclshmemx_init_attr_t job{};
  job.n_pes = std::atoi(argv[1]);
  job.my_pe = std::atoi(argv[2]);
  std::strncpy(job.ip_port, argv[3], sizeof job.ip_port - 1);
  job.local_mem_size = 1 << 24;
  if (aclrtSetDevice(job.my_pe) != 0 ||
      aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &job) != 0) {
    return 1;
  }
  auto* data = static_cast<int32_t*>(aclshmem_calloc(kPieces + 1, kWords * sizeof(int32_t)));
  aclrtMemset(data, kWords * sizeof(int32_t), 1, kWords * sizeof(int32_t));
  aclshmem_barrier_all();
  const std::string_view mode = argv[4];
  if (mode == "race") {
    race<<<1, nullptr, nullptr>>>(data);
  } else if (mode == "hazard") {
    hazard<<<1, nullptr, nullptr>>>(data);
  } else {
    fatal<<<1, nullptr, nullptr>>>();
  }
  aclrtSynchronizeDevice();
  return aclshmem_finalize();
}
