// Host code that another compiler has built, so that its atomics cannot be seen.
// clang-format off
#include <atomic>
#include <thread>

#include "twin.h"

// twin threads_whose_order_is_unseen: -n 1
TWIN(threads_whose_order_is_unseen) {
  Job job(run);
  int32_t* data = job.device_samples();
  std::atomic<bool> filled = false;
  std::thread helper([&] {
    aclrtSetDevice(0);
    aclrtMemset(data, 64, 1, 64);
    filled = true;
  });
  while (!filled) std::this_thread::yield();
  if (!run.faulty) helper.join();
  aclrtMemset(data, 64, 2, 64);  // warning: race; note: only in code that shmsim-c++ has built
  if (run.faulty) helper.join();
}

// twin one_thread_and_its_stream: -n 1
TWIN(one_thread_and_its_stream) {
  Job job(run);
  int32_t* data = job.device_samples();
  std::thread([] { aclrtSetDevice(0); }).join();
  aclrtMemsetAsync(data, 64, 1, 64, job.stream);  // error: race
  if (!run.faulty) job.wait();
  aclrtMemset(data, 64, 2, 64);
}
