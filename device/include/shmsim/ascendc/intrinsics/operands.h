// The compiler's own calls take pointers, whose qualifiers say which memory they lead to.
#pragma once

#include "shmsim/ascendc/tensor.h"
#include "shmsim/ascendc/vector/operands.h"
#include "shmsim/c_api/engine.h"

namespace shmsim::ascendc {

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> tensor_at(const __gm__ void* pointer) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(static_cast<__gm__ T*>(const_cast<__gm__ void*>(pointer)));
  return tensor;
}

// Such a tensor has no known end.
#define SHMSIM_POINTER(qualifier, position)                                            \
  template <typename T>                                                                \
  __aicore__ inline AscendC::LocalTensor<T> tensor_at(const qualifier void* pointer) { \
    return {AscendC::TPosition::position,                                              \
            static_cast<uint32_t>(reinterpret_cast<uint64_t>(pointer)), 0};            \
  }
SHMSIM_POINTER(__ubuf__, VECCALC)
SHMSIM_POINTER(__cbuf__, A1)
SHMSIM_POINTER(__ca__, A2)
SHMSIM_POINTER(__cb__, B2)
SHMSIM_POINTER(__cc__, CO1)
SHMSIM_POINTER(__biasbuf__, C2)
SHMSIM_POINTER(__fbuf__, C2PIPE2GM)
#undef SHMSIM_POINTER

template <typename Pointer>
__aicore__ inline Operand operand_at(Pointer pointer) {
  return operand(tensor_at<uint8_t>(pointer));
}

template <typename T>
__aicore__ inline Vector lanes_at(const __ubuf__ void* pointer, uint32_t block_stride = 1,
                                  uint32_t repeat_stride = 8) {
  return lanes_of(tensor_at<T>(pointer), block_stride, repeat_stride);
}

}  // namespace shmsim::ascendc
