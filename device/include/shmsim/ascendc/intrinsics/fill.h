// The compiler's own calls that fill the cube unit's buffers.
#pragma once

#include "shmsim/ascendc/cube/load.h"
#include "shmsim/ascendc/intrinsics/operands.h"

// Words of 16 bits: the repeats, the blocks of each, and the gap between them. A uint32_t is a
// pattern of bits, whatever the pointer's type. Any other value becomes an element.
#define SHMSIM_FILL(name, qualifier)                                                               \
  template <typename T, typename Value>                                                            \
  __aicore__ void create_##name##_matrix(qualifier T* to, uint64_t words, Value value) {           \
    using Word = std::conditional_t<std::is_same_v<Value, uint32_t>, uint32_t, T>;                 \
    AscendC::Fill(                                                                                 \
        shmsim::ascendc::tensor_at<Word>(to),                                                      \
        AscendC::InitConstValueParams<Word>(words & 0x7FFF, words >> 16 & 0x7FFF,                  \
                                            words >> 32 & 0x7FFF, static_cast<Word>(value)));      \
  }                                                                                                \
  template <typename T>                                                                            \
  __aicore__ void create_##name##_matrix_bf16(qualifier T* to, uint64_t words, bfloat16_t value) { \
    create_##name##_matrix(to, words, value);                                                      \
  }
SHMSIM_FILL(cbuf, __cbuf__)
SHMSIM_FILL(ca, __ca__)
SHMSIM_FILL(cb, __cb__)
#undef SHMSIM_FILL
