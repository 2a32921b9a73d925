// All-gather by MTE: every PE puts its block into its own place in every PE's result. A core moves
// the data through its UB, one transfer at a time, so the cores share the peers among them.
#include <algorithm>

#include "example.h"

constexpr int kMostCores = 48;

VECTOR_KERNEL void all_gather(__gm__ float* gathered, __gm__ float* block, int count,
                              __gm__ int32_t* arrived) {
  const int me = aclshmem_my_pe();
  const int pes = aclshmem_n_pes();
  const int core = AscendC::GetBlockIdx();
  const int cores = AscendC::GetBlockNum();

  for (int peer = core; peer < pes; peer += cores) {
    aclshmem_float_put_nbi(gathered + me * count, block, count, peer);
    aclshmem_quiet();  // Without it the signal could arrive before the data.
    aclshmemx_signal_op(signal_at(arrived, me), 1, ACLSHMEM_SIGNAL_SET, peer);
  }
  for (int peer = core; peer < pes; peer += cores) {
    aclshmem_signal_wait_until(signal_at(arrived, peer), ACLSHMEM_CMP_EQ, 1);
  }
}

int main(int argc, char** argv) {
  Example job(argc, argv, 10001);
  float* block = job.device(samples(job.me, job.size));
  float* gathered = job.symmetric<float>(job.pes * job.size);
  int32_t* arrived = job.signals(job.pes);

  const int cores = std::min(job.pes, kMostCores);
  all_gather<<<cores, nullptr, job.stream>>>(gathered, block, job.size, arrived);

  job.expect(gathered, job.pes * job.size,
             [&](int i) { return sample(i / job.size, i % job.size); });
  return job.finish("all-gather");
}
