// Broadcast along a binomial tree: in each round, every PE that has the data passes it to one that
// does not, so N PEs need log2(N) rounds. Each core forwards a slice, with a signal of its own.
#include "example.h"

constexpr int kCores = 4;

VECTOR_KERNEL void broadcast(__gm__ float* data, int count, int root, __gm__ int32_t* signals) {
  const int pes = aclshmem_n_pes();
  const int rank = (aclshmem_my_pe() - root + pes) % pes;  // The root has rank 0.
  const int core = AscendC::GetBlockIdx();
  const Slice part = slice({0, count}, core, kCores);
  __gm__ int32_t* arrived = signal_at(signals, core);

  if (rank != 0) {
    aclshmem_signal_wait_until(arrived, ACLSHMEM_CMP_EQ, 1);
  }
  for (int reach = 1; rank + reach < pes; reach *= 2) {
    if (rank < reach) {
      const int child = (root + rank + reach) % pes;
      aclshmem_float_put_nbi(data + part.start, data + part.start, part.count, child);
      aclshmem_quiet();  // Also frees the staging buffer in UB, which the next put uses again.
      aclshmemx_signal_op(arrived, 1, ACLSHMEM_SIGNAL_SET, child);
    }
  }
}

int main(int argc, char** argv) {
  Example job(argc, argv, 20001);
  const int root = job.pes / 2;
  float* data = job.symmetric<float>(job.size);
  int32_t* signals = job.signals(kCores);
  if (job.me == root) {
    job.upload(data, samples(root, job.size));
  }

  broadcast<<<kCores, nullptr, job.stream>>>(data, job.size, root, signals);

  job.expect(data, job.size, [&](int i) { return sample(root, i); });
  return job.finish("broadcast");
}
