// Polling loops as users write them. Each waits for eight flags, which PE 0 raises only once every
// other PE is asleep, or never if the word is "never".
#include "tests/support/scenario.h"

using AscendC::HardEvent;

constexpr int kFlags = 8;
constexpr int kRaised = 7;
constexpr int kGaveUp = -1;

__aicore__ inline int32_t fresh(__gm__ int32_t* word) {
  dcci_cacheline(reinterpret_cast<__gm__ uint8_t*>(word));
  return *word;
}

__aicore__ inline __gm__ int32_t* last_of(__gm__ int32_t* flags) {
  return flags + (kFlags - 1) * kLineWords;
}

struct OneWord {
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    while (fresh(last_of(flags)) != kRaised) {  // one_word
    }
    return kRaised;
  }
};

struct CountsItsTurns {
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    int64_t turns = 0;
    while (fresh(last_of(flags)) != kRaised) {  // counts_its_turns
      ++turns;
    }
    return turns >= 0 ? kRaised : 0;
  }
};

struct ScansWithBookkeeping {
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    bool seen[kFlags] = {};
    int missing = kFlags;
    while (missing > 0) {  // scans_with_bookkeeping
      for (int i = 0; i < kFlags; ++i) {
        if (!seen[i] && fresh(flags + i * kLineWords) == kRaised) {
          seen[i] = true;
          --missing;
        }
      }
    }
    return kRaised;
  }
};

struct GoesRoundRobin {
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    uint32_t seen = 0;
    for (int i = 0; seen != (1U << kFlags) - 1; i = (i + 1) % kFlags) {  // goes_round_robin
      seen |= fresh(flags + i * kLineWords) == kRaised ? 1U << i : 0;
    }
    return kRaised;
  }
};

struct CopiesAndSums {
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    constexpr int kWords = kFlags * kLineWords;
    AscendC::GlobalTensor<int32_t> source;
    source.SetGlobalBuffer(flags, kWords);
    const AscendC::LocalTensor<int32_t> copy(AscendC::TPosition::VECCALC, 0, kWords);
    const AscendC::LocalTensor<float> values(AscendC::TPosition::VECCALC, 1024, kWords);
    const AscendC::LocalTensor<float> sum(AscendC::TPosition::VECCALC, 2048, 8);
    const AscendC::LocalTensor<float> work(AscendC::TPosition::VECCALC, 3072, kWords);
    do {  // copies_and_sums
      AscendC::DataCopy(copy, source, kWords);
      order<HardEvent::MTE2_V>();
      AscendC::Cast(values, copy, AscendC::RoundMode::CAST_NONE, kWords);
      AscendC::ReduceSum(sum, values, work, kWords);
      order<HardEvent::V_S>();
    } while (sum.GetValue(0) < kFlags * kRaised);
    return kRaised;
  }
};

struct ReadsTheClock {
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    int64_t waited = 0;
    int32_t value = 0;
    while (value != kRaised) {  // reads_the_clock
      const int64_t before = AscendC::GetSystemCycle();
      value = fresh(last_of(flags));
      waited += AscendC::GetSystemCycle() - before;
    }
    return waited >= 0 ? kRaised : 0;
  }
};

struct KeepsItsStateInAnObject {
  __gm__ int32_t* flags;
  int next = 0;

  __aicore__ __attribute__((noinline)) bool step() {
    next += fresh(flags + next * kLineWords) == kRaised ? 1 : 0;
    return next == kFlags;
  }
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    KeepsItsStateInAnObject waiter{flags};
    while (!waiter.step()) {  // keeps_its_state_in_an_object
    }
    return kRaised;
  }
};

struct CallsTheLibrary {
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    __gm__ int32_t* flag = last_of(flags);
    return aclshmem_signal_wait_until(flag, ACLSHMEM_CMP_EQ, kRaised);  // calls_the_library
  }
};

struct GivesUpAfterACount {
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    for (int tries = 0; tries < 20'000; ++tries) {
      if (fresh(last_of(flags)) == kRaised) {
        return kRaised;
      }
    }
    return kGaveUp;
  }
};

struct GivesUpAtADeadline {
  __aicore__ static int32_t wait(__gm__ int32_t* flags) {
    constexpr int64_t kTenSeconds = 500'000'000;
    const int64_t deadline = AscendC::GetSystemCycle() + kTenSeconds;
    while (fresh(last_of(flags)) != kRaised) {
      if (AscendC::GetSystemCycle() > deadline) {
        return kGaveUp;
      }
    }
    return kRaised;
  }
};

template <typename Loop>
VECTOR_KERNEL void await_flags(__gm__ int32_t* flags, __gm__ int32_t* results) {
  results[AscendC::GetBlockIdx() * kLineWords] = Loop::wait(flags);
}

VECTOR_KERNEL void raise_flags(__gm__ int32_t* flags) {
  for (int pe = 1; pe < aclshmem_n_pes(); ++pe) {
    for (int i = 0; i < kFlags; ++i) {
      aclshmem_int32_p(flags + i * kLineWords, kRaised, pe);
    }
  }
}

template <typename Loop>
void poll(const Job& job) {
  const int cores = job.word == "never" ? 2 : 48;
  int32_t* flags = job.zeros(kFlags * kLineWords);
  int32_t* results = job.zeros(cores * kLineWords);
  int32_t* process = job.zeros(kLineWords);
  Job::write(process, ::getpid());
  aclshmem_barrier_all();
  if (job.pe != 0) {
    await_flags<Loop><<<cores, nullptr, job.stream>>>(flags, results);
    job.wait();
    for (int core = 1; core < cores; ++core) {
      require(Job::read(results + core * kLineWords) == Job::read(results), "all cores agree");
    }
    std::puts(Job::read(results) == kRaised ? "saw the flags" : "gave up");
  } else if (job.word != "never") {
    for (int pe = 1; pe < job.pes; ++pe) {
      wait_until_asleep(aclshmem_int32_g(process, pe));
    }
    raise_flags<<<1, nullptr, job.stream>>>(flags);
  }
}

// It looks like a poll, but every turn brings it nearer to its end.
VECTOR_KERNEL void add_up(__gm__ int32_t* addend, __gm__ int32_t* total) {
  int32_t sum = 0;
  while (sum < 300'000) {
    sum += fresh(addend);
  }
  *total = sum;
}

void makes_progress(const Job& job) {
  int32_t* addend = job.zeros(kLineWords);
  int32_t* total = job.zeros(kLineWords);
  Job::write(addend, 7);
  add_up<<<1, nullptr, job.stream>>>(addend, total);
  job.wait();
  std::printf("sum %d\n", Job::read(total));
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"one_word", poll<OneWord>},
                       {"counts_its_turns", poll<CountsItsTurns>},
                       {"scans_with_bookkeeping", poll<ScansWithBookkeeping>},
                       {"goes_round_robin", poll<GoesRoundRobin>},
                       {"copies_and_sums", poll<CopiesAndSums>},
                       {"reads_the_clock", poll<ReadsTheClock>},
                       {"keeps_its_state_in_an_object", poll<KeepsItsStateInAnObject>},
                       {"calls_the_library", poll<CallsTheLibrary>},
                       {"gives_up_after_a_count", poll<GivesUpAfterACount>},
                       {"gives_up_at_a_deadline", poll<GivesUpAtADeadline>},
                       {"makes_progress", makes_progress}});
}
