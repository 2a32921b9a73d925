// The compiler's own calls that fill the cube unit's buffers.
#pragma once

#include "shmsim/ascendc/cube/load.h"
#include "shmsim/ascendc/intrinsics/operands.h"

// Words of 16 bits: the repeats, the blocks of each, and the gap between them. The buffer gets the
// value's 16 or 32 bits, whatever the pointer's type.
#define SHMSIM_FILL(name, qualifier)                                                               \
  template <typename Value>                                                                        \
  __aicore__ void create_##name##_matrix(qualifier void* to, uint64_t words, Value value) {        \
    using Word = std::conditional_t<sizeof value == 2, uint16_t, uint32_t>;                        \
    AscendC::Fill(shmsim::ascendc::tensor_at<Word>(to),                                            \
                  AscendC::InitConstValueParams<Word>(words & 0x7FFF, words >> 16 & 0x7FFF,        \
                                                      words >> 32 & 0x7FFF,                        \
                                                      shmsim::ascendc::to_bits(value)));           \
  }                                                                                                \
  template <typename T>                                                                            \
  __aicore__ void create_##name##_matrix_bf16(qualifier T* to, uint64_t words, bfloat16_t value) { \
    create_##name##_matrix(to, words, value);                                                      \
  }
SHMSIM_FILL(cbuf, __cbuf__)
SHMSIM_FILL(ca, __ca__)
SHMSIM_FILL(cb, __cb__)
#undef SHMSIM_FILL
