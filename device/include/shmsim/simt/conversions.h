// Families of conversions, such as __float2int_rn: one function for each way of rounding.
#pragma once

#include "simt_api/device_types.h"

#define SHMSIM_SIMT_CONVERSION(name, To, From, round, saturate)                    \
  __aicore__ inline To name(From value) {                                          \
    return shmsim::simt::convert<To>(value, shmsim::simt::Round::round, saturate); \
  }

// Calls `X(name, To, From, round, saturate)` for each name that has the stem and the ending.
#define SHMSIM_ROUNDINGS(X, stem, ending, To, From, saturate) \
  X(stem##_rn##ending, To, From, rn, saturate)                \
  X(stem##_rna##ending, To, From, rna, saturate)              \
  X(stem##_rd##ending, To, From, rd, saturate)                \
  X(stem##_ru##ending, To, From, ru, saturate)                \
  X(stem##_rz##ending, To, From, rz, saturate)

#define SHMSIM_SIMT_CONVERSIONS(stem, To, From) \
  SHMSIM_ROUNDINGS(SHMSIM_SIMT_CONVERSION, stem, , To, From, false)
#define SHMSIM_SATURATING_CONVERSIONS(stem, To, From) \
  SHMSIM_ROUNDINGS(SHMSIM_SIMT_CONVERSION, stem, _sat, To, From, true)

// Between a floating type and the integers, and to its own whole numbers.
#define SHMSIM_INTEGER_CONVERSIONS(name, T)                      \
  SHMSIM_SIMT_CONVERSIONS(__##name##2##name, T, T)               \
  SHMSIM_SIMT_CONVERSIONS(__##name##2int, int, T)                \
  SHMSIM_SIMT_CONVERSIONS(__##name##2uint, unsigned, T)          \
  SHMSIM_SIMT_CONVERSIONS(__##name##2ll, long long, T)           \
  SHMSIM_SIMT_CONVERSIONS(__##name##2ull, unsigned long long, T) \
  SHMSIM_SIMT_CONVERSIONS(__int2##name, T, int)                  \
  SHMSIM_SIMT_CONVERSIONS(__uint2##name, T, unsigned)            \
  SHMSIM_SIMT_CONVERSIONS(__ll2##name, T, long long)             \
  SHMSIM_SIMT_CONVERSIONS(__ull2##name, T, unsigned long long)
