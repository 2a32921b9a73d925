// Jobs whose PEs end, lag or change their threads.
#include <sys/time.h>

#include <csignal>
#include <string>
#include <thread>

#include "tests/support/scenario.h"

VECTOR_KERNEL void await_word(__gm__ int32_t* word) {
  aclshmem_signal_wait_until(word, ACLSHMEM_CMP_EQ, 1);
}

VECTOR_KERNEL void set_word(__gm__ int32_t* word, int pe) {
  aclshmemx_signal_op(word, 1, ACLSHMEM_SIGNAL_SET, pe);
}

// Each PE learns the process of this one.
pid_t process_of(const Job& job, int pe) {
  int32_t* process = job.zeros(kLineWords);
  Job::write(process, ::getpid());
  aclshmem_barrier_all();
  const pid_t found = aclshmem_int32_g(process, pe);
  aclshmem_barrier_all();
  return found;
}

// ---- Endings ----

// Blocks of several stripes, so that a PE spends most of its time inside their locks.
constexpr int kBlockWords = 64 * 1024;

VECTOR_KERNEL void gather_for_ever(__gm__ int32_t* all, __gm__ int32_t* own) {
  for (int round = 0; round < 1'000'000'000; ++round) {
    for (int pe = 0; pe < aclshmem_n_pes(); ++pe) {
      aclshmem_int32_put(all + aclshmem_my_pe() * kBlockWords, own, kBlockWords, pe);
    }
    aclshmemx_barrier_all_vec();
  }
}

char g_fate[16];

void meet_fate(int) {
  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC, &now);
  ::dprintf(STDOUT_FILENO, "fate at %ld.%09ld\n", now.tv_sec, now.tv_nsec);
  const std::string_view fate = g_fate;
  fate == "kill"      ? void(::raise(SIGKILL))
  : fate == "_exit-5" ? ::_exit(5)
                      : std::exit(fate == "exit-3" ? 3 : 0);
}

// The word is "VICTIM MICROSECONDS FATE".
void collective(const Job& job) {
  int victim = 0;
  itimerval timer{};
  require(
      std::sscanf(job.word.data(), "%d %ld %15s", &victim, &timer.it_value.tv_usec, g_fate) == 3,
      "a fate");
  int32_t* all = job.zeros(job.pes * kBlockWords);
  int32_t* own = job.zeros(kBlockWords);
  gather_for_ever<<<1, nullptr, job.stream>>>(all, own);
  if (job.pe == victim) {
    std::signal(SIGALRM, meet_fate);
    ::setitimer(ITIMER_REAL, &timer, nullptr);
  }
}

// PE 1 fails first, but lingers until PE 0 has failed too and is gone.
void slow_failure(const Job& job) {
  std::signal(SIGUSR1, [](int) { std::exit(4); });
  static const pid_t first = process_of(job, 0);
  if (job.pe == 1) {
    // The stream is flushed after all handlers and destructors.
    const auto linger = [](void*, const char*, size_t bytes) -> ssize_t {
      ::kill(first, SIGUSR1);
      while (::kill(first, 0) == 0) {
        ::sched_yield();
      }
      return static_cast<ssize_t>(bytes);
    };
    std::fputc('x', ::fopencookie(nullptr, "w", {nullptr, linger, nullptr, nullptr}));
    std::exit(3);
  }
  while (true) {
    ::pause();
  }
}

void abrupt_success(const Job& job) {
  if (job.pe == 0) {
    ::_exit(0);
  }
}

void stall(const Job& job) {
  while (job.pe == 0) {
    ::pause();
  }
}

// ---- Threads ----

// The second worker is as unknown as the first was, though there are as many threads as before.
void worker_replaced(const Job& job) {
  int32_t* words = job.zeros(2 * kLineWords);
  const pid_t first_pe = process_of(job, 0);
  if (job.pe == 1) {
    wait_until_asleep(first_pe);
    return set_word<<<1, nullptr, job.stream>>>(words, 0);
  }
  const auto await = [&](int32_t* word) {
    await_word<<<1, nullptr, nullptr>>>(word);
    require(aclrtSynchronizeStream(nullptr) == 0, "synchronise");
  };
  std::thread first([&] {
    require(aclrtSetDevice(0) == 0, "a device");
    await(words);
  });
  await(words);
  first.join();
  std::thread second([&] {
    wait_until_asleep(::getpid());
    require(aclrtSetDevice(0) == 0, "a device");
    Job::write(words + kLineWords, 1);
  });
  await(words + kLineWords);
  second.join();
}

// ---- Keeping in step ----

VECTOR_KERNEL void idle() {}

// PE 1 is held back before it clears its word, as the system may do to it. The word says whether a
// kernel that sets things up comes first.
void late_fill(const Job& job) {
  auto* word = static_cast<int32_t*>(aclshmem_malloc(sizeof(int32_t)));
  if (job.word == "kernel") {
    idle<<<1, nullptr, job.stream>>>();
    job.wait();
  }
  if (job.pe == 1) {
    ::usleep(10'000);
  }
  Job::write(word, 0);
  job.pe == 0 ? set_word<<<1, nullptr, job.stream>>>(word, 1)
              : await_word<<<1, nullptr, job.stream>>>(word);
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"collective", collective},
                       {"slow_failure", slow_failure},
                       {"abrupt_success", abrupt_success},
                       {"stall", stall},
                       {"worker_replaced", worker_replaced},
                       {"late_fill", late_fill}});
}
