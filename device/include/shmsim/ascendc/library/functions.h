// Mathematical functions and activations, element by element.
#pragma once

#include "shmsim/ascendc/library/forms.h"

namespace AscendC {

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG{};

}  // namespace AscendC

// ---- Calls whose first template parameter is their type ----

// `...` are the template's other parameters, and COUNT gives the count a default or not.
#define SHMSIM_OPTIONAL = shmsim::ascendc::library::kWholeTensor
#define SHMSIM_MAP(Name, room, ...) \
  library::map_elements({#Name, room}, library::Function::Name, count, lanes_of(dst), __VA_ARGS__)

#define SHMSIM_UNARY(SCRATCH, room, Name, COUNT, ...)                        \
  template <typename T, bool = false __VA_ARGS__>                            \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                       SCRATCH() uint32_t count COUNT) {                     \
    SHMSIM_LIBRARY_CALL(Name, T);                                            \
    SHMSIM_MAP(Name, room, lanes_of(src));                                   \
  }
#define SHMSIM_BINARY(SCRATCH, room, Name, COUNT, ...)                               \
  template <typename T, bool = false __VA_ARGS__>                                    \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0,        \
                       const LocalTensor<T>& src1, SCRATCH() uint32_t count COUNT) { \
    SHMSIM_LIBRARY_CALL(Name, T);                                                    \
    SHMSIM_MAP(Name, room, lanes_of(src0), lanes_of(src1));                          \
  }
#define SHMSIM_BOUND(SCRATCH, room, Name, ...)                                     \
  template <typename T, bool = false>                                              \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,       \
                       SCRATCH() shmsim::ascendc::Like<T> bound, uint32_t count) { \
    SHMSIM_LIBRARY_CALL(Name, T);                                                  \
    SHMSIM_MAP(Name, room, lanes_of(src), scalar_of<T>(bound));                    \
  }
#define SHMSIM_SWIGLU(SCRATCH, room, Name, ...)                                     \
  template <typename T, bool = false>                                               \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0,       \
                       const LocalTensor<T>& src1, float beta,                      \
                       SCRATCH() uint32_t count SHMSIM_OPTIONAL) {                  \
    SHMSIM_LIBRARY_CALL(Name, T);                                                   \
    SHMSIM_MAP(Name, room, lanes_of(src0), lanes_of(src1), scalar_of<float>(beta)); \
  }
#define SHMSIM_EXP(SCRATCH, room, Name, ...)                                    \
  template <typename T, uint8_t taylorExpandLevel, bool = false>                \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,    \
                       SCRATCH() uint32_t count) {                              \
    SHMSIM_LIBRARY_CALL(Name, T);                                               \
    SHMSIM_MAP(Name, room, lanes_of(src), scalar_of<float>(taylorExpandLevel)); \
  }
#define SHMSIM_POWER(SCRATCH, room, ...)                                                           \
  template <typename T, bool = false, const PowerConfig& = defaultPowerConfig, typename Base,      \
            typename Exponent>                                                                     \
  __aicore__ void Power(const LocalTensor<T>& dst, const Base& base, const Exponent& exponent,     \
                        SCRATCH() uint32_t count SHMSIM_OPTIONAL) {                                \
    SHMSIM_LIBRARY_CALL(Power, T);                                                                 \
    using library::Function;                                                                       \
    library::map_elements(                                                                         \
        {"Power", room},                                                                           \
        is_floating(shmsim::element_type_of<T>) ? Function::Power : Function::IntegerPower, count, \
        lanes_of(dst), either<T>(base), either<T>(exponent));                                      \
  }

#define SHMSIM_COMMON(FORM, Name, ...)           \
  SHMSIM_LIBRARY_ROWS(Name, Common)              \
  namespace AscendC {                            \
  SHMSIM_EITHER_SCRATCH(FORM, Name, __VA_ARGS__) \
  }
#define SHMSIM_PLAIN(Name) SHMSIM_COMMON(SHMSIM_UNARY, Name, SHMSIM_OPTIONAL, )
#define SHMSIM_COUNTED(Name) SHMSIM_COMMON(SHMSIM_UNARY, Name, , )
#define SHMSIM_CONFIGURED(Name, DEFAULT) \
  SHMSIM_COMMON(SHMSIM_UNARY, Name, SHMSIM_OPTIONAL, , const Name##Config& = DEFAULT)
#define SHMSIM_GELU(Name) SHMSIM_COMMON(SHMSIM_UNARY, Name, , , bool = false)

SHMSIM_CONFIGURED(Sin, defaultSinConfig)
SHMSIM_CONFIGURED(Cos, defaultCosConfig)
SHMSIM_CONFIGURED(Atan, defaultAtanConfig)
SHMSIM_CONFIGURED(Erf, defaultErfConfig)
SHMSIM_CONFIGURED(Tanh, DEFAULT_TANH_CONFIG)
SHMSIM_PLAIN(Tan)
SHMSIM_PLAIN(Asin)
SHMSIM_PLAIN(Acos)
SHMSIM_PLAIN(Sinh)
SHMSIM_PLAIN(Cosh)
SHMSIM_PLAIN(Asinh)
SHMSIM_PLAIN(Acosh)
SHMSIM_PLAIN(Atanh)
SHMSIM_PLAIN(Erfc)
SHMSIM_PLAIN(Log2)
SHMSIM_PLAIN(Trunc)
SHMSIM_PLAIN(Frac)
SHMSIM_PLAIN(Sigmoid)
SHMSIM_COUNTED(Lgamma)
SHMSIM_COUNTED(Digamma)
SHMSIM_COUNTED(Floor)
SHMSIM_COUNTED(Ceil)
SHMSIM_COUNTED(Round)
SHMSIM_GELU(Gelu)
SHMSIM_GELU(FasterGelu)
SHMSIM_GELU(FasterGeluV2)
SHMSIM_COMMON(SHMSIM_BOUND, ClampMax, )
SHMSIM_COMMON(SHMSIM_BOUND, ClampMin, )
SHMSIM_COMMON(SHMSIM_SWIGLU, SwiGLU, )
SHMSIM_COMMON(SHMSIM_BINARY, GeGLU, SHMSIM_OPTIONAL, )
SHMSIM_COMMON(SHMSIM_BINARY, Fmod, SHMSIM_OPTIONAL, , const FmodConfig& = DEFAULT_FMOD_CONFIG)
SHMSIM_LIBRARY_ROWS(Log, Common)
SHMSIM_LIBRARY_ROWS(Log10, Common)
SHMSIM_LIBRARY_ROWS(Silu, Common)
SHMSIM_LIBRARY_ROWS(Swish, Common)

namespace AscendC {

SHMSIM_EITHER_SCRATCH(SHMSIM_UNARY, Sign, SHMSIM_OPTIONAL, )
SHMSIM_EITHER_SCRATCH(SHMSIM_BINARY, Hypot, SHMSIM_OPTIONAL, )
SHMSIM_EITHER_SCRATCH(SHMSIM_BINARY, Xor, SHMSIM_OPTIONAL, )
SHMSIM_EITHER_SCRATCH(SHMSIM_BINARY, ReGlu, , )
SHMSIM_EITHER_SCRATCH(SHMSIM_EXP, Exp, )
SHMSIM_EITHER_SCRATCH(SHMSIM_POWER, )
SHMSIM_UNARY(SHMSIM_NO_SCRATCH_TENSOR, Vector{}, Log, SHMSIM_OPTIONAL, )
SHMSIM_UNARY(SHMSIM_NO_SCRATCH_TENSOR, Vector{}, Log10, SHMSIM_OPTIONAL, )
SHMSIM_UNARY(SHMSIM_NO_SCRATCH_TENSOR, Vector{}, Silu, , )

template <typename T, bool = false>
__aicore__ void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
                      shmsim::ascendc::Like<T> beta) {
  SHMSIM_LIBRARY_CALL(Swish, T);
  SHMSIM_MAP(Swish, Vector{}, lanes_of(src), scalar_of<T>(beta));
}

template <typename T, typename U, bool = false>
__aicore__ void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, U factor,
                     const LocalTensor<uint8_t>& scratch, uint32_t count) {
  SHMSIM_LIBRARY_CALL(Axpy, U, T);
  SHMSIM_MAP(Axpy, lanes_of(scratch), lanes_of(src), scalar_of<U>(factor), lanes_of(dst));
}

template <typename T, typename U>
__aicore__ void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t count) {
  SHMSIM_LIBRARY_CALL(IsFinite, T);
  SHMSIM_MAP(IsFinite, Vector{}, lanes_of(src));
}

template <typename T, typename First, typename Second, typename Condition>
__aicore__ void Where(const LocalTensor<T>& dst, const First& src0, const Second& src1,
                      const LocalTensor<Condition>& condition, uint32_t count) {
  SHMSIM_LIBRARY_CALL(Where, T);
  SHMSIM_MAP(Where, Vector{}, either<T>(src0), either<T>(src1), lanes_of(condition));
}

}  // namespace AscendC

// ---- Calls whose first template parameter is a configuration ----

#define SHMSIM_TEMPLATE(Name, CAPITALS, ...) \
  template <const Name##Config& config = DEFAULT_##CAPITALS##_CONFIG, typename T __VA_ARGS__>
// `...` are the fields after the first.
#define SHMSIM_NEWER(FORMS, Name, CAPITALS, Rows, ...)         \
  SHMSIM_LIBRARY_ROWS(Name, Rows)                              \
  namespace AscendC {                                          \
  struct Name##Config {                                        \
    bool isReuseSource;                                        \
    __VA_ARGS__                                                \
  };                                                           \
  inline constexpr Name##Config DEFAULT_##CAPITALS##_CONFIG{}; \
  FORMS(Name, CAPITALS)                                        \
  }

#define SHMSIM_ONE_SOURCE(SCRATCH, room, Name, CAPITALS)                     \
  SHMSIM_TEMPLATE(Name, CAPITALS, , typename U)                              \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, \
                       SCRATCH() uint32_t count) {                           \
    SHMSIM_LIBRARY_CALL(Name, U, T);                                         \
    SHMSIM_MAP(Name, room, lanes_of(src));                                   \
  }
#define SHMSIM_THREE_SOURCES(SCRATCH, room, Name, CAPITALS)                    \
  SHMSIM_TEMPLATE(Name, CAPITALS, )                                            \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0,  \
                       const LocalTensor<T>& src1, const LocalTensor<T>& src2, \
                       SCRATCH() uint32_t count) {                             \
    SHMSIM_LIBRARY_CALL(Name, T);                                              \
    SHMSIM_MAP(Name, room, lanes_of(src0), lanes_of(src1), lanes_of(src2));    \
  }
#define SHMSIM_TWO_RESULTS(SCRATCH, room, Name, CAPITALS)                                         \
  SHMSIM_TEMPLATE(Name, CAPITALS, )                                                               \
  __aicore__ void Name(const LocalTensor<T>& sines, const LocalTensor<T>& cosines,                \
                       const LocalTensor<T>& src, SCRATCH() uint32_t count) {                     \
    SHMSIM_LIBRARY_CALL(Name, T);                                                                 \
    using library::Function;                                                                      \
    library::map_elements({#Name, room}, Function::Sin, count, lanes_of(sines), lanes_of(src));   \
    library::map_elements({#Name, room}, Function::Cos, count, lanes_of(cosines), lanes_of(src)); \
  }

#define SHMSIM_OF_ONE(...) SHMSIM_ONE_SOURCE(SHMSIM_NO_SCRATCH_TENSOR, Vector{}, __VA_ARGS__)
#define SHMSIM_OF_ONE_WITH_SCRATCH(...) SHMSIM_EITHER_SCRATCH(SHMSIM_ONE_SOURCE, __VA_ARGS__)
#define SHMSIM_OF_THREE(...) SHMSIM_EITHER_SCRATCH(SHMSIM_THREE_SOURCES, __VA_ARGS__)
#define SHMSIM_TO_TWO(...) SHMSIM_EITHER_SCRATCH(SHMSIM_TWO_RESULTS, __VA_ARGS__)
#define SHMSIM_OF_TWO(Name, CAPITALS)                                         \
  SHMSIM_TEMPLATE(Name, CAPITALS, , typename U)                               \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, \
                       const LocalTensor<U>& src1, uint32_t count) {          \
    SHMSIM_LIBRARY_CALL(Name, U, T);                                          \
    SHMSIM_MAP(Name, Vector{}, lanes_of(src0), lanes_of(src1));               \
  }
#define SHMSIM_WITH_SCALAR(Name, CAPITALS, Like)                                         \
  SHMSIM_TEMPLATE(Name, CAPITALS, , typename First, typename Second)                     \
  __aicore__ void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, \
                       uint32_t count) {                                                 \
    SHMSIM_LIBRARY_CALL(Name, typename ElementOfEither<First, Second>::Type, T);         \
    library::map_elements({#Name}, library::Function::Like, count, lanes_of(dst),        \
                          side_of<0, config.scalarTensorIndex>(src0, src1),              \
                          side_of<1, config.scalarTensorIndex>(src0, src1));             \
  }
#define SHMSIM_AND_SCALAR(...) SHMSIM_WITH_SCALAR(__VA_ARGS__, LogicalAnd)
#define SHMSIM_OR_SCALAR(...) SHMSIM_WITH_SCALAR(__VA_ARGS__, LogicalOr)

SHMSIM_NEWER(SHMSIM_OF_ONE_WITH_SCRATCH, Rint, RINT, Newest, )
SHMSIM_NEWER(SHMSIM_OF_ONE_WITH_SCRATCH, IsNan, IS_NAN, Newest, )
SHMSIM_NEWER(SHMSIM_OF_ONE_WITH_SCRATCH, IsInf, IS_INF, Newest, )
SHMSIM_NEWER(SHMSIM_OF_THREE, Fma, FMA, Newest, )
SHMSIM_NEWER(SHMSIM_TO_TWO, SinCos, SINCOS, Newest, )
SHMSIM_NEWER(SHMSIM_OF_ONE, BitwiseNot, BITWISE_NOT, Bitwise, )
SHMSIM_NEWER(SHMSIM_OF_TWO, BitwiseAnd, BITWISE_AND, Bitwise, )
SHMSIM_NEWER(SHMSIM_OF_TWO, BitwiseOr, BITWISE_OR, Bitwise, )
SHMSIM_NEWER(SHMSIM_OF_TWO, BitwiseXor, BITWISE_XOR, Bitwise, )
SHMSIM_NEWER(SHMSIM_OF_ONE, LogicalNot, LOGICAL_NOT, Logical, )
SHMSIM_NEWER(SHMSIM_OF_TWO, LogicalAnd, LOGICAL_AND, Logical, )
SHMSIM_NEWER(SHMSIM_OF_TWO, LogicalOr, LOGICAL_OR, Logical, )
SHMSIM_NEWER(SHMSIM_OF_TWO, LogicalXor, LOGICAL_XOR, Logical, )
SHMSIM_NEWER(SHMSIM_AND_SCALAR, LogicalAnds, LOGICAL_ANDS, Logical, int8_t scalarTensorIndex = 1;)
SHMSIM_NEWER(SHMSIM_OR_SCALAR, LogicalOrs, LOGICAL_ORS, Logical, int8_t scalarTensorIndex = 1;)

namespace AscendC {

struct ClampConfig {
  bool isReuseSource;
};
inline constexpr ClampConfig DEFAULT_CLAMP_CONFIG{};

SHMSIM_TEMPLATE(Clamp, CLAMP, , typename Low, typename High)
__aicore__ void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Low& low,
                      const High& high, uint32_t count) {
  SHMSIM_LIBRARY_CALL(Clamp, T);
  SHMSIM_MAP(Clamp, Vector{}, lanes_of(src), either<T>(low), either<T>(high));
}

}  // namespace AscendC

#undef SHMSIM_OR_SCALAR
#undef SHMSIM_AND_SCALAR
#undef SHMSIM_WITH_SCALAR
#undef SHMSIM_OF_TWO
#undef SHMSIM_TO_TWO
#undef SHMSIM_OF_THREE
#undef SHMSIM_OF_ONE_WITH_SCRATCH
#undef SHMSIM_OF_ONE
#undef SHMSIM_TWO_RESULTS
#undef SHMSIM_THREE_SOURCES
#undef SHMSIM_ONE_SOURCE
#undef SHMSIM_NEWER
#undef SHMSIM_TEMPLATE
#undef SHMSIM_GELU
#undef SHMSIM_CONFIGURED
#undef SHMSIM_COUNTED
#undef SHMSIM_PLAIN
#undef SHMSIM_COMMON
#undef SHMSIM_POWER
#undef SHMSIM_EXP
#undef SHMSIM_SWIGLU
#undef SHMSIM_BOUND
#undef SHMSIM_BINARY
#undef SHMSIM_UNARY
#undef SHMSIM_MAP
#undef SHMSIM_OPTIONAL
