// Programs that print how long short loads and flags took in simulated time.
#include "tests/support/scenario.h"

using AscendC::HardEvent;

constexpr int kWords = 256;

VECTOR_KERNEL void load_short_rows(__gm__ int32_t* rows, __gm__ int32_t* results) {
  const AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECIN, 0, 8);
  AscendC::GlobalTensor<int32_t> source;
  source.SetGlobalBuffer(rows, kWords);
  const int64_t start = AscendC::GetSystemCycle();
  int32_t sum = 0;
  for (int row = 0; row < kWords; row += 4) {
    AscendC::DataCopyPad(tile, source[row], AscendC::DataCopyExtParams{1, 12, 0, 0, 0},
                         AscendC::DataCopyPadExtParams<int32_t>{});
    order<HardEvent::MTE2_S>();
    const auto* words = reinterpret_cast<__ubuf__ int32_t*>(uint64_t{0});
    sum += words[2] + words[7];  // The last word of the row, and its padding.
  }
  results[0] = sum;
  results[1] = static_cast<int32_t>(AscendC::GetSystemCycle() - start);
}

void short_loads(const Job& job) {
  void* memory = nullptr;
  require(aclrtMalloc(&memory, kWords * sizeof(int32_t), ACL_MEM_MALLOC_HUGE_FIRST) == 0, "malloc");
  auto* rows = static_cast<int32_t*>(memory);
  for (int i = 0; i < kWords; ++i) {
    Job::write(rows + i, i);
  }
  int32_t* results = job.zeros(kLineWords);
  load_short_rows<<<1, nullptr, job.stream>>>(rows, results);
  job.wait();
  std::printf("sum %d in %d ticks\n", Job::read(results), Job::read(results + 1));
}

template <HardEvent kEvent>
__aicore__ inline void set_or_wait(bool& is_set) {
  is_set ? AscendC::WaitFlag<kEvent>(EVENT_ID0) : AscendC::SetFlag<kEvent>(EVENT_ID0);
  is_set = !is_set;
}

// Work and flags in an order drawn from the seed. Now and then a wait comes before its set, which
// leaves work queued behind it.
VECTOR_KERNEL void shuffle_flags(__gm__ int32_t* words, __gm__ int32_t* ticks, uint32_t seed) {
  const AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECIN, 0, kWords);
  AscendC::GlobalTensor<int32_t> global;
  global.SetGlobalBuffer(words, kWords);
  const int64_t start = AscendC::GetSystemCycle();
  bool is_set[4] = {};
  const auto act = [&](uint32_t choice) {
    switch (choice) {
      case 0:
        return set_or_wait<HardEvent::MTE2_V>(is_set[0]);
      case 1:
        return set_or_wait<HardEvent::V_MTE3>(is_set[1]);
      case 2:
        return set_or_wait<HardEvent::MTE3_MTE2>(is_set[2]);
      case 3:
        return set_or_wait<HardEvent::MTE2_S>(is_set[3]);
      case 4:
        return AscendC::DataCopy(tile, global, kWords);
      case 5:
        return AscendC::Adds(tile, tile, 1, kWords);
      case 6:
        return AscendC::DataCopy(global, tile, kWords);
      default:
        AscendC::WaitFlag<HardEvent::S_MTE3>(EVENT_ID0);
        set_or_wait<HardEvent::MTE3_MTE2>(is_set[2]);
        AscendC::SetFlag<HardEvent::S_MTE3>(EVENT_ID0);
    }
  };
  for (int step = 0; step < 2000; ++step) {
    seed = seed * 1664525 + 1013904223;
    act(seed >> 29);
  }
  for (uint32_t flag = 0; flag < 4; ++flag) {
    is_set[flag] ? act(flag) : void();
  }
  AscendC::PipeBarrier<PIPE_ALL>();
  *ticks = static_cast<int32_t>(AscendC::GetSystemCycle() - start);
}

// Pairs of flags between work that keeps either side busy, and calls that only look like a pair.
VECTOR_KERNEL void shuffle_pairs(__gm__ int32_t* words, __gm__ int32_t* ticks, uint32_t seed) {
  const AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECIN, 0, kWords);
  AscendC::GlobalTensor<int32_t> global;
  global.SetGlobalBuffer(words, kWords);
  const int64_t start = AscendC::GetSystemCycle();
  for (int step = 0; step < 2000; ++step) {
    seed = seed * 1664525 + 1013904223;
    switch (seed >> 29) {
      case 0:
        order<HardEvent::MTE2_V>();
        break;
      case 1:
        order<HardEvent::V_S>();
        break;
      case 2:
        order<HardEvent::S_MTE2>();
        break;
      case 3:
        AscendC::DataCopy(tile, global, kWords);
        break;
      case 4:
        AscendC::Adds(tile, tile, 1, kWords);
        break;
      case 5:
        AscendC::SetFlag<HardEvent::MTE2_S>(EVENT_ID1);
        AscendC::DataCopy(tile, global, kWords);
        AscendC::SetFlag<HardEvent::MTE2_S>(EVENT_ID0);
        AscendC::WaitFlag<HardEvent::MTE2_S>(EVENT_ID1);
        AscendC::Adds(tile, tile, 1, kWords);
        AscendC::WaitFlag<HardEvent::MTE2_S>(EVENT_ID0);
        break;
      case 6:
        AscendC::WaitFlag<HardEvent::S_MTE2>(EVENT_ID1);
        order<HardEvent::MTE2_V>();
        AscendC::SetFlag<HardEvent::S_MTE2>(EVENT_ID1);
        break;
      default:
        order<HardEvent::MTE2_S>();
    }
  }
  AscendC::PipeBarrier<PIPE_ALL>();
  *ticks = static_cast<int32_t>(AscendC::GetSystemCycle() - start);
}

VECTOR_KERNEL void misuse_a_pair(bool sets_twice) {
  order<HardEvent::MTE2_V>();
  if (sets_twice) {
    AscendC::SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  } else {
    AscendC::WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  }
  AscendC::SetFlag<HardEvent::MTE2_V>(EVENT_ID0);   // the pair's set
  AscendC::WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);  // the pair's wait
}

template <bool kSetsTwice>
void misused_pair(const Job& job) {
  misuse_a_pair<<<1, nullptr, job.stream>>>(kSetsTwice);
  job.wait();
}

template <bool kPairs>
void shuffled(const Job& job) {
  int32_t* words = job.zeros(kWords);
  int32_t* ticks = job.zeros(kLineWords);
  for (uint32_t seed = 0; seed < 5; ++seed) {
    kPairs ? shuffle_pairs<<<1, nullptr, job.stream>>>(words, ticks, seed)
           : shuffle_flags<<<1, nullptr, job.stream>>>(words, ticks, seed);
    job.wait();
    std::printf("%d ticks\n", Job::read(ticks));
  }
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"short_loads", short_loads},
                       {"shuffled_flags", shuffled<false>},
                       {"shuffled_pairs", shuffled<true>},
                       {"set_twice", misused_pair<true>},
                       {"waited_twice", misused_pair<false>}});
}
