// The compiler's own calls for the scalar unit.
#pragma once

#include <type_traits>

#include "shmsim/ascendc/basics.h"
#include "utils/debug/asc_assert.h"

namespace shmsim::ascendc {

template <typename T>
inline constexpr bool kIsNumber = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                                  std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

template <typename T, typename U, typename... None>
using CommonNumber =
    std::enable_if_t<kIsNumber<T> && kIsNumber<U> && sizeof...(None) == 0, std::common_type<T, U>>;

}  // namespace shmsim::ascendc

// The empty pack lets any other template of the name win, a program's own or the C++ library's.
#define SHMSIM_EXTREME(name, beats)                                                         \
  template <typename T, typename U, typename... None,                                       \
            typename Common = typename shmsim::ascendc::CommonNumber<T, U, None...>::type>  \
  __aicore__ inline Common(name)(T left, U right, None...) {                                \
    return Common(right) beats Common(left) || left != left ? Common(right) : Common(left); \
  }
SHMSIM_EXTREME(min, <)
SHMSIM_EXTREME(max, >)
#undef SHMSIM_EXTREME

template <typename T, typename... None, typename = std::enable_if_t<std::is_same_v<T, float>>>
__aicore__ inline T(sqrt)(T value, None...) {
  return __builtin_sqrtf(value);
}

constexpr uint64_t sbitset0(uint64_t word, int64_t bit) { return word & ~(uint64_t{1} << bit); }
constexpr uint64_t sbitset1(uint64_t word, int64_t bit) { return word | uint64_t{1} << bit; }

// A hint, whose gain is not modelled.
__aicore__ inline void icache_preload(int64_t /*lines*/) {}
#define PRELOAD(lines) icache_preload(lines)

[[noreturn]] __aicore__ inline void trap() { shmsim::ascendc::trap(); }
