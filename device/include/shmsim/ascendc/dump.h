// Printing tensors and time stamps from a kernel.
#pragma once

#include "shmsim/ascendc/tensor.h"
#include "utils/debug/asc_dump.h"
#include "utils/debug/asc_time.h"

namespace AscendC {

template <template <typename> class Tensor, typename T>
__aicore__ inline void DumpTensor(const Tensor<T>& tensor, uint32_t tag, uint32_t count,
                                  const ShapeInfo& shape = {}) {
  const ShapeInfo copy = shape;
  shmsim::ascendc::dump<T>(shmsim::ascendc::operand(tensor), tag, count, copy.shape, copy.shapeDim);
}

template <template <typename> class Tensor, typename T>
__aicore__ inline void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t tag, uint32_t offset,
                                       uint32_t count) {
  DumpTensor(tensor[offset], tag, count);
}

__aicore__ inline void PrintTimeStamp(uint32_t tag) { asc_time_stamp(tag); }

// A card collects printed text in this buffer. Here it is written out at once.
__aicore__ inline void InitDump(bool, __gm__ uint8_t*, uint32_t) {}
__aicore__ inline void InitDump(bool, uint32_t) {}

}  // namespace AscendC
