// What half and bfloat16_t have in common. Each operation rounds once.
#pragma once

#include "shmsim/simt/conversions.h"
#include "simt_api/device_functions.h"
#include "simt_api/math_functions.h"

namespace shmsim::simt {

// Unlike `!=`, it is false for NaN.
__aicore__ inline bool differ(float x, float y) { return x < y || x > y; }

// The plain arithmetic of bfloat16_t never saturates.
__aicore__ inline half basic_result(half value) { return in_mode(value); }
__aicore__ inline bfloat16_t basic_result(bfloat16_t value) { return value; }

template <typename T>
__aicore__ inline T narrowed(float x) {
  const T value = static_cast<T>(x);
  return __builtin_isfinite(static_cast<float>(value)) ? value : convert<T>(x, Round::rn);
}

}  // namespace shmsim::simt

// `name` is for one number and `pair_name` for two, of which `x`, `y` and `z` are the operands.
// `result` says whether the mode of floats applies.
#define SHMSIM_SIMT_UNARY(T, T2, name, pair_name, result, expression)                        \
  __aicore__ inline T name(T x) { return shmsim::simt::result(static_cast<T>(expression)); } \
  __aicore__ inline T2 pair_name(T2 x) { return {name(x.x), name(x.y)}; }
#define SHMSIM_SIMT_BINARY(T, T2, name, pair_name, result, expression)                            \
  __aicore__ inline T name(T x, T y) { return shmsim::simt::result(static_cast<T>(expression)); } \
  __aicore__ inline T2 pair_name(T2 x, T2 y) { return {name(x.x, y.x), name(x.y, y.y)}; }
#define SHMSIM_SIMT_TERNARY(T, T2, name, pair_name, expression)    \
  __aicore__ inline T name(T x, T y, T z) {                        \
    return shmsim::simt::basic_result(static_cast<T>(expression)); \
  }                                                                \
  __aicore__ inline T2 pair_name(T2 x, T2 y, T2 z) {               \
    return {name(x.x, y.x, z.x), name(x.y, y.y, z.y)};             \
  }
#define SHMSIM_SIMT_MATH(T, T2, name, function) \
  SHMSIM_SIMT_UNARY(T, T2, h##name, h2##name, in_mode, function(static_cast<float>(x)))

// Alone, the plain form passes over NaN. In pairs it does not, and follows the mode of floats.
#define SHMSIM_SIMT_EXTREME(T, T2, name, expression)                        \
  __aicore__ inline T name(T x, T y) { return static_cast<T>(expression); } \
  __aicore__ inline T name##_nan(T x, T y) {                                \
    return x != x || y != y ? static_cast<T>(x + y) : name(x, y);           \
  }                                                                         \
  __aicore__ inline T2 name##x2_nan(T2 x, T2 y) {                           \
    return {name##_nan(x.x, y.x), name##_nan(x.y, y.y)};                    \
  }                                                                         \
  __aicore__ inline T2 name##x2(T2 x, T2 y) {                               \
    return {shmsim::simt::basic_result(name##_nan(x.x, y.x)),               \
            shmsim::simt::basic_result(name##_nan(x.y, y.y))};              \
  }

// `holds` compares one lane.
#define SHMSIM_PAIR_COMPARISON(T, T2, name, holds)                             \
  __aicore__ inline T2 __h##name##x2(T2 x, T2 y) {                             \
    return {static_cast<T>(holds(x.x, y.x)), static_cast<T>(holds(x.y, y.y))}; \
  }                                                                            \
  __aicore__ inline unsigned __h##name##x2_mask(T2 x, T2 y) {                  \
    return holds(x.x, y.x) * 0xFFFFU | holds(x.y, y.y) * 0xFFFF0000U;          \
  }                                                                            \
  __aicore__ inline bool __hb##name##x2(T2 x, T2 y) { return holds(x.x, y.x) && holds(x.y, y.y); }

#define SHMSIM_SIMT_COMPARISON(T, T2, name, expression)             \
  __aicore__ inline bool __h##name(T x, T y) { return expression; } \
  SHMSIM_PAIR_COMPARISON(T, T2, name, __h##name)

// The second form is also true if either operand is NaN.
#define SHMSIM_SIMT_COMPARISONS(T, T2, name, operation) \
  SHMSIM_SIMT_COMPARISON(T, T2, name, x operation y)    \
  SHMSIM_SIMT_COMPARISON(T, T2, name##u, x operation y || x != x || y != y)

#define SHMSIM_PAIR_CONVERSION(name, To, From, round, saturate)                            \
  __aicore__ inline To name(From pair) {                                                   \
    using Element = decltype(shmsim::simt::without_qualifiers(To().x));                    \
    return {shmsim::simt::convert<Element>(pair.x, shmsim::simt::Round::round, saturate),  \
            shmsim::simt::convert<Element>(pair.y, shmsim::simt::Round::round, saturate)}; \
  }

#define SHMSIM_SHORT_FLOAT(name, T, T2)                                                          \
  __aicore__ inline bool __hisnan(T x) { return x != x; }                                        \
  __aicore__ inline bool __hisinf(T x) { return __builtin_isinf(static_cast<float>(x)); }        \
  __aicore__ inline T2 __isnanx2(T2 x) {                                                         \
    return {static_cast<T>(__hisnan(x.x)), static_cast<T>(__hisnan(x.y))};                       \
  }                                                                                              \
  __aicore__ inline T __habs(T x) { return static_cast<T>(fabsf(x)); }                           \
  __aicore__ inline T2 __habsx2(T2 x) {                                                          \
    return {shmsim::simt::basic_result(__habs(x.x)), shmsim::simt::basic_result(__habs(x.y))};   \
  }                                                                                              \
  SHMSIM_SIMT_UNARY(T, T2, __hneg, __hnegx2, basic_result, -x)                                   \
  SHMSIM_SIMT_BINARY(T, T2, __hadd, __haddx2, basic_result, x + y)                               \
  SHMSIM_SIMT_BINARY(T, T2, __hsub, __hsubx2, basic_result, x - y)                               \
  SHMSIM_SIMT_BINARY(T, T2, __hmul, __hmulx2, basic_result, x* y)                                \
  SHMSIM_SIMT_BINARY(T, T2, __hdiv, __hdivx2, in_mode, x / y)                                    \
  SHMSIM_SIMT_EXTREME(T, T2, __hmax, x == 0 && y == 0 ? static_cast<float>(x + y) : fmaxf(x, y)) \
  SHMSIM_SIMT_EXTREME(T, T2, __hmin, -__hmax(-x, -y))                                            \
  SHMSIM_SIMT_TERNARY(T, T2, __hfma, __hfmax2, __builtin_fma(x, y, z))                           \
  SHMSIM_SIMT_TERNARY(T, T2, __hfma_relu, __hfmax2_relu, __hmax_nan(__hfma(x, y, z), T{}))       \
  __aicore__ inline T2 __hcmadd(T2 x, T2 y, T2 z) {                                              \
    return {__hfma(-x.y, y.y, __hfma(x.x, y.x, z.x)), __hfma(x.y, y.x, __hfma(x.x, y.y, z.y))};  \
  }                                                                                              \
  SHMSIM_SIMT_COMPARISONS(T, T2, eq, ==)                                                         \
  SHMSIM_PAIR_COMPARISON(T, T2, ne, shmsim::simt::differ)                                        \
  SHMSIM_SIMT_COMPARISON(T, T2, neu, x != y)                                                     \
  SHMSIM_SIMT_COMPARISONS(T, T2, le, <=)                                                         \
  SHMSIM_SIMT_COMPARISONS(T, T2, ge, >=)                                                         \
  SHMSIM_SIMT_COMPARISONS(T, T2, lt, <)                                                          \
  SHMSIM_SIMT_COMPARISONS(T, T2, gt, >)                                                          \
  SHMSIM_SIMT_MATH(T, T2, exp, expf)                                                             \
  SHMSIM_SIMT_MATH(T, T2, exp2, exp2f)                                                           \
  SHMSIM_SIMT_MATH(T, T2, exp10, exp10f)                                                         \
  SHMSIM_SIMT_MATH(T, T2, log, logf)                                                             \
  SHMSIM_SIMT_MATH(T, T2, log2, log2f)                                                           \
  SHMSIM_SIMT_MATH(T, T2, log10, log10f)                                                         \
  SHMSIM_SIMT_MATH(T, T2, sin, sinf)                                                             \
  SHMSIM_SIMT_MATH(T, T2, cos, cosf)                                                             \
  SHMSIM_SIMT_MATH(T, T2, tanh, tanhf)                                                           \
  SHMSIM_SIMT_MATH(T, T2, sqrt, sqrtf)                                                           \
  SHMSIM_SIMT_MATH(T, T2, rsqrt, rsqrtf)                                                         \
  SHMSIM_SIMT_MATH(T, T2, rcp, 1 /)                                                              \
  SHMSIM_SIMT_MATH(T, T2, floor, floorf)                                                         \
  SHMSIM_SIMT_MATH(T, T2, ceil, ceilf)                                                           \
  SHMSIM_SIMT_MATH(T, T2, rint, rintf)                                                           \
  SHMSIM_SIMT_MATH(T, T2, trunc, truncf)                                                         \
  SHMSIM_INTEGER_CONVERSIONS(name, T)                                                            \
  SHMSIM_SIMT_CONVERSIONS(__float2##name, T, float)                                              \
  SHMSIM_SATURATING_CONVERSIONS(__float2##name, T, float)                                        \
  SHMSIM_ROUNDINGS(SHMSIM_PAIR_CONVERSION, __float22##name##2, , T2, float2, false)              \
  SHMSIM_ROUNDINGS(SHMSIM_PAIR_CONVERSION, __float22##name##2, _sat, T2, float2, true)           \
  __aicore__ inline T __float2##name(float x) { return shmsim::simt::narrowed<T>(x); }           \
  __aicore__ inline float __##name##2float(T x) { return x; }                                    \
  __aicore__ inline float2 __##name##22float2(T2 x) {                                            \
    return {static_cast<float>(x.x), static_cast<float>(x.y)};                                   \
  }                                                                                              \
  __aicore__ inline T __ushort_as_##name(unsigned short x) { return __builtin_bit_cast(T, x); }  \
  SHMSIM_HOST_DEVICE inline T2 make_##name##2(T x, T y) { return {x, y}; }                       \
  __aicore__ inline T2 __halves2##name##2(T x, T y) { return {x, y}; }                           \
  __aicore__ inline T2 __floats2##name##2_rn(float x, float y) {                                 \
    return {__float2##name(x), __float2##name(y)};                                               \
  }                                                                                              \
  __aicore__ inline T2 __float2##name##2_rn(float x) { return __floats2##name##2_rn(x, x); }     \
  __aicore__ inline T2 __##name##2##name##2(T x) { return {x, x}; }                              \
  __aicore__ inline float __low2float(T2 x) { return x.x; }                                      \
  __aicore__ inline float __high2float(T2 x) { return x.y; }                                     \
  __aicore__ inline T __low2##name(T2 x) { return x.x; }                                         \
  __aicore__ inline T __high2##name(T2 x) { return x.y; }                                        \
  __aicore__ inline T2 __low2##name##2(T2 x) { return x.xx; }                                    \
  __aicore__ inline T2 __high2##name##2(T2 x) { return x.yy; }                                   \
  __aicore__ inline T2 __lowhigh2highlow(T2 x) { return x.yx; }                                  \
  __aicore__ inline T2 __lows2##name##2(T2 x, T2 y) { return {x.x, y.x}; }                       \
  __aicore__ inline T2 __highs2##name##2(T2 x, T2 y) { return {x.y, y.y}; }
