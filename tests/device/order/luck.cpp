// Programs that depend on luck. Where there is a correct twin, the word "right" selects it.
#include "tests/support/scenario.h"

using AscendC::HardEvent;

constexpr int kWords = 256;

VECTOR_KERNEL void relay(__gm__ int32_t* to, __gm__ int32_t* from, bool waits) {
  AscendC::GlobalTensor<int32_t> source;
  AscendC::GlobalTensor<int32_t> target;
  source.SetGlobalBuffer(from, kWords);
  target.SetGlobalBuffer(to, kWords);
  const AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECIN, 0, kWords);
  AscendC::DataCopy(tile, source, kWords);
  if (waits) {
    order<HardEvent::MTE2_MTE3>();
  }
  AscendC::DataCopy(target, tile, kWords);
}

void expect_value(const int32_t* word, int32_t wanted) {
  const int32_t found = Job::read(word);
  std::printf("found %d\n", found);
  require(found == wanted, "the right value");
}

void missing_wait(const Job& job) {
  int32_t* from = job.zeros(kWords);
  int32_t* to = job.zeros(kWords);
  Job::write(from, 41);
  relay<<<1, nullptr, job.stream>>>(to, from, job.word == "right");
  job.wait();
  expect_value(to, 41);
}

VECTOR_KERNEL void hand_over(__gm__ int32_t* inbox, __gm__ int32_t* data, __gm__ int32_t* ready,
                             bool quiets, bool flushes) {
  if (aclshmem_my_pe() == 0) {
    aclshmem_signal_wait_until(ready, ACLSHMEM_CMP_EQ, 1);
    aclshmem_int32_put_nbi(inbox, data, kWords, 1);
    if (quiets) {
      aclshmem_quiet();
    }
    aclshmemx_signal_op(ready, 1, ACLSHMEM_SIGNAL_SET, 1);
    return;
  }
  const int32_t before = *inbox;
  aclshmemx_signal_op(ready, 1 + before, ACLSHMEM_SIGNAL_SET, 0);
  aclshmem_signal_wait_until(ready, ACLSHMEM_CMP_EQ, 1);
  if (flushes) {
    aclshmem_quiet();
  }
  *data = *inbox;
}

void hand_over_a_block(const Job& job) {
  int32_t* inbox = job.zeros(kWords);
  int32_t* data = job.zeros(kWords);
  int32_t* ready = job.zeros(kLineWords);
  Job::write(data, job.pe == 0 ? 41 : 0);
  hand_over<<<1, nullptr, job.stream>>>(inbox, data, ready, job.word != "no_quiet",
                                        job.word != "no_flush");
  job.wait();
  expect_value(data, 41);
}

void fresh_memory(const Job&) { expect_value(static_cast<int32_t*>(aclshmem_malloc(64)), 0); }

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"missing_wait", missing_wait},
                       {"hand_over_a_block", hand_over_a_block},
                       {"fresh_memory", fresh_memory}});
}
