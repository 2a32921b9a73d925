// bfloat16_t and its pairs in threads.
#pragma once

#include "shmsim/simt/short_floats.h"

SHMSIM_SHORT_FLOAT(bfloat16, bfloat16_t, bfloat16x2_t)

SHMSIM_SIMT_CONVERSIONS(__half2bfloat16, bfloat16_t, half)

__aicore__ inline bool __hne(bfloat16_t x, bfloat16_t y) { return shmsim::simt::differ(x, y); }

#define ASCRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define ASCRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define ASCRT_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define ASCRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define ASCRT_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define ASCRT_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
#define ASCRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
