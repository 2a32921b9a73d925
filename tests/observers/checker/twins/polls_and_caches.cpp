// Flags that programs build themselves, and the scalar cache.
// clang-format off
#include "kernel.h"

// twin rule13_store_not_written_back
KERNEL store_then_signal(Words inbox, Words ready, Words out, bool faulty) {
  if (me() == 0) {
    *on_peer(inbox) = 7;  // error: stale-cache
    if (!faulty) flush(on_peer(inbox));
    aclshmemx_signal_op(ready, 1, kSet, 1);  // note: DataCacheCleanAndInvalid
  } else {
    aclshmem_signal_wait_until(ready, kEqual, 1);
    *out = aclshmem_int32_g(inbox, 1);  // note: reads 4 bytes here
  }
}
TWIN(rule13_store_not_written_back) {
  Job job(run);
  store_then_signal<<<1, nullptr, job.stream>>>(job.zeros(), job.zeros(), job.zeros(), run.faulty);
}

// twin rule13_old_line_read
KERNEL read_each_round(Words inbox, Words data, Words out, bool faulty) {
  for (int round = 0; round < 2; ++round) {
    aclshmem_int32_put_nbi(inbox, data + round, 1, peer());
    barrier();
    if (!faulty) flush(inbox);
    out[round] = *inbox;  // error: stale-cache; note: entered the cache here
    barrier();
  }
}
TWIN(rule13_old_line_read) {
  Job job(run);
  read_each_round<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin rule13_two_signals_in_one_line: -n 3
KERNEL signal_root(Words flags, bool faulty) {
  const int stride = faulty ? 1 : kLine;
  if (me() != 0) aclshmemx_signal_op(flags + me() * stride, 1, kSet, 0);  // error: stale-cache
}
TWIN(rule13_two_signals_in_one_line) {
  Job job(run);
  signal_root<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty);
}

// twin copies_share_a_line: -n 3
KERNEL copy_to_root(Words slots, Words data, bool faulty) {
  if (me() == 1) aclshmem_int32_put(slots, data, 8, 0);
  if (me() == 2 && !faulty) aclshmem_int32_put(slots + 8, data, 8, 0);
  if (me() == 2 && faulty) aclshmem_int32_p(slots + 8, 1, 0);  // error: stale-cache
}
TWIN(copies_share_a_line) {
  Job job(run);
  copy_to_root<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin source_still_in_the_cache
KERNEL store_then_put(Words inbox, Words data, bool faulty) {
  data[0] = 1;  // error: stale-cache
  if (!faulty) aclshmem_quiet();
  aclshmem_int32_put(inbox, data, kLine, peer());
}
TWIN(source_still_in_the_cache) {
  Job job(run);
  store_then_put<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin old_line_written_back: -n 1
KERNEL take_turns_in_a_line(Words line, Words out, bool faulty) {
  if (core() == 0) *out = line[0];
  AscendC::SyncAll();
  if (core() == 1) aclshmem_int32_p(line + 1, 5, 0);
  AscendC::SyncAll();
  if (core() == 0 && !faulty) flush(line);
  if (core() == 0) line[0] = 6;  // error: stale-cache
}
TWIN(old_line_written_back) {
  Job job(run);
  take_turns_in_a_line<<<2, nullptr, job.stream>>>(job.zeros(), job.zeros(), run.faulty);
}

// twin poll_without_a_flush
KERNEL spin(Words inbox, Words data, Words ready, bool faulty) {
  if (me() == 0) return aclshmem_int32_put_signal(inbox, data, kWords, ready, 1, kSet, 1);
  volatile __gm__ int32_t* flag = ready;
  if (faulty) {
    while (*flag == 0) {}  // error: stale-cache
  } else {
    while (*flag == 0) flush(ready);
  }
  data[0] = inbox[0] + *flag;
}
TWIN(poll_without_a_flush) {
  Job job(run);
  spin<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin flush_only_after_a_failed_turn
KERNEL poll_each_round(Words ready) {
  volatile __gm__ int32_t* flag = ready;
  for (int round = 1; round <= 6; ++round) {
    aclshmemx_signal_op(ready, round, kSet, peer());
    if (round % 3 == 0) barrier();
    while (*flag < round) flush(ready);
  }
}
TWIN(flush_only_after_a_failed_turn) {
  Job job(run);
  poll_each_round<<<1, nullptr, job.stream>>>(job.zeros());
}

// twin search_is_no_poll
KERNEL search(Words inbox, Words data, Words out, bool faulty) {
  aclshmem_int32_put(inbox, data, kWords, peer());
  if (!faulty) barrier();
  int found = 0;
  while (found < kWords && inbox[found] >= 0) ++found;  // error: race
  *out = found;
}
TWIN(search_is_no_poll) {
  Job job(run);
  search<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// twin message_in_the_line_of_its_flag
KERNEL ping_pong(Words mail, Words out, bool faulty) {
  if (me() == 1) aclshmem_signal_wait_until(mail, kEqual, 1);
  if (me() == 1) *out = mail[1];
  on_peer(mail)[1] = 7;  // error: stale-cache
  on_peer(mail)[0] = 1;  // error: stale-cache
  if (!faulty || me() == 1) flush(on_peer(mail));
  if (me() == 0) aclshmem_signal_wait_until(mail, kEqual, 1);
}
TWIN(message_in_the_line_of_its_flag) {
  Job job(run);
  ping_pong<<<1, nullptr, job.stream>>>(job.zeros(), job.zeros(), run.faulty);
}

// twin flags_polled_through_a_sum: -n 3
KERNEL sum_flags(Words rows, Words flags, Words data, bool faulty) {
  if (me() != 0) {
    if (faulty) aclshmem_int32_put_nbi(rows + me() * kLine, data, kLine, 0);
    else aclshmem_int32_put(rows + me() * kLine, data, kLine, 0);
    return aclshmemx_signal_op(flags + me() * kLine, 1, kSet, 0);
  }
  do {
    AscendC::DataCopy(ub_tensor(), gm_tensor(flags), 3 * kLine);
    order<HardEvent::MTE2_V>();
    AscendC::Add(ub_tensor(1), ub_tensor()[kLine], ub_tensor()[2 * kLine], 8);
    order<HardEvent::V_S>();
  } while (ub_tensor(1).GetValue(0) != 2);
  aclshmem_int32_get(data, rows, 3 * kLine, 0);  // error: race
}
TWIN(flags_polled_through_a_sum) {
  Job job(run);
  sum_flags<<<1, nullptr, job.stream>>>(job.zeros(), job.zeros(), job.samples(), run.faulty);
}

// twin flag_in_the_tail_of_its_block
KERNEL tail_flag(Words inbox, Words data, bool faulty) {
  constexpr int kBlock = 128;
  if (me() == 0) return aclshmem_int32_put_nbi(inbox, data, 2 * kBlock, 1);
  do {
    aclshmem_int32_get_nbi(ub_words(), inbox + 2 * kBlock - 8, 8, 1);
    order<HardEvent::MTE2_S>();
  } while (ub_words()[7] == 0);
  aclshmem_int32_get(data, faulty ? inbox : inbox + kBlock, kBlock, 1);  // error: race
}
TWIN(flag_in_the_tail_of_its_block) {
  Job job(run);
  tail_flag<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
}

// twin flag_polled_by_blocking_gets
KERNEL get_until_set(Words data, Words ready, Words copy, bool faulty) {
  if (me() == 0) {
    aclshmem_int32_p(data, 9, 0);
    return aclshmem_int32_p(ready, 1, 0);
  }
  if (faulty) aclshmem_int32_get(copy, ready, 1, 0);  // error: race
  do {
    aclshmem_int32_get(copy + kLine, ready, 1, 0);
  } while (copy[kLine] == 0);
  copy[2 * kLine] = aclshmem_int32_g(data, 0);
}
TWIN(flag_polled_by_blocking_gets) {
  Job job(run);
  get_until_set<<<1, nullptr, job.stream>>>(job.samples(), job.zeros(), job.zeros(), run.faulty);
}

// twin flag_polled_by_a_get_before_many_others
KERNEL get_among_others(Words data, Words ready, Words copy) {
  if (me() == 0) {
    aclshmem_int32_p(data, 9, 0);
    return aclshmem_int32_p(ready, 1, 0);
  }
  do {
    aclshmem_int32_get(copy, ready, 1, 0);
    for (int other = 0; other < 70; ++other) {
      aclshmem_int32_get(copy + kLine, data + kLine, 1, 1);
    }
  } while (copy[0] == 0);
  copy[2 * kLine] = aclshmem_int32_g(data, 0);
}
TWIN(flag_polled_by_a_get_before_many_others) {
  Job job(run);
  get_among_others<<<1, nullptr, job.stream>>>(job.samples(), job.zeros(), job.zeros());
}

// twin flag_cleared_by_its_reader
KERNEL clear_after_wait(Words flags, bool faulty) {
  for (int round = 0; round < (faulty ? 1 : 3); ++round) {
    if (me() == 0) {
      aclshmemx_signal_op(flags, 1, kSet, 1);
      aclshmem_signal_wait_until(flags + kLine, kEqual, round + 1);
    } else {
      if (!faulty) aclshmem_signal_wait_until(flags, kEqual, 1);
      aclshmem_int32_p(flags, -1, 1);  // error: race
      aclshmemx_signal_op(flags + kLine, 1, kAdd, 0);
    }
  }
}
TWIN(flag_cleared_by_its_reader) {
  Job job(run);
  clear_after_wait<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty);
}

// twin flag_never_cleared
KERNEL set_and_wait(Words ready) {
  aclshmemx_signal_op(ready, 1, kSet, peer());
  aclshmem_signal_wait_until(ready, kEqual, 1);  // error: uninitialized
}
TWIN(flag_never_cleared) {
  Job job(run);
  void* ready = run.faulty ? aclshmem_malloc(64) : aclshmem_calloc(1, 64);
  set_and_wait<<<1, nullptr, job.stream>>>(static_cast<int32_t*>(ready));
}
