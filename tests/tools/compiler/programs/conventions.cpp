// Passes classes that the calling conventions of x86-64 and aarch64 treat differently: to a kernel,
// between device functions, and to a function of the host. tools/aarch64/compare wants the same
// output from both CPUs, with its ticks and its casts.
#include <math.h>
#include <stdio.h>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"

constexpr int kTurns = 200;

template <typename First, typename Rest, int kRest>
struct Shape {
  First first;
  Rest rest[kRest];

  static constexpr Shape from(int number) {
    Shape shape{static_cast<First>(number), {}};
    for (int index = 0; index < kRest; ++index) {
      shape.rest[index] = static_cast<Rest>(++number);
    }
    return shape;
  }
  constexpr int sum() const {
    int total = static_cast<int>(first);
    for (int index = 0; index < kRest; ++index) {
      total += (index + 2) * static_cast<int>(rest[index]);
    }
    return total;
  }
};

struct Empty {};

// It knows if its bytes have been moved.
struct Rooted {
  constexpr explicit Rooted(int number) : number(number) {}
  constexpr Rooted(const Rooted& other) : number(other.self == &other ? other.number : -1) {}

  int number;
  const Rooted* self = this;
};

// The last class finds the registers of x86-64 used up.
template <typename T>
constexpr T mix(Empty /*none*/, T one, int8_t small, Rooted rooted, int64_t wide, T other, T last) {
  const int number = Rooted(rooted).number + small + static_cast<int>(wide);
  return T::from((one.sum() + 2 * other.sum() + 3 * last.sum() + number) & 31);
}

// Only the host's pass sees its body.
template <typename T>
__host_aicore__ T mix_on_host(Empty none, T one, int8_t small, Rooted rooted, int64_t wide, T other,
                              T last);

template <typename T, bool kOnHost>
constexpr int chain(T start) {
  T value = start;
  for (int turn = 0; turn < kTurns; ++turn) {
    if constexpr (kOnHost) {
      value = mix_on_host(Empty(), value, -3, Rooted(turn), 7, start, T::from(turn & 15));
    } else {
      value = mix(Empty(), value, -3, Rooted(turn), 7, start, T::from(turn & 15));
    }
  }
  return value.sum();
}

struct Outcome {
  int sums[3];
  int64_t ticks[3];
};

template <typename T>
__simt_vf__ inline void chain_in_thread(__ubuf__ int* sum, T start) {
  *sum = chain<T, false>(start);
}

// The class comes last, where a register that is wider than it reaches past all arguments.
template <typename T>
__global__ __vector__ void chains(__gm__ Outcome* outcome, T start) {
  const int64_t before = AscendC::GetSystemCycle();
  outcome->sums[0] = chain<T, false>(start);
  outcome->ticks[0] = AscendC::GetSystemCycle() - before;
  outcome->sums[1] = chain<T, true>(start);
  outcome->ticks[1] = AscendC::GetSystemCycle() - before;
  __ubuf__ int sum[8];
  asc_vf_call<chain_in_thread<T>>(dim3(1), sum, start);
  AscendC::PipeBarrier<PIPE_ALL>();
  outcome->sums[2] = sum[0];
  outcome->ticks[2] = AscendC::GetSystemCycle() - before;
}

__global__ __vector__ void casts(__gm__ int64_t* results, float number) {
  results[0] = static_cast<int8_t>(number);
  results[1] = static_cast<uint16_t>(number);
  results[2] = static_cast<int32_t>(number);
  results[3] = static_cast<uint32_t>(number);
  results[4] = static_cast<int64_t>(number);
  results[5] = static_cast<int64_t>(static_cast<uint64_t>(number));
}

#ifndef __NPU_ARCH__
template <typename T>
__attribute__((used)) __host_aicore__ T mix_on_host(Empty none, T one, int8_t small, Rooted rooted,
                                                    int64_t wide, T other, T last) {
  return mix(none, one, small, rooted, wide, other, last);
}
#endif

template <typename T>
void show_chains(const char* name, void* gm) {
  chains<<<1>>>(static_cast<Outcome*>(gm), T::from(5));
  Outcome outcome{};
  aclrtSynchronizeDevice();
  aclrtMemcpy(&outcome, sizeof outcome, gm, sizeof outcome, ACL_MEMCPY_DEVICE_TO_HOST);
  const int expected = chain<T, true>(T::from(5));
  const bool is_whole =
      outcome.sums[0] == expected && outcome.sums[1] == expected && outcome.sums[2] == expected;
  printf("%s: %s, after %ld, %ld and %ld ticks\n", name, is_whole ? "whole" : "damaged",
         outcome.ticks[0], outcome.ticks[1], outcome.ticks[2]);
}

int main() {
  void* gm = nullptr;
  aclrtSetDevice(0);
  aclrtMalloc(&gm, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
  show_chains<Shape<int8_t, int8_t, 2>>("3 bytes", gm);
  show_chains<Shape<int16_t, int16_t, 1>>("2 shorts", gm);
  show_chains<Shape<int, int, 2>>("3 ints", gm);
  show_chains<Shape<int64_t, uint8_t, 1>>("a long and a byte", gm);
  show_chains<Shape<int64_t, int64_t, 4>>("5 longs", gm);
  show_chains<Shape<half, half, 3>>("4 halves", gm);
  show_chains<Shape<float, float, 1>>("2 floats", gm);
  show_chains<Shape<float, float, 2>>("3 floats", gm);
  show_chains<Shape<float, float, 4>>("5 floats", gm);
  show_chains<Shape<float, int, 2>>("a float and 2 ints", gm);
  show_chains<Shape<int64_t, float, 2>>("a long and 2 floats", gm);
  show_chains<Shape<double, double, 3>>("4 doubles", gm);

  for (const float number : {-2.5F, 300.0F, 3e9F, -3e9F, 1e19F, -1e19F, INFINITY, NAN}) {
    int64_t results[6] = {};
    casts<<<1>>>(static_cast<int64_t*>(gm), number);
    aclrtSynchronizeDevice();
    aclrtMemcpy(results, sizeof results, gm, sizeof results, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%g as integers:", number);
    for (const int64_t result : results) {
      printf(" %ld", result);
    }
    printf("\n");
  }
}
