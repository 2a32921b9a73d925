// half and half2 in threads.
#pragma once

#include "shmsim/simt/short_floats.h"

SHMSIM_SHORT_FLOAT(half, half, half2)

SHMSIM_SIMT_CONVERSIONS(__bfloat162half, half, bfloat16_t)
SHMSIM_SATURATING_CONVERSIONS(__bfloat162half, half, bfloat16_t)
SHMSIM_SATURATING_CONVERSIONS(__int2half, half, int)
SHMSIM_SATURATING_CONVERSIONS(__uint2half, half, unsigned)
SHMSIM_SIMT_CONVERSION(__float2half_ro, half, float, ro, false)
SHMSIM_SIMT_CONVERSION(__float2half_ro_sat, half, float, ro, true)
SHMSIM_PAIR_CONVERSION(__float22half2_ro, half2, float2, ro, false)
SHMSIM_PAIR_CONVERSION(__float22half2_ro_sat, half2, float2, ro, true)

// The vendor documents this one alone as true for NaN.
__aicore__ inline bool __hne(half x, half y) { return x != y; }

#define ASCRT_ZERO_FP16 __ushort_as_half(0x0000)
#define ASCRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define ASCRT_ONE_FP16 __ushort_as_half(0x3C00)
#define ASCRT_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define ASCRT_INF_FP16 __ushort_as_half(0x7C00)
#define ASCRT_NAN_FP16 __ushort_as_half(0x7FFF)
#define ASCRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
