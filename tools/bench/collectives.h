// The kernels on which the cost of --check is measured.
#pragma once

#include "examples/example.h"

namespace shmsim::bench::collectives {

constexpr int kFloats = (1 << 20) / sizeof(float);
constexpr int kTokens = 64;
constexpr int kTokenFloats = 1024;

__aicore__ inline Slice own_part(Slice whole) {
  return slice(whole, AscendC::GetBlockIdx(), AscendC::GetBlockNum());
}

VECTOR_KERNEL void all_gather(uint64_t ffts, __gm__ float* out, __gm__ float* in) {
  util_set_ffts_config(ffts);
  const Slice part = own_part({0, kFloats});
  for (int pe = 0; pe < aclshmem_n_pes(); ++pe) {
    aclshmem_float_get(out + pe * kFloats + part.start, in + part.start, part.count, pe);
  }
  aclshmemx_barrier_all_vec();
}

VECTOR_KERNEL void all_to_all(uint64_t ffts, __gm__ float* out, __gm__ float* in) {
  util_set_ffts_config(ffts);
  const int each = kFloats / aclshmem_n_pes();
  const Slice part = own_part({0, each});
  for (int pe = 0; pe < aclshmem_n_pes(); ++pe) {
    aclshmem_float_put(out + aclshmem_my_pe() * each + part.start, in + pe * each + part.start,
                       part.count, pe);
  }
  aclshmemx_barrier_all_vec();
}

// A ring, with a signal for each core and step.
VECTOR_KERNEL void all_reduce(uint64_t ffts, __gm__ float* data, __gm__ int32_t* signals,
                              int round) {
  util_set_ffts_config(ffts);
  const int pes = aclshmem_n_pes();
  const int right = (aclshmem_my_pe() + 1) % pes;
  const int steps = 2 * (pes - 1);
  __gm__ int32_t* received = signal_at(signals, AscendC::GetBlockIdx());
  for (int step = 0; step < steps; ++step) {
    step < pes - 1 ? AscendC::SetAtomicAdd<float>() : AscendC::SetAtomicNone();
    const Slice part =
        own_part(slice({0, kFloats}, (aclshmem_my_pe() + 2 * pes - step) % pes, pes));
    aclshmem_float_put(data + part.start, data + part.start, part.count, right);
    aclshmemx_signal_op(received, round * steps + step + 1, ACLSHMEM_SIGNAL_SET, right);
    aclshmem_signal_wait_until(received, ACLSHMEM_CMP_GE, round * steps + step + 1);
  }
  aclshmemx_barrier_all_vec();
}

// Tokens arrive by MTE, and the scalar unit compacts them word by word.
VECTOR_KERNEL void scalar_dispatch(uint64_t ffts, __gm__ float* out, __gm__ float* in,
                                   __gm__ float* inbox) {
  util_set_ffts_config(ffts);
  const Slice tokens = own_part({0, kTokens});
  const int first = tokens.start * kTokenFloats;
  const int right = (aclshmem_my_pe() + 1) % aclshmem_n_pes();
  aclshmem_float_put(inbox + first, in + first, tokens.count * kTokenFloats, right);
  aclshmemx_barrier_all_vec();
  for (int i = first; i < first + tokens.count * kTokenFloats; ++i) {
    out[i] = inbox[i];
  }
  aclshmemx_barrier_all_vec();
}

}  // namespace shmsim::bench::collectives
