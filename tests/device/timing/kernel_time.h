// Times a piece of a kernel by the core's own clock.
#pragma once

#include "tests/device/ascendc/device_array.h"

namespace shmsim::test {

using namespace AscendC;

inline constexpr uint32_t kFloats = 4096;

// Three tensors whose banks do not meet.
__aicore__ inline LocalTensor<float> floats(uint32_t index) {
  return LocalTensor<float>(TPosition::VECCALC, index * 0x10100, kFloats);
}

template <auto kWork, typename... Arguments>
__global__ __vector__ void timed(__gm__ int64_t* ticks, Arguments... arguments) {
  const int64_t start = GetSystemCycle();
  kWork(arguments...);
  PipeBarrier<PIPE_ALL>();
  *ticks = GetSystemCycle() - start;
}

template <auto kWork, typename... Arguments>
double ticks_of(Arguments... arguments) {
  DeviceArray<int64_t> ticks(1);
  timed<kWork, Arguments...><<<1>>>(ticks.data(), arguments...);
  return static_cast<double>(ticks.read()[0]);
}

template <auto kCall>
__aicore__ void often(uint32_t count) {
  for (int call = 0; call < 1000; ++call) {
    kCall(count);
    PipeBarrier<PIPE_V>();
  }
}

__aicore__ inline void sigmoid_of_library(uint32_t count) {
  Sigmoid(floats(0), floats(1), floats(2).ReinterpretCast<uint8_t>(), count);
}

__aicore__ inline void sigmoid_of_tensors(uint32_t count) {
  Muls(floats(0), floats(1), -1.0F, count);
  PipeBarrier<PIPE_V>();
  Exp(floats(0), floats(0), count);
  PipeBarrier<PIPE_V>();
  Adds(floats(0), floats(0), 1.0F, count);
  PipeBarrier<PIPE_V>();
  Duplicate(floats(2), 1.0F, count);
  PipeBarrier<PIPE_V>();
  Div(floats(0), floats(2), floats(0), count);
}

}  // namespace shmsim::test
