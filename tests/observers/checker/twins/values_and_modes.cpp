// Modes that an earlier kernel has left, and values that mean nothing or are never used.
// clang-format off
#include "kernel.h"

using namespace AscendC;

// twin mask_left_counting: -n 1
KERNEL leave_counting() {
  SetMaskCount();
}
KERNEL fill_repeats(Words out, bool resets) {
  if (resets) InitSocState();
  Duplicate(ub_tensor(), 5, kWords / 4, 4, 1, 8);  // error: api-misuse
  order<HardEvent::V_MTE3>();
  DataCopy(gm_tensor(out), ub_tensor(), kLine);
}
TWIN(mask_left_counting) {
  Job job(run);
  leave_counting<<<1, nullptr, job.stream>>>();
  fill_repeats<<<1, nullptr, job.stream>>>(job.zeros(), !run.faulty);
}

// The second kernel's copy really adds, as it does on a card.
// twin atomic_copies_left_on: -n 1
KERNEL leave_adding() {
  SetAtomicAdd<int32_t>();
}
KERNEL store_ones(Words out, bool has_pipe) {
  if (has_pipe) TPipe pipe;
  Duplicate(ub_tensor(), 1, kLine);
  order<HardEvent::V_MTE3>();
  DataCopy(gm_tensor(out), ub_tensor(), kLine);  // error: api-misuse
}
TWIN(atomic_copies_left_on) {
  Job job(run);
  int32_t* out = job.zeros();
  leave_adding<<<1, nullptr, job.stream>>>();
  store_ones<<<1, nullptr, job.stream>>>(out, !run.faulty);
  store_ones<<<1, nullptr, job.stream>>>(out, false);
  job.wait();
  require(aclshmem_int32_g(out, 0) == (run.faulty ? 2 : 1));
}

// twin copy_drops_its_tail: -n 1
KERNEL copy_count(Words data, int words) {
  DataCopy(ub_tensor(), gm_tensor(data), words);  // error: misaligned
}
TWIN(copy_drops_its_tail) {
  Job job(run);
  copy_count<<<1, nullptr, job.stream>>>(job.samples(), run.faulty ? 20 : 24);
}

// twin sum_that_nothing_cleared: -n 1
KERNEL add_up(Words data, int words, bool clears) {
  int sum;  // error: uninitialized
  if (clears) sum = 0;
  for (int index = 0; index < words; ++index) sum += data[index];
  *data = sum;  // note: the value is used here
}
TWIN(sum_that_nothing_cleared) {
  Job job(run);
  add_up<<<1, nullptr, job.stream>>>(job.samples(), kLine, !run.faulty);
}

// twin member_that_decides: -n 1
struct Plan {
  int rounds;
  int spare;
  bool sends;
};
__aicore__ inline Plan doubled(Plan plan) {
  plan.rounds *= 2;
  return plan;
}
KERNEL follow_plan(Words out, bool decides) {
  Plan plan;  // error: uninitialized
  plan.rounds = 2;
  if (decides) plan.sends = true;
  plan = doubled(plan);
  if (plan.sends) *out = plan.rounds;  // note: the value is used here
}
TWIN(member_that_decides) {
  Job job(run);
  follow_plan<<<1, nullptr, job.stream>>>(job.zeros(), !run.faulty);
}

// Each core loads and doubles a whole block, of which the last three words are its neighbour's.
// twin excess_of_a_rounded_load: -n 1
KERNEL double_share(Words row, Words out, int kept) {
  DataCopy(ub_tensor(), gm_tensor(row + 5 * core()), 8);  // error: race
  order<HardEvent::MTE2_V>();
  Muls(ub_tensor(1), ub_tensor(), 2, 8);
  order<HardEvent::V_MTE3>();
  DataCopyPad(gm_tensor(row + 5 * core()), ub_tensor(1), DataCopyExtParams{1, 20, 0, 0, 0});
  DataCopyPad(gm_tensor(out + kLine * core()), ub_tensor(1), DataCopyExtParams{1, 4U * kept, 0, 0, 0});
}
TWIN(excess_of_a_rounded_load) {
  Job job(run);
  double_share<<<3, nullptr, job.stream>>>(job.samples(), job.zeros(), run.faulty ? 6 : 5);
}

// The host has waited for the first slot only, and the second is still on its way.
// twin download_of_a_whole_inbox
KERNEL fill_slots(Words inbox, Words data, Words flag) {
  aclshmem_int32_put_signal(inbox, data, kLine, flag, 1, kSet, 1);
  aclshmem_int32_put(inbox + kLine, data, kLine, 1);  // warning: race
}
TWIN(download_of_a_whole_inbox) {
  Job job(run);
  int32_t* inbox = job.zeros();
  int32_t* data = job.samples();
  int32_t* flag = job.zeros();
  int32_t taken[2 * kLine];
  if (run.pe == 0) return fill_slots<<<1, nullptr, job.stream>>>(inbox, data, flag);
  aclshmem_signal_wait_until(flag, kEqual, 1);
  aclrtMemcpy(taken, sizeof taken, inbox, sizeof taken / (run.faulty ? 1 : 2), ACL_MEMCPY_DEVICE_TO_HOST);  // note: right if the host uses only that
}
