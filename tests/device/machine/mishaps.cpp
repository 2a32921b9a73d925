// Programs that hang, crash or depend on luck. A comment names the line that a test expects to hear
// of. Where there is a correct twin, the word "right" selects it.
#include <csignal>
#include <thread>

#include "scenario.h"

using AscendC::HardEvent;

constexpr int kWords = 256;

// ---- Hangs ----

VECTOR_KERNEL void await_count(__gm__ int32_t* count, int wanted) {
  if (AscendC::GetBlockIdx() == 0) {
    AscendC::printf("PE %d is about to wait\n", aclshmem_my_pe());
  }
  aclshmem_signal_wait_until(count, ACLSHMEM_CMP_GE, wanted);  // await_count
}

VECTOR_KERNEL void count_to(__gm__ int32_t* count, int value) {
  for (int pe = 1; pe < aclshmem_n_pes(); ++pe) {
    aclshmemx_signal_op(count, value, ACLSHMEM_SIGNAL_SET, pe);
  }
}

void one_short(const Job& job) {
  int32_t* count = job.zeros(kLineWords);
  if (job.pe == 0) {
    count_to<<<1, nullptr, job.stream>>>(count, 4);
  } else {
    await_count<<<48, nullptr, job.stream>>>(count, 5);
  }
}

void sender_exits(const Job& job) {
  int32_t* count = job.zeros(kLineWords);
  if (job.pe == 0) {
    std::exit(0);
  }
  await_count<<<1, nullptr, job.stream>>>(count, 1);
}

// PE 0 is blocked where shmsim cannot see, so nothing can be proved.
void sender_sleeps(const Job& job) {
  int32_t* count = job.zeros(kLineWords);
  while (job.pe == 0) {
    ::pause();  // Ctrl-C ends each pause.
  }
  await_count<<<1, nullptr, job.stream>>>(count, 1);
}

// A thread that has never called shmsim ends the wait, once all else is asleep.
void thread_signals(const Job& job) {
  int32_t* count = job.zeros(kLineWords);
  int32_t* process = job.zeros(kLineWords);
  Job::write(process, ::getpid());
  aclshmem_barrier_all();
  if (job.pe != 0) {
    await_count<<<1, nullptr, job.stream>>>(count, 1);
    return;
  }
  std::thread sender([&, peer = aclshmem_int32_g(process, 1)] {
    wait_until_asleep(peer);
    require(aclrtSetDevice(job.pe) == 0, "a device");
    count_to<<<1, nullptr, nullptr>>>(count, 1);
    require(aclrtSynchronizeStream(nullptr) == 0, "synchronise");
  });
  await_count<<<1, nullptr, job.stream>>>(static_cast<int32_t*>(aclshmem_ptr(count, 1)), 1);
  job.wait();
  sender.join();
}

void times_out(const Job& job) {
  int32_t* count = job.zeros(kLineWords);
  await_count<<<1, nullptr, job.stream>>>(count, 1);
  const bool timed_out = aclrtSynchronizeStreamWithTimeout(job.stream, 3'600'000) != 0;
  std::puts(timed_out ? "timed out" : "finished");
  Job::write(count, 1);
}

VECTOR_KERNEL void meet() {
  AscendC::SyncAll();  // meet
}

void too_many_blocks(const Job& job) { meet<<<50, nullptr, job.stream>>>(); }

VECTOR_KERNEL void wait_for_no_flag() {
  AscendC::WaitFlag<HardEvent::MTE2_V>(EVENT_ID3);  // wait_for_no_flag
}

void unset_flag(const Job& job) { wait_for_no_flag<<<1, nullptr, job.stream>>>(); }

VECTOR_KERNEL void set_twice(bool wait_at_all) {
  AscendC::SetFlag<HardEvent::MTE2_V>(EVENT_ID1);  // first_set
  if (wait_at_all) {
    AscendC::SetFlag<HardEvent::MTE2_V>(EVENT_ID1);  // second_set
    AscendC::WaitFlag<HardEvent::MTE2_V>(EVENT_ID1);
    AscendC::WaitFlag<HardEvent::MTE2_V>(EVENT_ID1);
  }
}

void unpaired_flag(const Job& job) { set_twice<<<4, nullptr, job.stream>>>(job.word == "twice"); }

// ---- Crashes ----

VECTOR_KERNEL void store_to(__gm__ int32_t* nowhere) {
  if (aclshmem_my_pe() == 1 && AscendC::GetBlockIdx() == 2) {
    *nowhere = 1;  // store_to
  }
}

void wild_store(const Job& job) { store_to<<<4, nullptr, job.stream>>>(nullptr); }

__aicore__ __attribute__((noinline)) int32_t descend(int32_t depth) {
  volatile int32_t frame[256];
  frame[depth % 256] = AscendC::GetBlockIdx();
  return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

VECTOR_KERNEL void recurse(__gm__ int32_t* result) { *result = descend(0); }

void stack_overflow(const Job& job) { recurse<<<1, nullptr, job.stream>>>(job.zeros(kLineWords)); }

void host_dereference(const Job& job) {
  const volatile int32_t* word = job.zeros(kLineWords);
  std::printf("read %d\n", *word);  // host_dereference
}

// ---- Luck ----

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

// Flags inside the data: a reader that sees a block's last word must see all of it.
VECTOR_KERNEL void stream_blocks(__gm__ int32_t* slot, __gm__ int32_t* torn, int rounds) {
  constexpr int kBlockWords = 128;
  const AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECIN, 0, kBlockWords);
  AscendC::GlobalTensor<int32_t> shared;
  shared.SetGlobalBuffer(static_cast<__gm__ int32_t*>(aclshmem_ptr(slot, 1)), kBlockWords);
  for (int round = 1; round <= rounds && aclshmem_my_pe() == 0; ++round) {
    AscendC::Duplicate(tile, round, kBlockWords);
    order<HardEvent::V_MTE3>();
    AscendC::DataCopy(shared, tile, kBlockWords);
    AscendC::PipeBarrier<PIPE_ALL>();
  }
  for (int seen = 0; seen < rounds && aclshmem_my_pe() == 1;) {
    AscendC::DataCopy(tile, shared, kBlockWords);
    order<HardEvent::MTE2_S>();
    seen = tile.GetValue(kBlockWords - 1);
    if (tile.GetValue(0) != seen || tile.GetValue(kBlockWords / 2) != seen) {
      *torn = 1;
    }
  }
}

void whole_blocks(const Job& job) {
  int32_t* slot = job.zeros(kWords);
  int32_t* torn = job.zeros(kLineWords);
  stream_blocks<<<1, nullptr, job.stream>>>(slot, torn, 50'000);
  job.wait();
  expect_value(torn, 0);
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"one_short", one_short},
                       {"sender_exits", sender_exits},
                       {"sender_sleeps", sender_sleeps},
                       {"thread_signals", thread_signals},
                       {"times_out", times_out},
                       {"too_many_blocks", too_many_blocks},
                       {"unset_flag", unset_flag},
                       {"unpaired_flag", unpaired_flag},
                       {"wild_store", wild_store},
                       {"stack_overflow", stack_overflow},
                       {"host_dereference", host_dereference},
                       {"missing_wait", missing_wait},
                       {"hand_over_a_block", hand_over_a_block},
                       {"fresh_memory", fresh_memory},
                       {"whole_blocks", whole_blocks}});
}
