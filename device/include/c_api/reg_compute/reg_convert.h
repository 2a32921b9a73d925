// Conversions in registers. A name ends in its rounding, in _sat if it saturates, and in _v2 to _v4
// for the place of the narrower elements within a lane.
#pragma once

#include "shmsim/c_api/registers.h"

namespace shmsim::ascendc::c_api {

template <typename To, typename From>
__aicore__ inline void convert_lanes(const char* name, AscendC::RoundMode rounding,
                                     AscendC::Reg::SatMode saturation, int place,
                                     RegTensor<To>& dst, const RegTensor<From>& src,
                                     const MaskReg& mask) {
  reg::compute(
      {{name, __is_same(To, From) ? ElementOp::round_to_integer : ElementOp::copy, 0, rounding},
       AscendC::Reg::MaskMergeMode::ZEROING,
       AscendC::Reg::RegLayout(place),
       saturation},
      &mask, view(dst), view(src));
}

}  // namespace shmsim::ascendc::c_api

namespace shmsim::ascendc::c_api::calls {

#define SHMSIM_CAST(name, place, SATURATION, ROUNDING, To, From)                                 \
  __aicore__ inline void name(RegTensor<To>& dst, const RegTensor<From>& src,                    \
                              const MaskReg& mask) {                                             \
    convert_lanes(#name, AscendC::RoundMode::CAST_##ROUNDING, AscendC::Reg::SatMode::SATURATION, \
                  place, dst, src, mask);                                                        \
  }

// The number of places.
#define SHMSIM_1(name, ...) SHMSIM_CAST(name, 0, __VA_ARGS__)
#define SHMSIM_2(name, ...) SHMSIM_1(name, __VA_ARGS__) SHMSIM_CAST(name##_v2, 1, __VA_ARGS__)
#define SHMSIM_4(name, ...)              \
  SHMSIM_2(name, __VA_ARGS__)            \
  SHMSIM_CAST(name##_v3, 2, __VA_ARGS__) \
  SHMSIM_CAST(name##_v4, 3, __VA_ARGS__)
// Whether a value can be too large.
#define SHMSIM_FITS(name, places, ...) SHMSIM_##places(name, UNKNOWN, __VA_ARGS__)
#define SHMSIM_OVERFLOWS(name, places, ...) \
  SHMSIM_##places(name, NO_SAT, __VA_ARGS__) SHMSIM_##places(name##_sat, SAT, __VA_ARGS__)
#define SHMSIM_AS(name, ROUNDING, range, places, To, From) \
  SHMSIM_##range(name, places, ROUNDING, To, From)
#define SHMSIM_EXACT(name, ...) SHMSIM_AS(name, NONE, __VA_ARGS__)
#define SHMSIM_ROUNDED(name, ...)           \
  SHMSIM_AS(name##_rn, RINT, __VA_ARGS__)   \
  SHMSIM_AS(name##_rna, ROUND, __VA_ARGS__) \
  SHMSIM_AS(name##_rd, FLOOR, __VA_ARGS__)  \
  SHMSIM_AS(name##_ru, CEIL, __VA_ARGS__)   \
  SHMSIM_AS(name##_rz, TRUNC, __VA_ARGS__)

// ---- Between floats ----

SHMSIM_EXACT(asc_half2float, FITS, 2, float, half)
SHMSIM_EXACT(asc_bfloat162float, FITS, 2, float, bfloat16_t)
SHMSIM_EXACT(asc_e4m32float, FITS, 4, float, fp8_e4m3fn_t)
SHMSIM_EXACT(asc_e5m22float, FITS, 4, float, fp8_e5m2_t)
SHMSIM_EXACT(asc_hif82float, FITS, 4, float, hifloat8_t)
SHMSIM_EXACT(asc_hif82half, FITS, 2, half, hifloat8_t)
SHMSIM_EXACT(asc_e2m1x22bfloat16, FITS, 4, bfloat16_t, fp4x2_e2m1_t)
SHMSIM_EXACT(asc_e1m2x22bfloat16, FITS, 4, bfloat16_t, fp4x2_e1m2_t)
SHMSIM_ROUNDED(asc_float2half, OVERFLOWS, 2, half, float)
SHMSIM_ROUNDED(asc_float2bfloat16, OVERFLOWS, 2, bfloat16_t, float)
SHMSIM_ROUNDED(asc_bfloat162half, OVERFLOWS, 1, half, bfloat16_t)
SHMSIM_ROUNDED(asc_half2bfloat16, FITS, 1, bfloat16_t, half)
SHMSIM_ROUNDED(asc_bfloat162e2m1x2, FITS, 4, fp4x2_e2m1_t, bfloat16_t)
SHMSIM_ROUNDED(asc_bfloat162e1m2x2, FITS, 4, fp4x2_e1m2_t, bfloat16_t)
SHMSIM_AS(asc_float2half_ro, ODD, OVERFLOWS, 2, half, float)
SHMSIM_AS(asc_float2e4m3_rn, RINT, OVERFLOWS, 4, fp8_e4m3fn_t, float)
SHMSIM_AS(asc_float2e5m2_rn, RINT, OVERFLOWS, 4, fp8_e5m2_t, float)
SHMSIM_AS(asc_float2hif8_rna, ROUND, OVERFLOWS, 4, hifloat8_t, float)
SHMSIM_AS(asc_float2hif8_rh, HYBRID, OVERFLOWS, 4, hifloat8_t, float)
SHMSIM_AS(asc_half2hif8_rna, ROUND, OVERFLOWS, 2, hifloat8_t, half)
SHMSIM_AS(asc_half2hif8_rh, HYBRID, OVERFLOWS, 2, hifloat8_t, half)

// ---- From floats to integers ----

SHMSIM_ROUNDED(asc_float2int16, OVERFLOWS, 2, int16_t, float)
SHMSIM_ROUNDED(asc_float2int32, OVERFLOWS, 1, int32_t, float)
SHMSIM_ROUNDED(asc_float2int64, OVERFLOWS, 2, int64_t, float)
SHMSIM_ROUNDED(asc_bfloat162int32, OVERFLOWS, 2, int32_t, bfloat16_t)
SHMSIM_ROUNDED(asc_half2int4x2, OVERFLOWS, 4, int4x2_t, half)
SHMSIM_ROUNDED(asc_half2int8, OVERFLOWS, 2, int8_t, half)
SHMSIM_ROUNDED(asc_half2uint8, OVERFLOWS, 2, uint8_t, half)
SHMSIM_ROUNDED(asc_half2int16, OVERFLOWS, 1, int16_t, half)
SHMSIM_ROUNDED(asc_half2int32, FITS, 2, int32_t, half)

// ---- From integers to floats ----

SHMSIM_EXACT(asc_int4x22half, FITS, 4, half, int4x2_t)
SHMSIM_EXACT(asc_int4x22bfloat16, FITS, 4, bfloat16_t, int4x2_t)
SHMSIM_EXACT(asc_int82half, FITS, 2, half, int8_t)
SHMSIM_EXACT(asc_uint82half, FITS, 2, half, uint8_t)
SHMSIM_EXACT(asc_int162float, FITS, 2, float, int16_t)
SHMSIM_ROUNDED(asc_int162half, FITS, 1, half, int16_t)
SHMSIM_ROUNDED(asc_int322float, FITS, 1, float, int32_t)
SHMSIM_ROUNDED(asc_int642float, FITS, 2, float, int64_t)

// ---- Between integers ----

SHMSIM_EXACT(asc_int4x22int16, FITS, 4, int16_t, int4x2_t)
SHMSIM_EXACT(asc_int82int16, FITS, 2, int16_t, int8_t)
SHMSIM_EXACT(asc_int82int32, FITS, 4, int32_t, int8_t)
SHMSIM_EXACT(asc_uint82uint16, FITS, 2, uint16_t, uint8_t)
SHMSIM_EXACT(asc_uint82uint32, FITS, 4, uint32_t, uint8_t)
SHMSIM_EXACT(asc_int162int32, FITS, 2, int32_t, int16_t)
SHMSIM_EXACT(asc_int162uint32, FITS, 2, uint32_t, int16_t)
SHMSIM_EXACT(asc_uint162uint32, FITS, 2, uint32_t, uint16_t)
SHMSIM_EXACT(asc_int322int64, FITS, 2, int64_t, int32_t)
SHMSIM_EXACT(asc_int162uint8, OVERFLOWS, 2, uint8_t, int16_t)
SHMSIM_EXACT(asc_uint162uint8, OVERFLOWS, 2, uint8_t, uint16_t)
SHMSIM_EXACT(asc_int322uint8, OVERFLOWS, 4, uint8_t, int32_t)
SHMSIM_EXACT(asc_int322int16, OVERFLOWS, 2, int16_t, int32_t)
SHMSIM_EXACT(asc_int322uint16, OVERFLOWS, 2, uint16_t, int32_t)
SHMSIM_EXACT(asc_uint322uint8, OVERFLOWS, 4, uint8_t, uint32_t)
SHMSIM_EXACT(asc_uint322int16, OVERFLOWS, 2, int16_t, uint32_t)
SHMSIM_EXACT(asc_uint322uint16, OVERFLOWS, 2, uint16_t, uint32_t)
SHMSIM_EXACT(asc_int642int32, OVERFLOWS, 2, int32_t, int64_t)

// ---- To whole numbers of the same type ----

#define SHMSIM_WHOLE(name, ROUNDING)                         \
  SHMSIM_AS(name, ROUNDING, FITS, 1, half, half)             \
  SHMSIM_AS(name, ROUNDING, FITS, 1, bfloat16_t, bfloat16_t) \
  SHMSIM_AS(name, ROUNDING, FITS, 1, float, float)
SHMSIM_WHOLE(asc_rint, RINT)
SHMSIM_WHOLE(asc_round, ROUND)
SHMSIM_WHOLE(asc_floor, FLOOR)
SHMSIM_WHOLE(asc_ceil, CEIL)
SHMSIM_WHOLE(asc_trunc, TRUNC)

#undef SHMSIM_WHOLE
#undef SHMSIM_ROUNDED
#undef SHMSIM_EXACT
#undef SHMSIM_AS
#undef SHMSIM_OVERFLOWS
#undef SHMSIM_FITS
#undef SHMSIM_4
#undef SHMSIM_2
#undef SHMSIM_1
#undef SHMSIM_CAST

}  // namespace shmsim::ascendc::c_api::calls
