// The compiler's own copies before dav-3510. Their third argument, a stream's number, is reserved.
#pragma once

#include "shmsim/ascendc/cube/enhanced_copy.h"
#include "shmsim/ascendc/intrinsics/operands.h"
#include "shmsim/ascendc/layout_copy.h"

// Lengths and gaps are in blocks.
#define SHMSIM_COPY(name, To, From, ...)                                                         \
  __aicore__ inline void name(To void* to, const From void* from, uint8_t, uint16_t count,       \
                              uint16_t length, uint16_t from_gap, uint16_t to_gap __VA_ARGS__) { \
    using namespace shmsim::ascendc;                                                             \
    copy_blocks(operand_at(to), operand_at(from), {count, length, from_gap, to_gap});            \
  }
SHMSIM_COPY(copy_gm_to_ubuf, __ubuf__, __gm__, )
SHMSIM_COPY(copy_ubuf_to_gm, __gm__, __ubuf__, )
SHMSIM_COPY(copy_ubuf_to_ubuf, __ubuf__, __ubuf__, )
SHMSIM_COPY(copy_gm_to_cbuf, __cbuf__, __gm__, , pad_t)
SHMSIM_COPY(copy_cbuf_to_gm, __gm__, __cbuf__, )
#undef SHMSIM_COPY

// These two have no reserved argument, and count as DataCopy does.
__aicore__ inline void copy_cbuf_to_fbuf(__fbuf__ void* to, const __cbuf__ void* from,
                                         uint16_t count, uint16_t length, uint16_t from_gap,
                                         uint16_t to_gap) {
  using namespace shmsim::ascendc;
  copy_blocks(operand_at(to), operand_at(from), {count, length, from_gap, to_gap});
}
// The target is a pointer into the bias table, or an address there.
template <typename Target, typename T>
__aicore__ void copy_cbuf_to_bt(Target to, __cbuf__ T* from, uint16_t widens, uint16_t count,
                                uint16_t length, uint16_t from_gap, uint16_t to_gap) {
  using namespace shmsim::ascendc;
  const Operand table = operand_at((__biasbuf__ void*)(uint64_t)to);
  if (widens != 0) {
    load_bias(table, operand_at(from), shmsim::ElementType::float16,
              {count, length, from_gap, to_gap});
  } else {
    copy_blocks(table, operand_at(from), {count, length, from_gap, to_gap});
  }
}

// Lengths are in bytes, and so are the gaps in GM. Padding takes the value that was set last.
#define SHMSIM_PADDED_COPIES(suffix, Word)                                                 \
  template <typename T = Word>                                                             \
  __aicore__ inline void copy_gm_to_ubuf_align_##suffix(                                   \
      __ubuf__ void* to, const __gm__ void* from, uint8_t, uint16_t count, uint32_t bytes, \
      uint8_t left, uint8_t right, uint32_t from_gap, uint32_t to_gap) {                   \
    using shmsim::ascendc::tensor_at;                                                      \
    AscendC::DataCopyPad(tensor_at<T>(to), tensor_at<T>(from),                             \
                         AscendC::DataCopyExtParams(count, bytes, from_gap, to_gap, 0),    \
                         AscendC::DataCopyPadExtParams<T>(false, left, right, 0));         \
  }                                                                                        \
  template <typename T = Word>                                                             \
  __aicore__ inline void copy_ubuf_to_gm_align_##suffix(                                   \
      __gm__ void* to, const __ubuf__ void* from, uint8_t, uint16_t count, uint32_t bytes, \
      uint8_t /*left*/, uint8_t /*right*/, uint32_t from_gap, uint32_t to_gap) {           \
    using shmsim::ascendc::tensor_at;                                                      \
    AscendC::DataCopyPad(tensor_at<T>(to), tensor_at<T>(from),                             \
                         AscendC::DataCopyExtParams(count, bytes, from_gap, to_gap, 0));   \
  }
SHMSIM_PADDED_COPIES(b8, uint8_t)
SHMSIM_PADDED_COPIES(b16, uint16_t)
SHMSIM_PADDED_COPIES(b32, uint32_t)
#undef SHMSIM_PADDED_COPIES

__aicore__ inline void set_mov_pad_val(uint64_t bits) { shmsim::ascendc::set_pad_value(bits); }

// The fields of Nd2NzParams follow the reserved argument.
#define SHMSIM_TO_NZ(suffix, Word)                                                                 \
  template <typename... Shape>                                                                     \
  __aicore__ inline void copy_gm_to_cbuf_multi_nd2nz_##suffix(                                     \
      __cbuf__ void* to, const __gm__ void* from, uint8_t, Shape... shape) {                       \
    using shmsim::ascendc::tensor_at;                                                              \
    AscendC::DataCopy(tensor_at<Word>(to), tensor_at<Word>(from), AscendC::Nd2NzParams(shape...)); \
  }
SHMSIM_TO_NZ(b8, int8_t)
SHMSIM_TO_NZ(b16, half)
SHMSIM_TO_NZ(b32s, float)
#undef SHMSIM_TO_NZ
