// All-gather by SDMA. The engine copies from GM to GM by itself, so one core can start the
// transfers to all peers at once, and is free until it needs them done.
#include "example.h"

// SDMA only needs a little of UB, in which to write its descriptors.
constexpr uint32_t kScratchBytes = 64;

VECTOR_KERNEL void all_gather(__gm__ float* gathered, __gm__ float* block, int count,
                              __gm__ int32_t* arrived) {
  const int me = aclshmem_my_pe();
  const int pes = aclshmem_n_pes();
  auto* scratch = reinterpret_cast<__ubuf__ float*>(uint64_t{0});

  for (int peer = 0; peer < pes; ++peer) {
    aclshmemx_sdma_put_nbi(gathered + me * count, block, scratch, kScratchBytes, count, peer,
                           EVENT_ID0);
  }
  // Neither aclshmem_quiet nor a barrier waits for SDMA. This does, for this core's queue alone.
  aclshmemx_sdma_quiet(scratch, kScratchBytes, EVENT_ID0);
  for (int peer = 0; peer < pes; ++peer) {
    aclshmemx_signal_op(signal_at(arrived, me), 1, ACLSHMEM_SIGNAL_SET, peer);
  }
  for (int peer = 0; peer < pes; ++peer) {
    aclshmem_signal_wait_until(signal_at(arrived, peer), ACLSHMEM_CMP_EQ, 1);
  }
}

int main(int argc, char** argv) {
  Example job(argc, argv, 10001, ACLSHMEM_DATA_OP_MTE | ACLSHMEM_DATA_OP_SDMA);
  float* block = job.device(samples(job.me, job.size));
  float* gathered = job.symmetric<float>(job.pes * job.size);
  int32_t* arrived = job.signals(job.pes);

  all_gather<<<1, nullptr, job.stream>>>(gathered, block, job.size, arrived);

  job.expect(gathered, job.pes * job.size,
             [&](int i) { return sample(i / job.size, i % job.size); });
  return job.finish("all-gather by SDMA");
}
