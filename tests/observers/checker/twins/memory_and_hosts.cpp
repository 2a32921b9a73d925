// Bounds, lifetimes, unwritten memory, streams and host threads.
// clang-format off
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "kernel.h"

static int32_t* unwritten(int words) {
  void* block = nullptr;
  require(aclrtMalloc(&block, words * 4, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  return static_cast<int32_t*>(block);
}

// twin rule8_put_past_its_block
KERNEL put_words(Words inbox, Words data, int words) {
  aclshmem_int32_put(inbox, data, words, peer());  // error: out-of-bounds
}
TWIN(rule8_put_past_its_block) {
  Job job(run);
  put_words<<<1, nullptr, job.stream>>>(job.zeros(kLine), job.device_samples(), kLine + run.faulty);
}

// twin padding_is_read_but_not_written: -n 1
KERNEL copy_whole_block(Words data, bool faulty) {
  AscendC::DataCopy(ub_tensor(), gm_tensor(data), 8);
  order<HardEvent::MTE2_MTE3>();
  if (faulty) AscendC::DataCopy(gm_tensor(data), ub_tensor(), 8);  // error: out-of-bounds
}
TWIN(padding_is_read_but_not_written) {
  Job job(run);
  copy_whole_block<<<1, nullptr, job.stream>>>(job.device_samples(5), run.faulty);
}

// twin host_pointer_in_a_kernel: -n 1
KERNEL store_one(Words word) {
  *word = 1;  // error: out-of-bounds
}
TWIN(host_pointer_in_a_kernel) {
  Job job(run);
  int32_t on_stack = 0;
  void* pinned = nullptr;
  aclrtMallocHost(&pinned, 4);
  store_one<<<1, nullptr, job.stream>>>(run.faulty ? &on_stack : static_cast<int32_t*>(pinned));
  job.wait();
}

// twin rule5_use_after_free
KERNEL get_words(Words copy, Words data) {
  aclshmem_int32_get(copy, data, kWords, peer());  // error: use-after-free
}
TWIN(rule5_use_after_free) {
  Job job(run);
  int32_t* copy = job.zeros();
  int32_t* data = job.samples();
  if (run.faulty) aclshmem_free(data);
  get_words<<<1, nullptr, job.stream>>>(copy, data);
}

// twin rule4_free_of_a_block_in_use
KERNEL fill_peer(Words inbox, Words data) {
  aclshmem_int32_put(inbox, data, kWords, peer());  // error: use-after-free
}
TWIN(rule4_free_of_a_block_in_use) {
  Job job(run);
  int32_t* inbox = job.zeros();
  fill_peer<<<1, nullptr, job.stream>>>(inbox, job.samples());
  if (!run.faulty) job.wait();
  aclshmem_free(inbox);
}

// twin rule4_finalize_with_a_transfer_in_flight
KERNEL leave_sdma(Words inbox, Words data, bool faulty) {
  if (me() == 0) aclshmemx_sdma_put_nbi(inbox, data, ub_words(), 64, kWords, 1, EVENT_ID0);  // error: use-after-free
  if (!faulty) aclshmemx_sdma_quiet(ub_words(), 64, EVENT_ID0);
}
TWIN(rule4_finalize_with_a_transfer_in_flight) {
  Job job(run, ACLSHMEM_DATA_OP_SDMA);
  leave_sdma<<<1, nullptr, job.stream>>>(job.zeros(), job.samples(), run.faulty);
  job.wait_for_all();
}

// twin unwritten_buffer: -n 1
KERNEL copy_out(Words out, bool faulty) {
  if (!faulty) AscendC::Duplicate(ub_tensor(), 1, kWords);
  order<HardEvent::V_MTE3>();
  AscendC::DataCopy(gm_tensor(out), ub_tensor(), kWords);  // error: uninitialized
}
TWIN(unwritten_buffer) {
  Job job(run);
  copy_out<<<1, nullptr, job.stream>>>(job.zeros(), false);
  copy_out<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty);
}

// twin unwritten_tail_is_carried_along
KERNEL send_half_full(Words inbox, Words data, Words out, bool faulty) {
  aclshmem_int32_put(inbox, data, kWords, peer());  // error: uninitialized
  barrier();
  *out = inbox[faulty ? kWords - 1 : 0];  // note: that come from them
}
TWIN(unwritten_tail_is_carried_along) {
  Job job(run);
  int32_t* data = unwritten(kWords);
  aclrtMemset(data, kBytes, 1, kBytes / 2);
  send_half_full<<<1, nullptr, job.stream>>>(job.zeros(), data, job.zeros(), run.faulty);
}

// twin host_reads_unwritten_output: -n 1
TWIN(host_reads_unwritten_output) {
  Job job(run);
  int32_t* out = unwritten(kWords);
  int32_t copy[kWords];
  aclrtMemset(out, kBytes, 1, run.faulty ? kBytes / 2 : kBytes);
  aclrtMemcpy(copy, kBytes, out, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);  // error: uninitialized
}

// twin rule24_host_put_consumed_early
TWIN(rule24_host_put_consumed_early) {
  Job job(run);
  int32_t* word = job.zeros();
  if (run.pe == 0) aclshmem_int32_p(word, 7, 1);  // error: race
  if (!run.faulty) aclshmem_barrier_all();
  if (run.pe == 0) aclshmem_int32_g(word, 1);  // note: reads 4 bytes
  aclshmem_barrier_all();
}

// twin rule24_host_barrier_for_a_stream
KERNEL put_all(Words inbox, Words data) {
  aclshmem_int32_put(inbox, data, kWords, peer());  // error: race
}
TWIN(rule24_host_barrier_for_a_stream) {
  Job job(run);
  int32_t* inbox = job.zeros();
  int32_t copy[kWords];
  put_all<<<1, nullptr, job.stream>>>(inbox, job.samples());
  if (!run.faulty) job.wait();
  aclshmem_barrier_all();
  aclrtMemcpy(copy, kBytes, inbox, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);  // note: aclrtMemcpy
}

// twin two_streams_take_turns_on_a_core: -n 1
KERNEL produce(Words word) { *word = 1; }
KERNEL consume(Words word) {
  word[kLine] = *word;  // error: race; note: aclrtStreamWaitEvent
}
TWIN(two_streams_take_turns_on_a_core) {
  Job job(run);
  int32_t* word = job.device_samples();
  aclrtStream second = nullptr;
  aclrtEvent produced = nullptr;
  require(aclrtCreateStream(&second) == 0 && aclrtCreateEvent(&produced) == 0);
  produce<<<1, nullptr, job.stream>>>(word);
  aclrtRecordEvent(produced, job.stream);
  if (!run.faulty) aclrtStreamWaitEvent(second, produced);
  consume<<<1, nullptr, second>>>(word);
  aclrtSynchronizeStream(second);
}

// twin threads_joined: -n 1
TWIN(threads_joined) {
  Job job(run);
  int32_t* data = job.device_samples();
  for (int round = 1; round <= (run.faulty ? 1 : 200); ++round) {
    std::thread helper([&] {
      aclrtSetDevice(0);
      aclrtMemset(data, kBytes, round, kBytes);
    });
    if (!run.faulty) helper.join();
    aclrtMemset(data, kBytes, 0, kBytes);  // error: race; note: order the two threads
    if (run.faulty) helper.join();
  }
}

// twin threads_under_a_mutex: -n 1
TWIN(threads_under_a_mutex) {
  Job job(run);
  int32_t* data = job.device_samples();
  std::mutex mutex;
  std::condition_variable changed;
  bool filled = false;
  std::thread helper([&] {
    aclrtSetDevice(0);
    if (!run.faulty) aclrtMemset(data, kBytes, 1, kBytes);
    {
      const std::lock_guard lock(mutex);
      filled = true;
      changed.notify_one();
    }
    if (run.faulty) aclrtMemset(data, kBytes, 1, kBytes);
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return filled; });
  aclrtMemset(data, kBytes, 2, kBytes);  // error: race
  lock.unlock();
  helper.join();
}

// Enough of both pass in between for the checker to use their places again.
// twin work_of_a_thread_and_a_stream_that_are_gone: -n 1
KERNEL write_early(Words word) {
  *word = 1;  // note: writes 4 bytes here
}
KERNEL read_late(Words word, Words copy) {
  *copy = *word;  // error: race
}
template <typename Launch>
std::thread on_its_own_stream(Launch launch, std::atomic<bool>& done) {
  return std::thread([launch, &done] {
    aclrtStream stream = nullptr;
    require(aclrtSetDevice(0) == 0 && aclrtCreateStream(&stream) == 0);
    launch(stream);
    require(aclrtSynchronizeStream(stream) == 0 && aclrtDestroyStream(stream) == 0);
    done.store(true, std::memory_order_relaxed);
  });
}
TWIN(work_of_a_thread_and_a_stream_that_are_gone) {
  Job job(run);
  int32_t* word = job.device_samples();
  int32_t* other = job.device_samples();
  std::atomic<bool> done = false;
  std::thread early =
      on_its_own_stream([=](aclrtStream own) { write_early<<<1, nullptr, own>>>(word); }, done);
  while (!done.load(std::memory_order_relaxed)) std::this_thread::yield();
  if (!run.faulty) early.join();
  for (int round = 0; round < 600; ++round) {
    on_its_own_stream([=](aclrtStream own) { aclrtMemsetAsync(other, 4, round, 4, own); }, done).join();
  }
  on_its_own_stream([=](aclrtStream own) { read_late<<<1, nullptr, own>>>(word, other); }, done).join();
  if (run.faulty) early.join();
}

// More threads end than the checker has places for, before the first is joined.
// twin threads_joined_late: -n 1
TWIN(threads_joined_late) {
  constexpr int kThreads = 600;
  Job job(run);
  int32_t* data = job.device_samples(kThreads);
  std::vector<std::thread> threads;
  for (int index = 0; index < kThreads; ++index) {
    static std::atomic<bool> done;
    done.store(false, std::memory_order_relaxed);
    threads.push_back(on_its_own_stream(
        [=](aclrtStream own) { aclrtMemsetAsync(data + index, 4, 1, 4, own); }, done));
    while (!done.load(std::memory_order_relaxed)) std::this_thread::yield();
  }
  for (std::thread& thread : threads) thread.join();
  aclrtMemset(data, kThreads * 4, 0, kThreads * 4);
}

// twin stale_pointer_after_many_blocks: -n 1
KERNEL write_stale(Words word) {
  *word = 1;  // error: use-after-free
}
TWIN(stale_pointer_after_many_blocks) {
  Job job(run);
  for (int round = 0; round < 1500; ++round) aclrtFree(job.device_samples());
  int32_t* stale = job.device_samples();
  aclrtFree(stale);  // note: aclrtFree freed it here
  for (int round = 0; round < 1000; ++round) aclrtFree(job.device_samples());
  int32_t* live = job.device_samples();
  write_stale<<<1, nullptr, job.stream>>>(run.faulty ? stale : live);
}

// twin freed_memory_is_there_when_needed: -n 1
TWIN(freed_memory_is_there_when_needed) {
  Job job(run);
  size_t before = 0;
  size_t after = 0;
  size_t total = 0;
  require(aclrtGetMemInfo(ACL_HBM_MEM, &before, &total) == 0);
  for (int round = 0; round < 3; ++round) {
    void* most = nullptr;
    require(aclrtMalloc(&most, before / 4 * 3, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
    require(aclrtFree(most) == 0);
  }
  require(aclrtGetMemInfo(ACL_HBM_MEM, &after, &total) == 0 && after == before);
}

// twin order_survives_a_second_init
KERNEL swap_and_keep(Words kept, Words inbox, bool faulty) {
  aclshmem_int32_put(inbox, kept, kWords, peer());
  if (!faulty) barrier();
  aclshmem_int32_get(kept, inbox, kWords, me());  // error: race
}
TWIN(order_survives_a_second_init) {
  Job job(run, 0, false);
  int32_t* kept = job.device_samples();
  for (int round = 0; round < 3; ++round) {
    aclshmemx_init_attr_t attributes = job.attributes();
    require(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) == 0);
    swap_and_keep<<<1, nullptr, job.stream>>>(kept, job.zeros(), run.faulty && round == 2);
    job.wait();
    aclshmem_finalize();
  }
}

// twin host_polls_a_signal
KERNEL put_and_signal(Words inbox, Words data, Words ready) {
  aclshmem_int32_put_signal(inbox, data, kWords, ready, 1, kSet, peer());  // error: race
}
TWIN(host_polls_a_signal) {
  Job job(run);
  int32_t* inbox = job.zeros();
  int32_t* ready = job.zeros();
  int32_t copy[kWords] = {};
  put_and_signal<<<1, nullptr, job.stream>>>(inbox, job.samples(), ready);
  while (!run.faulty && copy[0] == 0) aclrtMemcpy(copy, 4, ready, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtMemcpy(copy, kBytes, inbox, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
}
