// Each PE sends a block to its right neighbour. This is the pattern under every collective here:
// put, complete the put, signal; and on the other side, wait.
#include "example.h"

VECTOR_KERNEL void ring_put(__gm__ float* inbox, __gm__ float* block, int count,
                            __gm__ int32_t* arrived) {
  const int right = (aclshmem_my_pe() + 1) % aclshmem_n_pes();
  aclshmem_float_put_nbi(inbox, block, count, right);
  // The copy runs on the core's MTE pipes, and the signal on its scalar unit, which would win.
  aclshmem_quiet();
  aclshmemx_signal_op(arrived, 1, ACLSHMEM_SIGNAL_SET, right);
  // Because of this wait, whatever follows the kernel on this PE may read the inbox.
  aclshmem_signal_wait_until(arrived, ACLSHMEM_CMP_EQ, 1);
}

int main(int argc, char** argv) {
  Example job(argc, argv, 10000);
  float* block = job.device(samples(job.me, job.size));
  float* inbox = job.symmetric<float>(job.size);
  int32_t* arrived = job.signals(1);

  ring_put<<<1, nullptr, job.stream>>>(inbox, block, job.size, arrived);

  const int left = (job.me + job.pes - 1) % job.pes;
  job.expect(inbox, job.size, [&](int i) { return sample(left, i); });
  return job.finish("ring put");
}
