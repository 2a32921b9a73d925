// The kernels' side of an image.
#pragma once

#include "kernel_operator.h"
#include "tests/device/ascendc/vector/image.h"

namespace shmsim::test {

template <typename T>
__aicore__ AscendC::LocalTensor<T> ub(uint32_t slot, uint32_t slots = 1) {
  return {AscendC::TPosition::VECCALC, slot * kSlotBytes,
          static_cast<uint32_t>(slots * kSlotBytes / sizeof(T))};
}

template <typename Body>
__global__ __vector__ void on_image(GM_ADDR image) {
  AscendC::InitSocState();
  AscendC::GlobalTensor<uint8_t> global;
  global.SetGlobalBuffer(image);
  AscendC::DataCopy(ub<uint8_t>(0), global, kImageBytes);
  AscendC::PipeBarrier<PIPE_ALL>();
  Body::run();
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(global, ub<uint8_t>(0), kImageBytes);
  AscendC::PipeBarrier<PIPE_ALL>();
}

template <typename Body>
void launch_on_image(uint8_t* image, void* stream) {
  on_image<Body><<<1, nullptr, stream>>>(image);
}

}  // namespace shmsim::test

#define IMAGE_KERNEL(name)                                            \
  struct name {                                                       \
    __aicore__ static void run();                                     \
  };                                                                  \
  const bool name##_added = add_kernel(#name, launch_on_image<name>); \
  __aicore__ void name::run()
