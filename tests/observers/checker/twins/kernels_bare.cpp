// Kernels whose build inserts no synchronisation, and does not set the address of the flags.
// clang-format off
#include "kernel.h"

using namespace AscendC;

// twin vector_calls_in_a_row: -n 1
KERNEL scale_twice(bool faulty) {
  Duplicate(ub_tensor(), 1, kWords);
  Duplicate(ub_tensor(1), 2, kWords);  // note: writes 1024 bytes
  if (!faulty) PipeBarrier<PIPE_V>();
  Muls(ub_tensor(2), ub_tensor(1), 3, kWords);  // error: pipe-hazard; note: PipeBarrier<PIPE_V>
}
TWIN(vector_calls_in_a_row) {
  Job job(run);
  scale_twice<<<1, nullptr, job.stream>>>(run.faulty);
}

// Flags that lead away from the pipe and back order it too.
// twin vector_call_in_a_loop: -n 1
KERNEL accumulate(bool faulty) {
  Duplicate(ub_tensor(), 1, kWords);
  PipeBarrier<PIPE_V>();
  for (int turn = 0; turn < 3; ++turn) {
    Adds(ub_tensor(), ub_tensor(), 1, kWords);  // error: pipe-hazard
    if (!faulty) order<HardEvent::V_S>();
  }
}
TWIN(vector_call_in_a_loop) {
  Job job(run);
  accumulate<<<1, nullptr, job.stream>>>(run.faulty);
}

// twin flags_without_their_address: -n 1
KERNEL meet(uint64_t address) {
  if (address != 0) SetSyncBaseAddr(address);
  SyncAll();  // error: api-misuse
}
TWIN(flags_without_their_address) {
  Job job(run);
  meet<<<2, nullptr, job.stream>>>(run.faulty ? 0 : util_get_ffts_config());
}
