// The compiler's own calls that fill the cube unit's buffers.
#pragma once

#include "shmsim/ascendc/cube/load.h"
#include "shmsim/ascendc/intrinsics/operands.h"

// Words of 16 bits: the repeats, the blocks of each, and the gap between them.
#define SHMSIM_FILL(name, qualifier)                                                              \
  template <typename T, typename Value>                                                           \
  __aicore__ inline void create_##name##_matrix(qualifier T* to, uint64_t words, Value value) {   \
    AscendC::Fill(shmsim::ascendc::tensor_at<T>(to),                                              \
                  AscendC::InitConstValueParams<T>(words & 0x7FFF, words >> 16 & 0x7FFF,          \
                                                   words >> 32 & 0x7FFF, static_cast<T>(value))); \
  }
SHMSIM_FILL(cbuf, __cbuf__)
SHMSIM_FILL(ca, __ca__)
SHMSIM_FILL(cb, __cb__)
#undef SHMSIM_FILL
