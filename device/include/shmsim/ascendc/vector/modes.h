// The choices that vector operations take, in tensors and in registers alike.
#pragma once

#include <stdint.h>

namespace AscendC {

enum class RoundMode : int8_t {
  UNKNOWN = -1,
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
};

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX,
};
enum class SpecialPurposeReg : uint8_t { AR = 74 };

// The algorithms that keep subnormal numbers come last, from `kKeepsSubnormals` on. Otherwise all
// give the same result here.
#define SHMSIM_ALGORITHMS(Name, DEFAULT, first_keeping, ...)              \
  enum class Name##Algo{INTRINSIC, __VA_ARGS__, PRECISION_1ULP_FTZ_FALSE, \
                        kKeepsSubnormals = first_keeping};                \
  struct Name##Config {                                                   \
    Name##Algo algo = Name##Algo::INTRINSIC;                              \
  };                                                                      \
  constexpr Name##Config DEFAULT{};
#define SHMSIM_PLAIN_ALGORITHMS(Name, DEFAULT) \
  SHMSIM_ALGORITHMS(Name, DEFAULT, PRECISION_1ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_TRUE)
#define SHMSIM_EXACT_ALGORITHMS(Name, DEFAULT, ...) \
  SHMSIM_ALGORITHMS(Name, DEFAULT, PRECISION_0ULP_FTZ_FALSE, __VA_ARGS__, PRECISION_0ULP_FTZ_FALSE)
SHMSIM_PLAIN_ALGORITHMS(Exp, DEFAULT_EXP_CONFIG)
SHMSIM_PLAIN_ALGORITHMS(Ln, DEFAULT_LN_CONFIG)
SHMSIM_PLAIN_ALGORITHMS(Log, DEFAULT_Log_CONFIG)
SHMSIM_PLAIN_ALGORITHMS(Log2, DEFAULT_Log2_CONFIG)
SHMSIM_PLAIN_ALGORITHMS(Log10, DEFAULT_Log10_CONFIG)
SHMSIM_PLAIN_ALGORITHMS(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)
SHMSIM_EXACT_ALGORITHMS(Sqrt, DEFAULT_SQRT_CONFIG, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE)
SHMSIM_EXACT_ALGORITHMS(Rsqrt, DEFAULT_RSQRT_CONFIG, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE)
SHMSIM_EXACT_ALGORITHMS(Div, DEFAULT_DIV_CONFIG, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE,
                        PRECISION_0ULP_FTZ_TRUE)
#undef SHMSIM_EXACT_ALGORITHMS
#undef SHMSIM_PLAIN_ALGORITHMS
#undef SHMSIM_ALGORITHMS

}  // namespace AscendC
