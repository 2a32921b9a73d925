// The rules of SHMEM that one call, or one meeting of the PEs, can be seen to break.
// clang-format off
#include "kernel.h"

// twin rule1_unequal_allocations
TWIN(rule1_unequal_allocations) {
  Job job(run);
  aclshmem_malloc(run.faulty ? 1024 * (run.pe + 1) : 2048);  // error: collective-mismatch
}

// twin rule2_unequal_heaps
TWIN(rule2_unequal_heaps) {
  Job job(run, 0, false);
  aclshmemx_init_attr_t attributes = job.attributes();
  attributes.local_mem_size <<= run.faulty ? run.pe : 0;
  aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes);  // error: collective-mismatch
  aclshmem_finalize();
}

// twin rule3_call_after_finalize
TWIN(rule3_call_after_finalize) {
  Job job(run);
  if (run.faulty) aclshmem_finalize();
  aclshmem_barrier_all();  // error: api-misuse
}

// twin rule3_never_finalized: -n 1
TWIN(rule3_never_finalized) {
  Job job(run, 0, false);
  aclshmemx_init_attr_t attributes = job.attributes();
  aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes);  // error: api-misuse
  if (!run.faulty) aclshmem_finalize();
}

// twin rule5_free_of_an_interior_pointer
TWIN(rule5_free_of_an_interior_pointer) {
  Job job(run);
  aclshmem_free(job.zeros() + (run.faulty ? kLine : 0));  // error: api-misuse
}

// twin rule6_private_signal_word
KERNEL signal_peer(Words ready) {
  aclshmemx_signal_op(ready, 1, kSet, peer());  // error: not-symmetric
}
TWIN(rule6_private_signal_word) {
  Job job(run);
  signal_peer<<<1, nullptr, job.stream>>>(run.faulty ? job.device_samples() : job.zeros());
}

// twin rule7_private_source_with_rdma
KERNEL put_source(Words inbox, Words data) {
  aclshmem_int32_put(inbox, data, kWords, peer());  // error: not-symmetric
}
TWIN(rule7_private_source_with_rdma) {
  Job job(run, ACLSHMEM_DATA_OP_ROCE);
  put_source<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty ? job.device_samples() : job.samples());
}

// twin rule8_no_such_pe
KERNEL put_to_next(Words inbox, bool faulty) {
  aclshmem_int32_p(inbox, 1, faulty ? me() + 1 : peer());  // error: bad-pe
}
TWIN(rule8_no_such_pe) {
  Job job(run);
  put_to_next<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty);
}

// twin rule9_misaligned_staging
KERNEL put_through(Words inbox, Words data, int offset) {
  aclshmemx_mte_put_nbi(inbox, data, ub_words() + offset, kBytes, kWords, peer(), EVENT_ID0);  // error: misaligned
}
TWIN(rule9_misaligned_staging) {
  Job job(run);
  put_through<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty ? 4 : 8);
}

// twin rule15_barrier_missed_by_a_pe
KERNEL meet(bool faulty) {
  util_set_ffts_config(1);
  if (me() == 0 || !faulty) aclshmemx_barrier_all_vec();  // error: deadlock
}
TWIN(rule15_barrier_missed_by_a_pe) {
  Job job(run);
  meet<<<2, nullptr, job.stream>>>(run.faulty);
}

// twin rule15_wrong_form_for_the_kernel
KERNEL meet_as_mixed(bool faulty) {
  util_set_ffts_config(1);
  if (faulty) aclshmem_barrier_all();  // error: api-misuse
  else aclshmemx_barrier_all_vec();
}
TWIN(rule15_wrong_form_for_the_kernel) {
  Job job(run);
  meet_as_mixed<<<2, nullptr, job.stream>>>(run.faulty);
}

// twin rule16_barrier_without_its_configuration
KERNEL configure_and_meet(uint64_t ffts, bool faulty) {
  if (!faulty) util_set_ffts_config(ffts);
  aclshmemx_barrier_all_vec();  // warning: api-misuse
}
TWIN(rule16_barrier_without_its_configuration) {
  Job job(run);
  configure_and_meet<<<1, nullptr, job.stream>>>(util_get_ffts_config(), run.faulty);
}

// twin rule16_barrier_mixed_with_sync_all
KERNEL meet_twice(uint64_t ffts, bool faulty) {
  util_set_ffts_config(ffts);
  aclshmemx_barrier_all_vec();  // note: the other is here
  if (faulty) AscendC::SyncAll();  // warning: api-misuse
}
TWIN(rule16_barrier_mixed_with_sync_all) {
  Job job(run);
  meet_twice<<<2, nullptr, job.stream>>>(util_get_ffts_config(), run.faulty);
}

// twin rule17_rdma_barrier_on_a_cube_core
__global__ __mix__(1, 1) void meet_by_rdma(bool faulty) {
  if (faulty || g_coreType == AscendC::AIV) aclshmemx_roce_barrier_all();  // error: api-misuse
}
TWIN(rule17_rdma_barrier_on_a_cube_core) {
  Job job(run, ACLSHMEM_DATA_OP_ROCE);
  meet_by_rdma<<<1, nullptr, job.stream>>>(run.faulty);
}

// twin rule18_atomic_that_the_chip_ignores
KERNEL count(Words counter, bool faulty) {
  if (faulty) aclshmem_int32_atomic_inc(counter, 0);  // error: unsupported
  else aclshmem_int32_atomic_add(counter, 1, 0);
}
TWIN(rule18_atomic_that_the_chip_ignores) {
  Job job(run);
  count<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty);
}

// twin rule19_engine_not_enabled
KERNEL put_by_sdma(Words inbox, Words data) {
  aclshmemx_sdma_put_nbi(inbox, data, ub_words(), 64, kWords, peer(), EVENT_ID0);  // error: unsupported
  aclshmemx_sdma_quiet(ub_words(), 64, EVENT_ID0);  // error: unsupported
}
TWIN(rule19_engine_not_enabled) {
  Job job(run, run.faulty ? ACLSHMEM_DATA_OP_MTE : ACLSHMEM_DATA_OP_SDMA);
  put_by_sdma<<<1, nullptr, job.stream>>>(job.zeros(), job.samples());
}

// twin rule20_ub_transfer_past_its_end
KERNEL get_to_end_of_ub(Words data, uint64_t offset) {
  aclshmem_int32_get_nbi(reinterpret_cast<__ubuf__ int32_t*>(offset), data, kWords, peer());  // error: out-of-bounds
}
TWIN(rule20_ub_transfer_past_its_end) {
  Job job(run);
  get_to_end_of_ub<<<1, nullptr, job.stream>>>(job.samples(), 192 * 1024 - (run.faulty ? 32 : 2 * kBytes));
}

// twin rule20_stride_below_the_length
KERNEL put_rows(Words inbox, Words data, uint32_t stride) {
  aclshmem_int32_put_nbi(inbox, data, non_contiguous_copy_param{4, 16, stride, 16}, peer());  // error: api-misuse
}
TWIN(rule20_stride_below_the_length) {
  Job job(run);
  put_rows<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty ? 8 : 32);
}

// twin host_put_of_4_gib
TWIN(host_put_of_4_gib) {
  Job job(run);
  const size_t bytes = (run.faulty ? size_t{1} << 32 : 0) + kBytes;
  aclshmem_putmem(job.zeros(), job.samples(), bytes, 1 - run.pe);  // error: unsupported
  aclshmem_barrier_all();
}

// twin rule22_mte_to_another_server: -n 2 --pes-per-server 1
KERNEL signal_far_peer(Words ready, bool faulty) {
  aclshmemx_signal_op(ready, 1, faulty ? kAdd : kSet, peer());  // error: unsupported
  aclshmemx_roce_quiet(peer(), ub_words(), EVENT_ID0);
}
TWIN(rule22_mte_to_another_server) {
  Job job(run, ACLSHMEM_DATA_OP_ROCE);
  signal_far_peer<<<1, nullptr, job.stream>>>(static_cast<int32_t*>(aclshmem_calloc(1, 64)), run.faulty);
}

// twin rule23_no_such_comparison
KERNEL wait_with(Words word, int comparison) {
  aclshmem_signal_wait_until(word, comparison, 0);  // error: api-misuse
}
TWIN(rule23_no_such_comparison) {
  Job job(run);
  wait_with<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty ? 9 : kEqual);
}

// twin rule23_wait_that_nothing_ends
KERNEL wait_for_count(Words counter, int wanted) {
  aclshmemx_signal_op(counter, 1, kAdd, 0);
  if (me() == 0) aclshmem_signal_wait_until(counter, kEqual, wanted);  // error: deadlock
}
TWIN(rule23_wait_that_nothing_ends) {
  Job job(run);
  wait_for_count<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty ? 3 : 2);
}

// twin rule25_destroyed_team
TWIN(rule25_destroyed_team) {
  Job job(run);
  aclshmem_team_t team = ACLSHMEM_TEAM_INVALID;
  require(aclshmem_team_split_strided(ACLSHMEM_TEAM_WORLD, 0, 1, 2, &team) == 0);
  if (run.faulty) aclshmem_team_destroy(team);  // note: destroyed here
  aclshmem_barrier(team);  // error: api-misuse
}
