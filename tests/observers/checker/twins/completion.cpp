// Work that is announced or used before it is complete.
// clang-format off
#include "kernel.h"

// twin rule12_signal_before_data
KERNEL signal_after_put(Words inbox, Words data, Words ready, bool faulty) {
  if (me() == 0) {
    aclshmem_int32_put_nbi(inbox, data, kWords, 1);  // note: writes 1024 bytes here in aclshmem_int32_put_nbi
    if (!faulty) aclshmem_quiet();
    aclshmemx_signal_op(ready, 1, kSet, 1);  // note: call aclshmem_quiet() on PE 0 core 0
  } else {
    aclshmem_signal_wait_until(ready, kEqual, 1);  // note: saw a signal here
    data[0] = inbox[3];  // error: race
  }
}
TWIN(rule12_signal_before_data) {
  Job job(run);
  void* inbox = aclshmem_calloc(kWords, 4);  // note: the read bytes [12, 16), the write bytes [0, 1024)
  signal_after_put<<<1, nullptr, job.stream>>>(static_cast<int32_t*>(inbox), job.samples(), job.zeros(), run.faulty);
}

// twin rule12_flag_copy_behind_data_on_one_pipe
KERNEL flag_copy_after_data(Words inbox, Words ready, bool faulty) {
  if (me() == 0) {
    for (int i = 0; i < kWords; ++i) ub_words()[i] = i + 1;
    order<HardEvent::S_MTE3>();
    aclshmem_int32_put_nbi(inbox, ub_words(), kWords, 1);
    if (!faulty) AscendC::PipeBarrier<PIPE_MTE3>();
    aclshmem_int32_put_nbi(ready, ub_words(), 1, 1);  // note: before this signal
  } else {
    aclshmem_signal_wait_until(ready, kEqual, 1);
    aclshmem_int32_get_nbi(ub_words(), inbox, kWords, 1);  // error: race
    order<HardEvent::MTE2_S>();
    ub_words(1)[0] = ub_words()[0];
  }
}
TWIN(rule12_flag_copy_behind_data_on_one_pipe) {
  Job job(run);
  flag_copy_after_data<<<1, nullptr, job.stream>>>(job.zeros(), job.zeros(), run.faulty);
}

// twin rule10_destination_read_early
KERNEL read_after_get(Words copy, Words data, Words out, bool faulty) {
  aclshmem_int32_get_nbi(copy, data, kWords, peer());
  if (!faulty) order<HardEvent::MTE3_S>();
  *out = copy[0];  // error: pipe-hazard; note: HardEvent::MTE3_S
}
TWIN(rule10_destination_read_early) {
  Job job(run);
  read_after_get<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin rule10_source_overwritten_early
KERNEL write_after_put(Words inbox, Words data, bool faulty) {
  aclshmem_int32_put_nbi(inbox, data, kWords, peer());  // note: reads 1024 bytes
  if (!faulty) aclshmem_quiet();
  data[5] = 0;  // error: pipe-hazard
}
TWIN(rule10_source_overwritten_early) {
  Job job(run);
  write_after_put<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin rule9_staging_reused
KERNEL two_puts(Words inbox, Words data, bool faulty) {
  aclshmem_int32_put_nbi(inbox, data, kLine, peer());
  if (!faulty) order<HardEvent::MTE3_MTE2>();
  aclshmem_int32_put_nbi(inbox + kLine, data + kLine, kLine, peer());  // error: pipe-hazard; note: MTE3_MTE2
}
TWIN(rule9_staging_reused) {
  Job job(run);
  two_puts<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin rule9_staging_over_live_data
KERNEL put_between_store_and_load(Words inbox, Words data, bool faulty) {
  __ubuf__ int32_t* live = faulty ? reinterpret_cast<__ubuf__ int32_t*>(uint64_t{64}) : ub_words();
  *live = 7;
  AscendC::PipeBarrier<PIPE_ALL>();
  aclshmem_int32_put(inbox, data, kWords, peer());  // error: pipe-hazard
  data[0] = *live;  // note: reads 4 bytes here
}
TWIN(rule9_staging_over_live_data) {
  Job job(run);
  put_between_store_and_load<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin rule11_quiet_for_sdma
KERNEL sdma_then_signal(Words inbox, Words data, Words ready, bool faulty) {
  if (me() == 0) {
    aclshmem_int32_put_nbi(inbox, data, kWords, 1);
    if (!faulty) aclshmemx_sdma_quiet(ub_words(), 64, EVENT_ID0);
    aclshmem_quiet();
    aclshmemx_signal_op(ready, 1, kSet, 1);
    aclshmemx_sdma_quiet(ub_words(), 64, EVENT_ID0);
  } else {
    aclshmem_signal_wait_until(ready, kEqual, 1);
    data[0] = inbox[0];  // error: race
  }
}
TWIN(rule11_quiet_for_sdma) {
  Job job(run, ACLSHMEM_DATA_OP_SDMA);
  sdma_then_signal<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin rule11_sdma_quiet_on_another_core
KERNEL sdma_get_and_share(Words copy, Words data, Words out, bool faulty) {
  if (core() == 0) aclshmemx_sdma_get_nbi(copy, data, ub_words(), 64, kWords, peer(), EVENT_ID0);
  if (core() == (faulty ? 1 : 0)) aclshmemx_sdma_quiet(ub_words(), 64, EVENT_ID0);
  AscendC::SyncAll();
  if (core() == 1) *out = copy[0];  // error: race
  if (core() == 0) aclshmemx_sdma_quiet(ub_words(), 64, EVENT_ID0);
}
TWIN(rule11_sdma_quiet_on_another_core) {
  Job job(run, ACLSHMEM_DATA_OP_SDMA);
  sdma_get_and_share<<<2, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin rule11_rdma_quiet_for_another_peer: -n 3
KERNEL rdma_get(Words copy, Words data, Words out, bool faulty) {
  const int source = (me() + 1) % 3;
  aclshmemx_roce_get_nbi(copy, data, ub_words(), kWords, source, EVENT_ID0);
  aclshmemx_roce_quiet(faulty ? (me() + 2) % 3 : source, ub_words(), EVENT_ID0);
  *out = copy[0];  // error: pipe-hazard; note: aclshmemx_roce_quiet() for that peer
  aclshmemx_roce_quiet(source, ub_words(), EVENT_ID0);
}
TWIN(rule11_rdma_quiet_for_another_peer) {
  Job job(run, ACLSHMEM_DATA_OP_ROCE);
  rdma_get<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin rule14_two_cores_post_to_one_peer
KERNEL rdma_puts(Words inbox, Words data, bool faulty) {
  for (int turn = 0; turn < 2; ++turn) {
    if (turn == core()) {
      aclshmemx_roce_put_nbi(inbox + turn * kLine, data, ub_words(), kLine, peer(), EVENT_ID0);  // error: api-misuse
      aclshmemx_roce_quiet(peer(), ub_words(), EVENT_ID0);
    }
    if (!faulty) AscendC::SyncAll();
  }
}
TWIN(rule14_two_cores_post_to_one_peer) {
  Job job(run, ACLSHMEM_DATA_OP_ROCE);
  rdma_puts<<<2, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin rule18_void_atomic_consumed_early
KERNEL add_then_load(Words counter, bool faulty) {
  aclshmem_int32_atomic_add(counter, 1, me());
  if (!faulty) order<HardEvent::MTE3_MTE2>();
  aclshmem_int32_get_nbi(ub_words(), counter, 1, me());  // error: pipe-hazard
  order<HardEvent::MTE2_S>();
  ub_words(1)[0] = ub_words()[0];
}
TWIN(rule18_void_atomic_consumed_early) {
  Job job(run);
  add_then_load<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty);
}

// twin atomics_share_their_operand
KERNEL two_adds(Words counter, bool faulty) {
  aclshmem_int32_atomic_add(counter, 1, 0);
  aclshmem_int32_atomic_add(counter, faulty ? 2 : 1, 0);  // error: pipe-hazard
}
TWIN(atomics_share_their_operand) {
  Job job(run);
  two_adds<<<3, nullptr, job.stream>>>(job.zeros(), run.faulty);
}

// twin slot_reused_without_an_answer
KERNEL rounds_through_one_slot(Words inbox, Words data, Words flags, bool faulty) {
  for (int round = 1; round <= 3; ++round) {
    if (me() == 0) {
      aclshmem_int32_put_signal(inbox, data + round * kLine, kLine, flags, round, kSet, 1);
      if (!faulty) aclshmem_signal_wait_until(flags + kLine, kEqual, round);
    } else {
      aclshmem_signal_wait_until(flags, ACLSHMEM_CMP_GE, round);
      aclshmem_int32_get(data + round * kLine, inbox, kLine, 1);  // error: race
      aclshmemx_signal_op(flags + kLine, round, kSet, 0);
    }
  }
}
TWIN(slot_reused_without_an_answer) {
  Job job(run);
  rounds_through_one_slot<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin sender_is_chunks_ahead
KERNEL stream_chunks(Words inbox, Words data, Words count, bool faulty) {
  constexpr int kChunks = 3;
  for (int chunk = 0; me() == 0 && chunk < kChunks; ++chunk) {
    aclshmem_int32_put_signal(inbox + chunk * kLine, data, kLine, count, 1, kAdd, 1);
  }
  for (int done = 0; me() == 1 && done < kChunks;) {
    int there = kChunks;
    if (faulty) aclshmem_signal_wait_until(count, ACLSHMEM_CMP_GE, kChunks - 1);
    else there = aclshmem_signal_wait_until(count, ACLSHMEM_CMP_GT, done);
    for (; done < there; ++done) aclshmem_int32_get(data, inbox + done * kLine, kLine, 1);  // error: race
  }
}
TWIN(sender_is_chunks_ahead) {
  Job job(run);
  stream_chunks<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin flag_of_the_last_round
KERNEL send_and_wait(Words inbox, Words data, Words ready, int value) {
  aclshmem_int32_put_signal(inbox, data, kLine, ready, value, kSet, peer());
  aclshmem_signal_wait_until(ready, kEqual, value);
  data[0] = inbox[0];  // error: race
}
TWIN(flag_of_the_last_round) {
  Job job(run);
  int32_t* inbox = job.zeros();
  int32_t* ready = job.zeros();
  for (int round = 1; round <= 2; ++round) {
    send_and_wait<<<1, nullptr, job.stream>>>(inbox, job.samples(), ready, run.faulty ? 1 : round);
    job.wait_for_all();
  }
}

// twin one_core_signals_for_all
KERNEL put_parts(Words inbox, Words data, Words ready, bool faulty) {
  if (me() == 0) {
    aclshmem_int32_put(inbox + core() * kLine, data + core() * kLine, kLine, 1);
    if (!faulty) AscendC::SyncAll();
    if (core() == 0) aclshmemx_signal_op(ready, 1, kSet, 1);
  } else if (core() == 0) {
    aclshmem_signal_wait_until(ready, kEqual, 1);
    aclshmem_int32_get(data, inbox, 4 * kLine, 1);  // error: race
  }
}
TWIN(one_core_signals_for_all) {
  Job job(run);
  put_parts<<<4, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin two_senders_one_slot: -n 3
KERNEL put_to_root(Words inbox, Words data, bool faulty) {
  if (me() != 0) aclshmem_int32_put(inbox + (faulty ? 0 : me() * kLine), data, kLine, 0);  // error: race
}
TWIN(two_senders_one_slot) {
  Job job(run);
  put_to_root<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin cores_store_one_value
KERNEL same_stores(Words shared, Words out) {
  shared[0] = 5;
  shared[1] = 6;
  aclshmem_quiet();
  out[core() * kLine] = shared[0];
  aclshmemx_signal_op(shared + kLine, 1, kSet, peer());
  aclshmem_signal_wait_until(shared + kLine, kEqual, 1);
}
TWIN(cores_store_one_value) {
  Job job(run);
  same_stores<<<4, nullptr, job.stream>>>(job.zeros(), job.zeros());
}

// twin order_passes_through_a_third_pe: -n 3
KERNEL relay(Words inbox, Words data, Words ready, bool faulty) {
  if (me() == 0) aclshmem_int32_put(inbox, data, kWords, 2);
  if (me() != 0 && !(faulty && me() == 1)) aclshmem_signal_wait_until(ready, kEqual, 1);
  if (me() != 2) aclshmemx_signal_op(ready, 1, kAdd, me() + 1);
  if (me() == 2) data[0] = inbox[0];  // error: race
}
TWIN(order_passes_through_a_third_pe) {
  Job job(run);
  relay<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin vector_work_before_its_load: -n 1
KERNEL load_and_double(Words out, Words data, bool faulty) {
  AscendC::DataCopy(ub_tensor(), gm_tensor(data), kWords);
  if (!faulty) order<HardEvent::MTE2_V>();
  AscendC::Add(ub_tensor(1), ub_tensor(), ub_tensor(), kWords);  // error: pipe-hazard; note: MTE2_V
  AscendC::Add(ub_tensor(1), ub_tensor(1), ub_tensor(1), kWords);
  order<HardEvent::V_MTE3>();
  AscendC::DataCopy(gm_tensor(out), ub_tensor(1), kWords);
}
TWIN(vector_work_before_its_load) {
  Job job(run);
  load_and_double<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin scalar_store_before_a_copy: -n 1
KERNEL store_and_copy(Words out, bool faulty) {
  for (int i = 0; i < 8; ++i) {
    if (faulty) ub_words()[i] = i;
    else ub_tensor().SetValue(i, i);  // The compiler orders this form.
  }
  AscendC::DataCopy(gm_tensor(out), ub_tensor(), 8);  // error: pipe-hazard; note: S_MTE3
}
TWIN(scalar_store_before_a_copy) {
  Job job(run);
  store_and_copy<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty);
}

// twin two_loads_into_one_buffer: -n 1
KERNEL load_twice(Words data, bool faulty) {
  AscendC::DataCopy(ub_tensor(), gm_tensor(data), kWords);
  if (!faulty) AscendC::PipeBarrier<PIPE_MTE2>();
  AscendC::DataCopy(ub_tensor(), gm_tensor(data + 8), 8);  // error: pipe-hazard; note: PIPE_MTE2
}
TWIN(two_loads_into_one_buffer) {
  Job job(run);
  load_twice<<<1, nullptr, job.stream>>>(job.samples(), run.faulty);
}

// twin blocks_of_two_waves: -n 1
KERNEL first_and_last(Words data, bool faulty) {
  if (core() == 0) data[0] = 1;
  if (core() == 96) data[kLine] = data[faulty ? 0 : 2 * kLine];  // error: race
}
TWIN(blocks_of_two_waves) {
  Job job(run);
  first_and_last<<<97, nullptr, job.stream>>>(job.samples(), run.faulty);
}
