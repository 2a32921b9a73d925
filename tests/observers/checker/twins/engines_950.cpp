// UDMA and the scalar atomics, which only the Ascend 950 has.
// clang-format off
#include "kernel.h"

// twin rule21_relay_is_the_target: -n 3
KERNEL put_by_relay(Words inbox, Words data, bool faulty) {
  if (me() != 0) return;
  aclshmemx_udma_relay_put_nbi(inbox, data, ub_words(), kWords, 1, faulty ? 1 : 2);  // error: bad-pe
  aclshmemx_udma_quiet(1);
}
TWIN(rule21_relay_is_the_target) {
  Job job(run, ACLSHMEM_DATA_OP_UDMA);
  put_by_relay<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin rule11_barrier_for_udma
KERNEL put_and_meet(Words inbox, Words data, Words out, bool faulty) {
  aclshmemx_udma_put_nbi(inbox, data, ub_words(), kWords, peer());
  if (!faulty) aclshmemx_udma_quiet(peer());
  barrier();
  *out = inbox[0];  // error: race
  aclshmemx_udma_quiet(peer());
}
TWIN(rule11_barrier_for_udma) {
  Job job(run, ACLSHMEM_DATA_OP_UDMA);
  put_and_meet<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin lock_made_of_atomics: -n 3
KERNEL add_under_lock(Words lock, Words total, bool faulty) {
  while (!faulty && aclshmem_int32_atomic_compare_swap(lock, 0, 1, 0) != 0) {}
  const int32_t before = aclshmem_int32_g(total, 0);  // error: race
  aclshmem_int32_p(total + (faulty ? me() * kLine : 0), before + 1, 0);
  aclshmem_int32_atomic_set(lock, 0, 0);
}
TWIN(lock_made_of_atomics) {
  Job job(run);
  add_under_lock<<<1, nullptr, job.stream>>>(job.zeros(), job.zeros(), run.faulty);
}

// twin atomics_set_and_fetch_a_flag
KERNEL fetch_until_set(Words fresh, Words ready, Words out, bool faulty) {
  if (me() == 0) {
    if (faulty) aclshmem_int32_atomic_inc(fresh, 1);  // error: uninitialized
    else aclshmem_int32_atomic_set(fresh, 5, 1);
    return aclshmemx_signal_op(ready, 1, kSet, 1);
  }
  while (aclshmem_int32_atomic_fetch(ready, 1) == 0) {}
  *out = *fresh;
}
TWIN(atomics_set_and_fetch_a_flag) {
  Job job(run);
  fetch_until_set<<<1, nullptr, job.stream>>>(static_cast<int32_t*>(aclshmem_malloc(64)), job.zeros(), job.zeros(), run.faulty);
}

// twin answer_shows_that_the_source_was_read
KERNEL ask_and_reuse(Words asked, Words question, Words answered, bool faulty) {
  if (me() == 1) {
    if (!faulty) aclshmem_signal_wait_until(asked, ACLSHMEM_CMP_NE, 0);
    return aclshmemx_signal_op(answered, 1, kSet, 0);
  }
  aclshmemx_udma_put_nbi(asked, question, ub_words(), 1, 1);
  aclshmem_signal_wait_until(answered, ACLSHMEM_CMP_EQ, 1);
  aclshmem_int32_p(question, 0, 0);  // error: pipe-hazard
  aclshmemx_udma_quiet(1);
}
TWIN(answer_shows_that_the_source_was_read) {
  Job job(run, ACLSHMEM_DATA_OP_UDMA);
  ask_and_reuse<<<1, nullptr, job.stream>>>(job.zeros(), job.samples() + 1, job.zeros(), run.faulty);
}

// twin register_load_runs_into_the_next_buffer: -n 1
__simd_vf__ inline void load_register(__ubuf__ int32_t* from) {
  AscendC::Reg::RegTensor<int32_t> lanes;
  AscendC::Reg::LoadAlign(lanes, from);
}
KERNEL load_beside_a_copy(Words data, bool faulty) {
  AscendC::GlobalTensor<int32_t> source;
  source.SetGlobalBuffer(data);
  AscendC::LocalTensor<int32_t> next(AscendC::TPosition::VECIN, 1024, 64);
  load_register(reinterpret_cast<__ubuf__ int32_t*>(faulty ? 1024 : 1024 - 128));
  AscendC::DataCopy(next, source, 64);  // error: pipe-hazard
}
TWIN(register_load_runs_into_the_next_buffer) {
  Job job(run);
  load_beside_a_copy<<<1, nullptr, job.stream>>>(job.samples(), run.faulty);
}
