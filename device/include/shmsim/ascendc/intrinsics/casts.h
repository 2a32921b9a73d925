// The compiler's own conversions in UB before dav-3510.
#pragma once

#include "shmsim/ascendc/intrinsics/operands.h"
#include "shmsim/ascendc/vector/cast.h"

#define SHMSIM_CONVERSION(name, From, To, ...)                                             \
  template <typename Source = From, typename Result = To>                                  \
  __aicore__ void vconv_##name(__ubuf__ void* to, __ubuf__ void* from, uint8_t repeats,    \
                               uint16_t to_block, uint16_t from_block, uint16_t to_repeat, \
                               uint16_t from_repeat) {                                     \
    using namespace shmsim::ascendc;                                                       \
    compute({"vconv_" #name, __VA_ARGS__}, c_api::repeated(repeats),                       \
            lanes_at<Result>(to, to_block, to_repeat),                                     \
            lanes_at<Source>(from, from_block, from_repeat));                              \
  }
#define SHMSIM_CAST(name, From, To, mode) \
  SHMSIM_CONVERSION(name, From, To, ElementOp::cast, 0, AscendC::RoundMode::CAST_##mode)
#define SHMSIM_PLAIN(name, From, To) SHMSIM_CAST(name, From, To, NONE)
// A name's last letter is its rounding.
#define SHMSIM_ROUNDED(name, From, To)  \
  SHMSIM_CAST(name##r, From, To, RINT)  \
  SHMSIM_CAST(name##a, From, To, ROUND) \
  SHMSIM_CAST(name##f, From, To, FLOOR) \
  SHMSIM_CAST(name##c, From, To, CEIL)  \
  SHMSIM_CAST(name##z, From, To, TRUNC)
#define SHMSIM_EITHER(name, From, To) SHMSIM_PLAIN(name, From, To) SHMSIM_ROUNDED(name, From, To)

SHMSIM_PLAIN(bf162f32, bfloat16_t, float)
SHMSIM_PLAIN(f162f32, half, float)
SHMSIM_PLAIN(s162f32, int16_t, float)
SHMSIM_PLAIN(s322s16, int32_t, int16_t)
SHMSIM_PLAIN(s322s64, int32_t, int64_t)
SHMSIM_PLAIN(s42f16, int4b_t, half)
SHMSIM_PLAIN(s642s32, int64_t, int32_t)
SHMSIM_PLAIN(s82f16, int8_t, half)
SHMSIM_PLAIN(u82f16, uint8_t, half)
SHMSIM_ROUNDED(bf162s32, bfloat16_t, int32_t)
SHMSIM_ROUNDED(f162s16, half, int16_t)
SHMSIM_ROUNDED(f162s32, half, int32_t)
SHMSIM_ROUNDED(f322bf16, float, bfloat16_t)
SHMSIM_ROUNDED(f322f32, float, float)
SHMSIM_ROUNDED(f322s16, float, int16_t)
SHMSIM_ROUNDED(f322s32, float, int32_t)
SHMSIM_ROUNDED(f322s64, float, int64_t)
SHMSIM_ROUNDED(s642f32, int64_t, float)
SHMSIM_EITHER(f162s4, half, int4b_t)
SHMSIM_EITHER(f162s8, half, int8_t)
SHMSIM_EITHER(f162u8, half, uint8_t)
SHMSIM_EITHER(f322f16, float, half)
SHMSIM_EITHER(s162f16, int16_t, half)
SHMSIM_EITHER(s322f32, int32_t, float)
SHMSIM_CAST(f322f16o, float, half, ODD)
SHMSIM_CONVERSION(deq, int32_t, half, ElementOp::copy, kDequantizes)
#undef SHMSIM_EITHER
#undef SHMSIM_ROUNDED
#undef SHMSIM_PLAIN
#undef SHMSIM_CAST
#undef SHMSIM_CONVERSION

__aicore__ inline void set_deqscale(half scale) { AscendC::SetDeqScale(scale); }
