// Programs that hang, or only seem to. A comment names the line that a test expects to hear of.
#include <csignal>
#include <future>
#include <thread>

#include "tests/support/scenario.h"

using AscendC::HardEvent;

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

// Each PE waits for a count that nobody raises, beside a worker that has used the device and one
// that has not.
void workers_are_idle(const Job& job) {
  int32_t* count = job.zeros(kLineWords);
  std::promise<void> never;
  const std::shared_future<void> work = never.get_future();
  std::thread([work] { work.wait(); }).detach();
  std::thread([work, pe = job.pe] {
    require(aclrtSetDevice(pe) == 0, "a device");
    work.wait();
  }).detach();
  await_count<<<1, nullptr, job.stream>>>(count, 1);
  job.wait();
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

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"one_short", one_short},
                       {"sender_exits", sender_exits},
                       {"sender_sleeps", sender_sleeps},
                       {"thread_signals", thread_signals},
                       {"times_out", times_out},
                       {"too_many_blocks", too_many_blocks},
                       {"unset_flag", unset_flag},
                       {"workers_are_idle", workers_are_idle}});
}
