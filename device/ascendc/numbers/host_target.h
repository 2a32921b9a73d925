// Chooses among the copies of a function that Highway has compiled. Highway's own choice is in its
// shared library, whose start-up calibrates a timer in every process of a job. Include this after
// <hwy/highway.h>.
#pragma once

#if HWY_ARCH_X86 && (HWY_TARGETS & HWY_AVX2)
#define SHMSIM_UP_TO_AVX2(function)                                   \
  (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && \
           __builtin_cpu_supports("bmi2")                             \
       ? N_AVX2::function                                             \
       : HWY_STATIC_DISPATCH(function))
#else
#define SHMSIM_UP_TO_AVX2(function) HWY_STATIC_DISPATCH(function)
#endif

#if HWY_ARCH_X86 && (HWY_TARGETS & HWY_AVX3)
#define SHMSIM_FOR_THIS_HOST(function)                                         \
  (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") && \
           __builtin_cpu_supports("avx512bw")                                  \
       ? N_AVX3::function                                                      \
       : SHMSIM_UP_TO_AVX2(function))
#else
#define SHMSIM_FOR_THIS_HOST(function) SHMSIM_UP_TO_AVX2(function)
#endif
