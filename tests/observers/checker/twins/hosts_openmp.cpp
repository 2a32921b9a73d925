// Hosts whose threads are OpenMP's.
// clang-format off
#include "kernel.h"

// twin loops_with_a_barrier_between: -n 1
TWIN(loops_with_a_barrier_between) {
  Job job(run);
  int32_t* data = job.device_samples();
  constexpr int kHalf = kBytes / 2;
#pragma omp parallel num_threads(2)
  {
    aclrtSetDevice(0);
#pragma omp for schedule(static, 1) nowait
    for (int half = 0; half < 2; ++half) aclrtMemset(data + half * kWords / 2, kHalf, 1, kHalf);
    if (!run.faulty) {
#pragma omp barrier
    }
#pragma omp for schedule(static, 1) nowait
    for (int half = 0; half < 2; ++half) aclrtMemset(data + (1 - half) * kWords / 2, kHalf, 2, kHalf);  // error: race
  }
  aclrtMemset(data, kBytes, 3, kBytes);
}
