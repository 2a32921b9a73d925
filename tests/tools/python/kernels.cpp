// Kernels that the Python tests launch through ctypes.
#include "kernel_operator.h"

__global__ __vector__ void fill(__gm__ int* to, int count, int value) {
  for (int at = 0; at < count; ++at) {
    to[at] = value;  // The store.
  }
}

__global__ __vector__ void await_flag(__gm__ int* flag) {
  AscendC::GlobalTensor<int> word;
  word.SetGlobalBuffer(flag);
  do {  // The wait.
    AscendC::DataCacheCleanAndInvalid<int, AscendC::CacheLine::SINGLE_CACHE_LINE>(word);
  } while (word.GetValue(0) == 0);
}

extern "C" void launch_fill(void* stream, int* to, int count, int value) {
  fill<<<1, nullptr, stream>>>(to, count, value);
}

extern "C" void launch_await_flag(void* stream, int* flag) {
  await_flag<<<1, nullptr, stream>>>(flag);
}
