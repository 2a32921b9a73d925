// The mathematics of threads. The C library supplies all that it has, so results are at least as
// accurate as the card's, and need not match them bit for bit.
#pragma once

#include <math.h>
#include <stdlib.h>

#include "shmsim/simt/calls.h"
#include "simt_api/math_constants.h"

#define SHMSIM_SIMT_EXTREMES(smaller, larger, T)                  \
  __aicore__ inline T smaller(T x, T y) { return y < x ? y : x; } \
  __aicore__ inline T larger(T x, T y) { return x < y ? y : x; }
SHMSIM_SIMT_EXTREMES(min, max, char)
SHMSIM_SIMT_EXTREMES(min, max, unsigned char)
SHMSIM_SIMT_EXTREMES(min, max, short)
SHMSIM_SIMT_EXTREMES(min, max, unsigned short)
SHMSIM_SIMT_EXTREMES(min, max, int)
SHMSIM_SIMT_EXTREMES(min, max, unsigned)
SHMSIM_SIMT_EXTREMES(min, max, long)
SHMSIM_SIMT_EXTREMES(min, max, unsigned long)
SHMSIM_SIMT_EXTREMES(min, max, long long)
SHMSIM_SIMT_EXTREMES(min, max, unsigned long long)
SHMSIM_SIMT_EXTREMES(umin, umax, unsigned)
SHMSIM_SIMT_EXTREMES(llmin, llmax, long long)
SHMSIM_SIMT_EXTREMES(ullmin, ullmax, unsigned long long)
#undef SHMSIM_SIMT_EXTREMES
__aicore__ inline float min(float x, float y) { return fminf(x, y); }
__aicore__ inline float max(float x, float y) { return fmaxf(x, y); }

// Each is worked out in double precision.
#define SHMSIM_FLOAT_FUNCTION(name, expression)  \
  __aicore__ inline float name(float argument) { \
    using namespace shmsim::simt;                \
    const double x = argument;                   \
    return static_cast<float>(expression);       \
  }
SHMSIM_FLOAT_FUNCTION(rsqrtf, 1 / sqrt(x))
SHMSIM_FLOAT_FUNCTION(rcbrtf, 1 / cbrt(x))
SHMSIM_FLOAT_FUNCTION(sinpif, evaluate(Special::sin_pi, x))
SHMSIM_FLOAT_FUNCTION(cospif, evaluate(Special::cos_pi, x))
SHMSIM_FLOAT_FUNCTION(tanpif, evaluate(Special::sin_pi, x) / evaluate(Special::cos_pi, x))
SHMSIM_FLOAT_FUNCTION(erfinvf, evaluate(Special::inverse_erf, x))
SHMSIM_FLOAT_FUNCTION(erfcinvf, evaluate(Special::inverse_erfc, x))
SHMSIM_FLOAT_FUNCTION(erfcxf, evaluate(Special::scaled_erfc, x))
SHMSIM_FLOAT_FUNCTION(normcdff, erfc(-x* M_SQRT1_2) / 2)
SHMSIM_FLOAT_FUNCTION(normcdfinvf, -M_SQRT2* evaluate(Special::inverse_erfc, 2 * x))
SHMSIM_FLOAT_FUNCTION(cyl_bessel_i0f, evaluate(Special::bessel_i0, x))
SHMSIM_FLOAT_FUNCTION(cyl_bessel_i1f, evaluate(Special::bessel_i1, x))
#undef SHMSIM_FLOAT_FUNCTION

__aicore__ inline float fdividef(float x, float y) { return x / y; }

template <typename Pointer>
__aicore__ inline float normf(int count, Pointer values) {
  double length = 0;
  for (int index = 0; index < count; ++index) {
    length = hypot(length, static_cast<double>(values[index]));
  }
  return static_cast<float>(length);
}
template <typename Pointer>
__aicore__ inline float rnormf(int count, Pointer values) {
  return 1 / normf(count, values);
}
__aicore__ inline float norm4df(float a, float b, float c, float d) {
  const float values[] = {a, b, c, d};
  return normf(4, values);
}
__aicore__ inline float norm3df(float a, float b, float c) { return norm4df(a, b, c, 0); }
__aicore__ inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
__aicore__ inline float rnorm3df(float a, float b, float c) { return 1 / norm3df(a, b, c); }
__aicore__ inline float rnorm4df(float a, float b, float c, float d) {
  return 1 / norm4df(a, b, c, d);
}

// ---- Functions with a second result, which may go to any memory ----

template <typename Sine, typename Cosine>
__aicore__ inline void sincosf(float x, Sine* sine, Cosine* cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}
template <typename Sine, typename Cosine>
__aicore__ inline void sincospif(float x, Sine* sine, Cosine* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
template <typename Float>
__aicore__ inline float modff(float x, Float* whole) {
  float result;
  const float fraction = __builtin_modff(x, &result);
  *whole = result;
  return fraction;
}
template <typename Int>
__aicore__ inline float frexpf(float x, Int* exponent) {
  int result;
  const float fraction = __builtin_frexpf(x, &result);
  *exponent = result;
  return fraction;
}
template <typename Int>
__aicore__ inline float remquof(float x, float y, Int* quotient) {
  int result;
  const float rest = __builtin_remquof(x, y, &result);
  *quotient = result;
  return rest;
}

// These stand in for the C library's, which would write past the simulator.
__aicore__ inline void sincosf(float x, float* sine, float* cosine) { sincosf<>(x, sine, cosine); }
__aicore__ inline float modff(float x, float* whole) { return modff<>(x, whole); }
__aicore__ inline float frexpf(float x, int* exponent) { return frexpf<>(x, exponent); }
__aicore__ inline float remquof(float x, float y, int* quotient) {
  return remquof<>(x, y, quotient);
}
