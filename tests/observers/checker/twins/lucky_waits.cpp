// Waits that another write could have ended, whichever did in the run.
// clang-format off
#include "kernel.h"

namespace {

constexpr int kAtLeast = ACLSHMEM_CMP_GE;
constexpr int kLongWork = 1 << 18;  // Words.

// Takes so long that the others surely go first.
__aicore__ inline void dawdle(Words scratch) {
  aclshmem_int32_get(scratch + kLongWork, scratch, kLongWork, me());
}

}  // namespace

// twin first_of_two_on_one_counter: -n 3
KERNEL take_first(Words inbox, Words data, Words count, Words out, bool faulty) {
  if (me() != 0) {
    aclshmem_int32_put_signal(inbox + me() * kLine, data, kLine, count, 1, kAdd, 0);
    return;
  }
  aclshmem_signal_wait_until(count, kAtLeast, faulty ? 1 : 2);
  aclshmem_int32_get(out, inbox + kLine, kLine, 0);  // error: race
}
TWIN(first_of_two_on_one_counter) {
  Job job(run);
  take_first<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), job.zeros(), run.faulty);
}

// The rival's add comes long after the wait has ended.
// twin rival_comes_late: -n 1
KERNEL add_late(Words inbox, Words data, Words count, Words scratch, bool faulty) {
  if (core() == 0) {
    aclshmem_signal_wait_until(count, kAtLeast, 1);  // note: an unrelated write is enough to end the wait
    aclshmem_int32_get(inbox + kLine, inbox, kLine, 0);  // error: race
  } else if (core() == 1) {
    aclshmem_int32_put_signal(inbox, data, kLine, count, 1, kAdd, 0);
  } else {
    dawdle(scratch);
    aclshmemx_signal_op(count + (faulty ? 0 : kLine), 1, kAdd, 0);  // note: makes that write here
  }
}
TWIN(rival_comes_late) {
  Job job(run);
  add_late<<<3, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), job.zeros(2 * kLongWork), run.faulty);
}

// Whoever ends the first wait, the second makes sure of the sender.
// twin any_and_then_the_one: -n 3
KERNEL wait_twice(Words inbox, Words data, Words flags, Words out) {
  if (me() != 0) {
    aclshmem_int32_put_signal(inbox + me() * kLine, data, kLine, flags + me() * kLine, 1, kSet, 0);
    aclshmemx_signal_op(flags, 1, kAdd, 0);
    return;
  }
  aclshmem_signal_wait_until(flags, kAtLeast, 1);
  for (int sender = 1; sender < 3; ++sender) {
    aclshmem_signal_wait_until(flags + sender * kLine, kEqual, 1);
    aclshmem_int32_get(out + sender * kLine, inbox + sender * kLine, kLine, 0);
  }
}
TWIN(any_and_then_the_one) {
  Job job(run);
  wait_twice<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), job.zeros());
}

// A PE that is a round ahead may fill the count, but has then heard from everyone.
// twin barrier_on_one_counter: -n 4
KERNEL count_rounds(Words inbox, Words data, Words count, Words out) {
  for (int round = 0; round < 3; ++round) {
    aclshmem_int32_put(inbox + (4 * round + me()) * kLine, data, kLine, me());
    for (int pe = 0; pe < 4; ++pe) aclshmemx_signal_op(count, 1, kAdd, pe);
    aclshmem_signal_wait_until(count, kAtLeast, 4 * (round + 1));
    const int next = (me() + 1) % 4;
    aclshmem_int32_get(out + round * kLine, inbox + (4 * round + next) * kLine, kLine, next);
  }
}
TWIN(barrier_on_one_counter) {
  Job job(run);
  count_rounds<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), job.zeros());
}

template <typename Wait>
__aicore__ inline void lap(Words inbox, Words data, Words flag, Words scratch, bool faulty, Wait take) {
  if (core() == 1) dawdle(scratch);
  for (int round = 1; round <= 2; ++round) {
    Words slot = inbox + (faulty ? 0 : round * kLine);
    if (core() == 1) {
      take(round, slot);
    } else {
      aclshmem_int32_put(slot, data + round * kLine, kLine, 0);
      *flag = round;
      flush(flag);
    }
  }
}

// twin own_loop_is_lapped: -n 1
KERNEL poll_by_hand(Words inbox, Words data, Words flag, Words scratch, bool faulty) {
  lap(inbox, data, flag, scratch, faulty, [=](int round, Words slot) {
    do flush(flag); while (*flag < round);
    aclshmem_int32_get(scratch + round * kLine, slot, kLine, 0);  // error: race
  });
}
TWIN(own_loop_is_lapped) {
  Job job(run);
  poll_by_hand<<<2, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), job.zeros(2 * kLongWork), run.faulty);
}

// twin test_call_is_lapped: -n 1
KERNEL poll_by_test(Words inbox, Words data, Words flag, Words scratch, bool faulty) {
  lap(inbox, data, flag, scratch, faulty, [=](int round, Words slot) {
    while (aclshmem_int32_test(flag, kAtLeast, round) == 0) {}
    aclshmem_int32_get(scratch + round * kLine, slot, kLine, 0);  // error: race
  });
}
TWIN(test_call_is_lapped) {
  Job job(run);
  poll_by_test<<<2, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), job.zeros(2 * kLongWork), run.faulty);
}

// It takes as many slots as it saw announced, so it counts on the value and not only on the bound.
// twin poll_whose_value_is_used
KERNEL drain(Words inbox, Words data, Words flag, Words out) {
  for (int done = 0, sent = 0; me() == 1 && done < 4;) {
    while ((sent = aclshmem_int32_g(flag, 1)) <= done) {}
    for (; done < sent; ++done) aclshmem_int32_get(out + done * kLine, inbox + done * kLine, kLine, 1);
  }
  for (int slot = 0; me() == 0 && slot < 4; ++slot) {
    aclshmem_int32_put_signal(inbox + slot * kLine, data, kLine, flag, slot + 1, kSet, 1);
  }
}
TWIN(poll_whose_value_is_used) {
  Job job(run);
  drain<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), job.zeros());
}

// twin flag_of_an_earlier_launch
KERNEL hand_over(Words inbox, Words data, Words flag, Words out, int round) {
  if (me() == 0) {
    aclshmem_int32_put(inbox, data, kLine, 1);
    aclshmemx_signal_op(flag, round, kSet, 1);  // note: makes that write here, in launch 1, of 'hand_over'
  } else {
    aclshmem_signal_wait_until(flag, kAtLeast, round);  // note: an old write is enough
    aclshmem_int32_get(out, inbox, kLine, 1);  // error: race
  }
}
TWIN(flag_of_an_earlier_launch) {
  Job job(run);
  int32_t* inbox = job.zeros();
  int32_t* flag = job.zeros();
  for (int round = 1; round <= 2; ++round) {
    hand_over<<<1, nullptr, job.stream>>>(inbox, job.samples(), flag, job.zeros(), run.faulty ? 1 : round);
    job.wait_for_all();
  }
}

// twin glance_at_a_flag: -n 1
KERNEL glance(Words inbox, Words data, Words flag, Words scratch, bool faulty) {
  if (core() == 0) {
    aclshmem_int32_put_nbi(inbox, data, kLine, 0);
    if (!faulty) aclshmem_quiet();
    aclshmem_int32_p(flag, 7, 0);
    return;
  }
  if (core() == 2) dawdle(scratch);
  if (aclshmem_int32_g(flag, 0) == 7) {
    aclshmem_int32_get(inbox + core() * kLine, inbox, kLine, 0);  // error: race
  }
}
TWIN(glance_at_a_flag) {
  Job job(run);
  glance<<<3, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), job.zeros(2 * kLongWork), run.faulty);
}

// twin glance_at_data
KERNEL glance_at_put(Words inbox, Words data, Words out, bool faulty) {
  if (me() == 0) aclshmem_int32_put(inbox, data, kLine, 1);
  if (!faulty) barrier();
  if (me() == 1 && aclshmem_int32_g(inbox, 1) > 0) *out = 1;  // error: race
}
TWIN(glance_at_data) {
  Job job(run);
  glance_at_put<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), job.zeros(), run.faulty);
}

// The waiter keeps up, but nothing makes it.
// twin flag_counter_without_answer: -n 1
__global__ __mix__(1, 1) void count_up(Words data, int between_answers) {
  for (int set = 1; set <= 40; ++set) {
    if ASCEND_IS_AIV {
      aclshmem_int32_get(data + kLine, data, kLine, 0);
      AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(1);  // error: api-misuse
      if (set % between_answers == 0) AscendC::CrossCoreWaitFlag(2);
    } else {
      AscendC::CrossCoreWaitFlag(1);
      if (set % between_answers == 0) AscendC::CrossCoreSetFlag<2, PIPE_FIX>(2);
    }
  }
}
TWIN(flag_counter_without_answer) {
  Job job(run);
  count_up<<<1, nullptr, job.stream>>>(job.samples(), run.faulty ? 16 : 15);
}
