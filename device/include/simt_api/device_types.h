// Short vectors. They are built-in types, so that they can be read and written in UB.
#pragma once

#include "shmsim/simt/calls.h"

constexpr int32_t warpSize = 32;

#define SHMSIM_SHORT_VECTORS(name, T)                                                   \
  typedef T name##2 __attribute__((ext_vector_type(2)));                                \
  typedef T name##4 __attribute__((ext_vector_type(4)));                                \
  struct name##3 { T x, y, z; };                                                        \
  SHMSIM_HOST_DEVICE inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  SHMSIM_HOST_DEVICE inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  SHMSIM_HOST_DEVICE inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
SHMSIM_SHORT_VECTORS(char, signed char)
SHMSIM_SHORT_VECTORS(uchar, unsigned char)
SHMSIM_SHORT_VECTORS(short, short)
SHMSIM_SHORT_VECTORS(ushort, unsigned short)
SHMSIM_SHORT_VECTORS(int, int)
SHMSIM_SHORT_VECTORS(uint, unsigned)
SHMSIM_SHORT_VECTORS(long, long)
SHMSIM_SHORT_VECTORS(ulong, unsigned long)
SHMSIM_SHORT_VECTORS(longlong, long long)
SHMSIM_SHORT_VECTORS(ulonglong, unsigned long long)
SHMSIM_SHORT_VECTORS(float, float)
#undef SHMSIM_SHORT_VECTORS

typedef half half2 __attribute__((ext_vector_type(2)));
typedef bfloat16_t bfloat16x2_t __attribute__((ext_vector_type(2)));

namespace shmsim::simt {

template <typename T>
struct Pair {
  T x, y;
};

// The type of one element of a number or of a pair.
template <typename T>
inline constexpr ElementType kLaneType = element_type_of<T>;
template <>
inline constexpr ElementType kLaneType<half2> = ElementType::float16;
template <>
inline constexpr ElementType kLaneType<bfloat16x2_t> = ElementType::bfloat16;

}  // namespace shmsim::simt

using hifloat8x2_t = shmsim::simt::Pair<hifloat8_t>;
using float8_e4m3x2_t = shmsim::simt::Pair<float8_e4m3_t>;
using float8_e5m2x2_t = shmsim::simt::Pair<float8_e5m2_t>;
