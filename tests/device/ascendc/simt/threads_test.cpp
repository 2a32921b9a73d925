// Threads that work together.
#include "kernel_operator_simt_float_intrinsics.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_simt.h"
#include "simt_api/cooperative_groups.h"
#include "tests/device/ascendc/device_array.h"
#include "utils/debug/asc_time.h"

namespace shmsim::test {
namespace {

constexpr int kThreads = 72;  // Two whole warps and a part of one.

using ThreadCode = int (*)(int thread, __ubuf__ int* shared);

template <ThreadCode kCode>
__simt_vf__ inline void record(__gm__ int* results, __ubuf__ int* shared) {
  const int thread = static_cast<int>(threadIdx.x + blockDim.x * threadIdx.y);
  results[thread] = kCode(thread, shared);
}

template <ThreadCode kCode>
__global__ __vector__ void on_threads(__gm__ int* results) {
  __ubuf__ int shared[kThreads];
  shared[0] = 0;
  asc_vf_call<record<kCode>>(dim3(kThreads / 3, 3), results, shared);
  AscendC::PipeBarrier<PIPE_ALL>();
}

void expect_results(void (*launch)(int*), int (*expected)(int thread)) {
  DeviceArray<int> results(kThreads);
  launch(results.data());
  const std::vector<int> found = results.read();
  for (int thread = 0; thread < kThreads; ++thread) {
    EXPECT_EQ(found[thread], expected(thread)) << "thread " << thread;
  }
}

int lanes_with(int thread) { return thread < 64 ? 32 : kThreads - 64; }

// A test's body is the code of thread `t`, and `expected` is what that must return.
#define THREAD_TEST(Name, expected)                                         \
  __simt_callee__ int Name(int t, __ubuf__ int* shared);                    \
  template __global__ __vector__ void on_threads<Name>(__gm__ int*);        \
  TEST(Simt, Name) {                                                        \
    expect_results([](int* results) { on_threads<Name><<<1>>>(results); },  \
                   []([[maybe_unused]] int t) -> int { return expected; }); \
  }                                                                         \
  __simt_callee__ int Name([[maybe_unused]] int t, [[maybe_unused]] __ubuf__ int* shared)

THREAD_TEST(BarrierKeepsEachThreadsVariables, 3 * (kThreads - 1 - t) + t) {
  volatile int own = t;
  shared[t] = 3 * t;
  asc_syncthreads();
  return shared[kThreads - 1 - t] + own;
}

THREAD_TEST(ShufflesStayInTheirGroups, (t / 8 * 8 + 5) + 100 * (t % 8 >= 2 ? t - 2 : t) +
                                           10'000 * (t % 4 < 3 ? t + 1 : t) + 1'000'000 * (t ^ 3)) {
  return asc_shfl(t, 13, 8) + 100 * asc_shfl_up(t, 2, 8) + 10'000 * asc_shfl_down(t, 1, 4) +
         1'000'000 * asc_shfl_xor(t, 3);
}

THREAD_TEST(ALaneThatTakesNoPartGivesNoZero, 1) { return t % 2 == 1 || asc_shfl(0, 1) != 0; }

THREAD_TEST(ReductionsCoverTheLanesThatTakePart,
            t % 2 == 0 ? -1 : lanes_with(t) / 2 + t / 32 * 32 + 1) {
  if (t % 2 == 0) {
    return -1;
  }
  return static_cast<int>(asc_reduce_add(1.0F)) + asc_reduce_min(t);
}

THREAD_TEST(DivergedLanesMeetAgainInEachTurnAndAfterTheLoop,
            (t % 2 == 0 ? 4 : 3) * lanes_with(t) + lanes_with(t) / 2 * (t % 2)) {
  int seen = 0;
  for (int turn = 0; turn < 2 + t % 2; ++turn) {
    seen += __popc(asc_activemask());
    if (t % 2 == 0) {
      seen += __popc(asc_activemask());
    }
  }
  return seen + __popc(asc_activemask());
}

THREAD_TEST(AThreadCanPollForALaterOne, 7) {
  if (t == kThreads - 1) {
    asc_atomic_exch(shared, 7);
  }
  while (asc_atomic_add(shared, 0) == 0) {
  }
  return shared[0];
}

// Each thread notes its progress as it goes. None is far into the loop before all have begun it.
THREAD_TEST(LongLoopsTakeTurns, 1) {
  constexpr int kTurns = 20'000;
  volatile __ubuf__ int* progress = shared;
  progress[t] = 0;
  asc_syncthreads();
  for (int turn = 1; turn <= kTurns; ++turn) {
    progress[t] = turn;
  }
  return progress[kThreads - 1] > kTurns / 2;
}

THREAD_TEST(VotesCoverOneWarp, 0b1'0'1 + 8 * (lanes_with(t) / 2)) {
  return asc_any(t % 32 == 5) + 2 * asc_all(t % 32 != 5) + 4 * asc_all(1) +
         8 * __popc(asc_ballot(t % 2));
}

THREAD_TEST(AtomicIncrementWraps, kThreads % 10) {
  asc_atomic_inc(reinterpret_cast<__ubuf__ uint32_t*>(shared), 9);
  asc_syncthreads();
  return shared[0];
}

THREAD_TEST(TilesHaveTheirOwnRanksAndVotes, (t / 4 * 4 + 3) * 100 + 0b0101) {
  const auto tile = cooperative_groups::tiled_partition<4>(cooperative_groups::this_thread_block());
  return tile.shfl(t, 3) * 100 + static_cast<int>(tile.ballot(tile.thread_rank() % 2 == 0));
}

THREAD_TEST(ShortVectorsLiveInUb, 2 * t + 1) {
  auto* pairs = reinterpret_cast<__ubuf__ half2*>(shared);
  pairs[t] = __haddx2(make_half2(t, t), make_half2(0, 1));
  return __half2int_rn(pairs[t].x) + __half2int_rn(pairs[t].y);
}

__global__ __vector__ void older_spelling(__gm__ int* results) {
  AscendC::ParallelEXE({kThreads}, [=] {
    const int thread = static_cast<int>(AscendC::GetThreadIdx<0>());
    results[thread] = AscendC::Add(thread, 5);
  });
}

// One store of one thread takes less than a cycle.
__simt_vf__ inline void time_stores(__gm__ int* results) {
  const uint64_t before = clock();
  for (int store = 0; store < 1000; ++store) {
    *static_cast<volatile __gm__ int*>(results + threadIdx.x) = store;
  }
  results[threadIdx.x] = clock() > before ? 1 : 0;
}

__global__ __vector__ void timed_threads(__gm__ int* results) {
  asc_vf_call<time_stores>(dim3(kThreads), results);
}

TEST(Simt, AThreadsClockMovesWithItsWork) {
  expect_results([](int* results) { timed_threads<<<1>>>(results); }, [](int) { return 1; });
}

__simt_vf__ inline void divide_in_threads(__gm__ int* results) {
  auto value = static_cast<float>(threadIdx.x);
  for (int turn = 1; turn < 300; ++turn) {
    value /= value + static_cast<float>(turn);
  }
  results[threadIdx.x] = static_cast<int>(value);
}

__global__ __vector__ void time_both_spellings(__gm__ int* results) {
  const int64_t start = AscendC::GetSystemCycle();
  AscendC::ParallelEXE({kThreads}, [=] {
    auto value = static_cast<float>(threadIdx.x);
    for (int turn = 1; turn < 300; ++turn) {
      value /= value + static_cast<float>(turn);
    }
    results[threadIdx.x] = static_cast<int>(value);
  });
  AscendC::PipeBarrier<PIPE_ALL>();
  const int64_t middle = AscendC::GetSystemCycle();
  asc_vf_call<divide_in_threads>(dim3(kThreads), results);
  AscendC::PipeBarrier<PIPE_ALL>();
  results[0] = static_cast<int>(middle - start);
  results[1] = static_cast<int>(AscendC::GetSystemCycle() - middle);
}

TEST(Simt, BothSpellingsTakeTheSameTime) {
  DeviceArray<int> results(kThreads);
  time_both_spellings<<<1>>>(results.data());
  const std::vector<int> ticks = results.read();
  EXPECT_NEAR(ticks[0], ticks[1], 0.05 * ticks[1]);
}

TEST(Simt, RunsTheOlderSpelling) {
  expect_results([](int* results) { older_spelling<<<1>>>(results); }, [](int t) { return t + 5; });
}

}  // namespace
}  // namespace shmsim::test
