// Ring all-reduce, in place. The data is cut into one chunk for each PE, and in every step each PE
// sends the chunk that it last received on to the right. For N - 1 steps the chunk is added to the
// neighbour's, by MTE3's atomic mode, and so becomes a full sum. For N - 1 more it replaces it.
#include "example.h"

constexpr int kCores = 2;

VECTOR_KERNEL void all_reduce(__gm__ float* data, int count, __gm__ int32_t* signals) {
  const int me = aclshmem_my_pe();
  const int pes = aclshmem_n_pes();
  const int right = (me + 1) % pes;
  const int core = AscendC::GetBlockIdx();
  // The signal counts steps, so it never needs clearing. The left PE may be several steps ahead.
  __gm__ int32_t* steps_received = signal_at(signals, core);

  AscendC::SetAtomicAdd<float>();
  for (int step = 0; step < 2 * (pes - 1); ++step) {
    if (step == pes - 1) {
      AscendC::SetAtomicNone();
    }
    const Slice chunk = slice({0, count}, (me + 2 * pes - step) % pes, pes);
    const Slice part = slice(chunk, core, kCores);
    aclshmem_float_put_nbi(data + part.start, data + part.start, part.count, right);
    aclshmem_quiet();
    aclshmemx_signal_op(steps_received, step + 1, ACLSHMEM_SIGNAL_SET, right);
    aclshmem_signal_wait_until(steps_received, ACLSHMEM_CMP_GE, step + 1);
  }
  AscendC::SetAtomicNone();  // With one PE there are no steps.
}

int main(int argc, char** argv) {
  Example job(argc, argv, 50001);
  float* data = job.symmetric<float>(job.size);
  int32_t* signals = job.signals(kCores);
  job.upload(data, samples(job.me, job.size));
  // The left PE must not add to the data before it is there.
  aclshmem_barrier_all();

  all_reduce<<<kCores, nullptr, job.stream>>>(data, job.size, signals);

  job.expect(data, job.size, [&](int i) { return sum_of_samples(job.pes, i); });
  return job.finish("ring all-reduce");
}
