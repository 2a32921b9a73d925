#include "kernel_operator.h"
#include "step.h"

// Neither has a type or a vector call. As mixed kernels, each block would run three times.
#if __CCE_AICORE__ >= 220
extern "C" __global__ __aicore__ void advance(GM_ADDR number, uint8_t times, Step step) {
  auto* value = reinterpret_cast<__gm__ int64_t*>(number);
  for (uint8_t turn = 0; turn < times; ++turn) {
    *value = *value * step.factor + step.term;
  }
}
#endif

extern "C" __global__ __aicore__ void count_up(GM_ADDR number) {
  ++*reinterpret_cast<__gm__ int64_t*>(number);
}

void launch_count_up(void* stream, void* number) { count_up<<<1, nullptr, stream>>>(number); }
