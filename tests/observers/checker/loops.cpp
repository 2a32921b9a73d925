// Loops that make, use and destroy things. Each runs ROUNDS rounds to fill all that is bounded,
// and prints by how many bytes as many more grow the heap and the resident memory.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <thread>

#include "tests/support/c_library.h"
#include "twins/kernel.h"

namespace {

long heap_bytes() {
  const auto heap = shmsim::test::heap_use();
  return static_cast<long>(heap.in_arenas + heap.mapped);
}

long resident_bytes() {
  long size = 0;
  long resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * getpagesize();
}

void measure(const std::function<void()>& round) {
  const auto run_rounds = [&] {
    for (int left = std::atoi(std::getenv("ROUNDS")); left > 0; --left) {
      round();
    }
  };
  run_rounds();
  // A bounded buffer, such as the trace's, may reach its full size at any time. A leak shows in
  // every span that is as long as all before it, also if its table grows by doubling.
  // Several PEs would not agree on when to stop.
  const int longest_span = std::atoi(std::getenv("SHMSIM_NPES")) == 1 ? 4 : 1;
  long heap = LONG_MAX;
  long resident = LONG_MAX;
  for (int span = 1; span <= longest_span && heap > 1024; span *= 2) {
    const long resident_before = resident_bytes();
    const long heap_before = heap_bytes();
    for (int part = 0; part < span; ++part) {
      run_rounds();
    }
    heap = std::min(heap, (heap_bytes() - heap_before) / span);
    resident = std::min(resident, (resident_bytes() - resident_before) / span);
  }
  std::printf("grew %ld %ld\n", heap, resident);
}

}  // namespace

// The copy could be a poll, whose record the checker treats with care, and the barrier has an
// agent.
KERNEL copy_and_meet(Words words) {
  if (core() == 0) {
    AscendC::DataCopy(ub_tensor(), gm_tensor(words), kLine);
    words[kLine] = 1;
  }
  AscendC::SyncAll();
}

static void use(int32_t* words, aclrtStream stream) {
  copy_and_meet<<<2, nullptr, stream>>>(words);
  require(aclrtSynchronizeStream(stream) == 0);
}

static void fill_and_use(void* words, const Job& job) {
  require(aclrtMemset(words, kBytes, 0, kBytes) == 0);
  use(static_cast<int32_t*>(words), job.stream);
}

TWIN(launches) {
  Job job(run);
  measure([&, words = job.device_samples()] { use(words, job.stream); });
}

TWIN(streams) {
  Job job(run);
  measure([&, words = job.device_samples()] {
    aclrtStream stream = nullptr;
    require(aclrtCreateStream(&stream) == 0);
    use(words, stream);
    require(aclrtDestroyStream(stream) == 0);
  });
}

// Each event outlives the stream that it was recorded on.
TWIN(events) {
  Job job(run);
  measure([&, words = job.device_samples()] {
    aclrtStream stream = nullptr;
    aclrtEvent event = nullptr;
    require(aclrtCreateStream(&stream) == 0 && aclrtCreateEvent(&event) == 0);
    copy_and_meet<<<2, nullptr, stream>>>(words);
    require(aclrtRecordEvent(event, stream) == 0 && aclrtDestroyStream(stream) == 0);
    require(aclrtStreamWaitEvent(job.stream, event) == 0);
    use(words, job.stream);
    require(aclrtDestroyEvent(event) == 0);
  });
}

TWIN(contexts) {
  Job job(run);
  aclrtContext first = nullptr;
  require(aclrtGetCurrentContext(&first) == 0);
  measure([&, words = job.device_samples()] {
    aclrtContext context = nullptr;
    require(aclrtCreateContext(&context, run.pe) == 0);
    use(words, nullptr);
    require(aclrtDestroyContext(context) == 0 && aclrtSetCurrentContext(first) == 0);
  });
}

TWIN(device_blocks) {
  Job job(run);
  measure([&] {
    void* words = nullptr;
    require(aclrtMalloc(&words, kBytes, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
    fill_and_use(words, job);
    require(aclrtFree(words) == 0);
  });
}

TWIN(pinned_blocks) {
  Job job(run);
  measure([&] {
    void* words = nullptr;
    require(aclrtMallocHost(&words, kBytes) == 0);
    fill_and_use(words, job);
    require(aclrtFreeHost(words) == 0);
  });
}

TWIN(symmetric_blocks) {
  Job job(run);
  measure([&] {
    void* words = aclshmem_malloc(kBytes);
    fill_and_use(words, job);
    aclshmem_free(words);
  });
}

// The kernel makes a trace write out its buffer, whose size would otherwise depend on timing.
TWIN(teams) {
  Job job(run);
  measure([&, words = job.device_samples()] {
    aclshmem_team_t team = ACLSHMEM_TEAM_INVALID;
    require(aclshmem_team_split_strided(ACLSHMEM_TEAM_WORLD, 0, 1, run.pes, &team) == 0);
    aclshmem_barrier(team);
    aclshmem_team_destroy(team);
    use(words, job.stream);
  });
}

TWIN(instances) {
  Job job(run, 0, false);
  measure([&] {
    aclshmemx_init_attr_t attributes = job.attributes();
    require(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) == 0);
    use(job.zeros(), job.stream);
    require(aclshmem_finalize() == 0);
  });
}

TWIN(threads) {
  Job job(run);
  aclrtContext context = nullptr;
  require(aclrtGetCurrentContext(&context) == 0);
  measure([&, words = job.device_samples()] {
    std::thread([&] {
      require(aclrtSetCurrentContext(context) == 0);
      fill_and_use(words, job);
    }).join();
  });
}

// As far as the checker can see, nothing ever comes after one of these threads. The kernel is
// there for the trace's buffer, as in `teams`.
TWIN(unordered_threads) {
  Job job(run);
  aclrtContext context = nullptr;
  require(aclrtGetCurrentContext(&context) == 0);
  measure([&, kernels_words = job.device_samples()] {
    use(kernels_words, job.stream);
    static std::atomic<pid_t> thread;
    thread.store(0, std::memory_order_relaxed);
    std::thread([&] {
      void* words = nullptr;
      require(aclrtSetCurrentContext(context) == 0 &&
              aclrtMalloc(&words, kBytes, ACL_MEM_MALLOC_HUGE_FIRST) == 0 &&
              aclrtMemset(words, kBytes, 0, kBytes) == 0 && aclrtFree(words) == 0);
      thread.store(shmsim::test::thread_id(), std::memory_order_relaxed);
    }).detach();
    // Threads that have yet to end would count as growth.
    for (pid_t id = 0; (id = thread.load(std::memory_order_relaxed)) == 0 ||
                       ::syscall(SYS_tgkill, ::getpid(), id, 0) == 0;) {
      std::this_thread::yield();
    }
  });
}

TWIN(host_functions) {
  Job job(run);
  measure([&, words = job.device_samples()] {
    require(aclrtLaunchHostFunc(job.stream, [](void*) {}, nullptr) == 0);
    use(words, job.stream);
  });
}
