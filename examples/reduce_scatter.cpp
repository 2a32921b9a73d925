// Reduce-scatter by pulling: each PE reads its part of every PE's input straight into UB, and adds
// the tiles up there. Nothing is written remotely, so one barrier is all that the PEs need.
#include "tiles.h"

constexpr int kCores = 2;

VECTOR_KERNEL void reduce_scatter(__gm__ float* sums, __gm__ float* input, int count,
                                  uint64_t ffts) {
  const int me = aclshmem_my_pe();
  const int pes = aclshmem_n_pes();
  const Slice mine = slice({0, count}, me, pes);
  const Slice part = slice(mine, AscendC::GetBlockIdx(), kCores);

  util_set_ffts_config(ffts);  // Barriers need it to synchronise the cores.
  // A PE that is in this kernel has its input ready. Every core of every PE must call.
  aclshmemx_barrier_all_vec();

  Tiles tiles;
  for (int done = 0; done < part.count; done += Tiles::kMostFloats) {
    const int left = part.count - done;
    tiles.begin(left < Tiles::kMostFloats ? left : Tiles::kMostFloats);
    for (int step = 0; step < pes; ++step) {
      tiles.add(1.0f, input + part.start + done, (me + step) % pes);  // Not all at one peer first.
    }
    tiles.store(sums + (part.start - mine.start) + done, me);
  }
}

int main(int argc, char** argv) {
  Example job(argc, argv, 50001);
  float* input = job.symmetric<float>(job.size);
  float* sums = job.symmetric<float>(job.size / job.pes + 1);
  job.upload(input, samples(job.me, job.size));

  reduce_scatter<<<kCores, nullptr, job.stream>>>(sums, input, job.size, util_get_ffts_config());

  const Slice mine = slice({0, job.size}, job.me, job.pes);
  job.expect(sums, mine.count, [&](int i) { return sum_of_samples(job.pes, mine.start + i); });
  return job.finish("reduce-scatter");
}
