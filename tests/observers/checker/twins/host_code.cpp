// What hosts do in their own code: touching pinned memory, atomics, futures and polling.
// clang-format off
#include <atomic>
#include <cstring>
#include <future>
#include <thread>
#include <vector>

#include "kernel.h"

namespace {

int32_t* pinned_words() {
  void* block = nullptr;
  require(aclrtMallocHost(&block, kBytes) == 0);
  return static_cast<int32_t*>(block);
}

}  // namespace

// twin download_summed_early: -n 1
TWIN(download_summed_early) {
  Job job(run);
  int32_t* pinned = pinned_words();
  aclrtMemcpyAsync(pinned, kBytes, job.device_samples(), kBytes, ACL_MEMCPY_DEVICE_TO_HOST, job.stream);  // error: race
  if (!run.faulty) job.wait();
  int64_t sum = 0;
  for (int index = 0; index < run.pes * kWords; ++index) sum += pinned[index];  // note: reads
  require(run.faulty || sum == kWords * (kWords + 1) / 2);
}

// The correct form fills the other half meanwhile.
// twin upload_overwritten: -n 1
TWIN(upload_overwritten) {
  Job job(run);
  int32_t* pinned = pinned_words();
  int32_t* data = job.device_samples();
  for (int round = 0; round < 2; ++round) {
    int32_t* half = pinned + (run.faulty ? 0 : round * kWords / 2);
    std::memset(half, round, kBytes / 2);  // note: writes 512 bytes
    aclrtMemcpyAsync(data, kBytes, half, kBytes / 2, ACL_MEMCPY_HOST_TO_DEVICE, job.stream);  // error: race
  }
}

// One line touches a thousand blocks between two calls, and only the last is in use.
// twin last_of_many_blocks_overwritten: -n 1
TWIN(last_of_many_blocks_overwritten) {
  Job job(run);
  std::vector<int32_t*> blocks(1000);
  for (int32_t*& block : blocks) block = pinned_words();
  aclrtMemcpyAsync(job.device_samples(), kBytes, blocks.back(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE, job.stream);  // error: race
  if (!run.faulty) job.wait();
  for (int32_t* block : blocks) *block = 1;  // note: writes 4 bytes
}

// The one call reads a block, and then writes it.
// twin shifted_within_an_upload: -n 1
TWIN(shifted_within_an_upload) {
  Job job(run);
  int32_t* pinned = pinned_words();
  aclrtMemcpyAsync(job.device_samples(), kBytes, pinned, kBytes / 2, ACL_MEMCPY_HOST_TO_DEVICE, job.stream);  // error: race
  std::memmove(pinned + (run.faulty ? 0 : kWords / 2), pinned + 1, kBytes / 2);  // note: writes 512 bytes
}

// twin kernel_writes_pinned_memory: -n 1
KERNEL answer(Words word) {
  *word = 42;  // error: race
}
TWIN(kernel_writes_pinned_memory) {
  Job job(run);
  int32_t* pinned = pinned_words();
  answer<<<1, nullptr, job.stream>>>(pinned);
  if (!run.faulty) job.wait();
  require(*pinned == 42 || run.faulty);
}

// twin threads_with_an_atomic: -n 1
TWIN(threads_with_an_atomic) {
  Job job(run);
  int32_t* data = job.device_samples();
  std::atomic<int> step = 0;
  std::thread helper([&] {
    aclrtSetDevice(0);
    aclrtMemset(data, kBytes, 1, kBytes);
    run.faulty ? step.store(1, std::memory_order_relaxed) : step.store(1, std::memory_order_release);
  });
  while (step.load(std::memory_order_acquire) == 0) {}
  aclrtMemset(data, kBytes, 2, kBytes);  // error: race
  helper.join();
}

// twin threads_with_a_future: -n 1
TWIN(threads_with_a_future) {
  Job job(run);
  int32_t* data = job.device_samples();
  std::promise<void> filled;
  std::future<void> future = filled.get_future();
  std::thread helper([&] {
    aclrtSetDevice(0);
    if (run.faulty) filled.set_value();
    aclrtMemset(data, kBytes, 1, kBytes);
    if (!run.faulty) filled.set_value();
  });
  future.get();
  aclrtMemset(data, kBytes, 2, kBytes);  // error: race
  helper.join();
}

// twin host_polls_a_plain_word
KERNEL announce(Words word) {
  aclshmem_int32_p(word, 1, 1);  // error: race
}
static int32_t download(const int32_t* word) {
  int32_t value = 0;
  require(aclrtMemcpy(&value, 4, word, 4, ACL_MEMCPY_DEVICE_TO_HOST) == 0);
  return value;
}
TWIN(host_polls_a_plain_word) {
  Job job(run);
  int32_t* word = job.zeros();
  int32_t* data = job.zeros();
  if (run.pe == 0) {
    aclrtMemset(aclshmem_ptr(data, 1), 4, 1, 4);
    return announce<<<1, nullptr, job.stream>>>(word);
  }
  if (run.faulty) download(word);
  while (download(word) == 0) {}
  require(download(data) != 0);
}
