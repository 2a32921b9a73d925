// Pairs of 8-bit floats in threads.
#pragma once

#include "shmsim/simt/short_floats.h"

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

SHMSIM_PAIR_CONVERSION(__float22hif82_rna, hifloat8x2_t, float2, rna, false)
SHMSIM_PAIR_CONVERSION(__float22hif82_rna_sat, hifloat8x2_t, float2, rna, true)
SHMSIM_PAIR_CONVERSION(__half22hif82_rna, hifloat8x2_t, half2, rna, false)
SHMSIM_PAIR_CONVERSION(__half22hif82_rna_sat, hifloat8x2_t, half2, rna, true)
SHMSIM_PAIR_CONVERSION(__float22hif82_rh, hifloat8x2_t, float2, rh, false)
SHMSIM_PAIR_CONVERSION(__float22hif82_rh_sat, hifloat8x2_t, float2, rh, true)
SHMSIM_PAIR_CONVERSION(__half22hif82_rh, hifloat8x2_t, half2, rh, false)
SHMSIM_PAIR_CONVERSION(__half22hif82_rh_sat, hifloat8x2_t, half2, rh, true)
SHMSIM_PAIR_CONVERSION(__hif822float2, float2, hifloat8x2_t, rn, false)
SHMSIM_PAIR_CONVERSION(__hif822half2, half2, hifloat8x2_t, rn, false)
SHMSIM_PAIR_CONVERSION(__e4m3x22float2, float2, float8_e4m3x2_t, rn, false)
SHMSIM_PAIR_CONVERSION(__e5m2x22float2, float2, float8_e5m2x2_t, rn, false)

__aicore__ inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(
    float2 pair, __asc_saturation_t saturation, __asc_fp8_interpretation_t format) {
  using shmsim::ElementType;
  const auto bits = [&](float value) {
    return shmsim::simt::convert_bits(
        format == __ASC_E4M3 ? ElementType::float8_e4m3 : ElementType::float8_e5m2,
        ElementType::float32, __float_as_uint(value), shmsim::simt::Round::rn,
        saturation == __ASC_SATFINITE);
  };
  return bits(pair.x) | bits(pair.y) << 8;
}
