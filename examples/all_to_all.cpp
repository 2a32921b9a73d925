// All-to-all: every PE cuts its input into one part for each PE, and sends each part to its owner.
// The senders add to one signal. That is atomic, unlike setting it, so they can share the word.
#include "example.h"

constexpr int kCores = 4;

VECTOR_KERNEL void all_to_all(__gm__ float* received, __gm__ float* input, int count,
                              __gm__ int32_t* senders) {
  const int me = aclshmem_my_pe();
  const int pes = aclshmem_n_pes();
  const int core = AscendC::GetBlockIdx();

  for (int peer = core; peer < pes; peer += kCores) {
    const Slice part = slice({0, count}, peer, pes);
    aclshmem_float_put_nbi(received + me * part.count, input + part.start, part.count, peer);
    // No quiet is needed here: an addition, again unlike a set, first drains the core's pipes.
    aclshmemx_signal_op(senders, 1, ACLSHMEM_SIGNAL_ADD, peer);
  }
  if (core == 0) {
    aclshmem_signal_wait_until(senders, ACLSHMEM_CMP_EQ, pes);
  }
}

int main(int argc, char** argv) {
  Example job(argc, argv, 50001);
  float* input = job.device(samples(job.me, job.size));
  // Parts differ in size, but a symmetric block must be the same on every PE.
  float* received = job.symmetric<float>(job.size + job.pes);
  int32_t* senders = job.signals(1);

  all_to_all<<<kCores, nullptr, job.stream>>>(received, input, job.size, senders);

  const Slice mine = slice({0, job.size}, job.me, job.pes);
  job.expect(received, job.pes * mine.count,
             [&](int i) { return sample(i / mine.count, mine.start + i % mine.count); });
  return job.finish("all-to-all");
}
