// The compiler's own calls for the scalar unit.
#pragma once

#include <type_traits>

#include "shmsim/ascendc/basics.h"
#include "shmsim/c_api/engine.h"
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

__aicore__ inline int64_t get_ctrl() { return shmsim::ascendc::c_api::control_word(); }
__aicore__ inline void set_ctrl(uint64_t word) { shmsim::ascendc::c_api::set_control_word(word); }

// Headers of the tile library name these in code that few kernels run.
enum atomic_type_t {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum atomic_op_t { ATOMIC_SUM };
__aicore__ inline void set_st_atomic_cfg(atomic_type_t type, atomic_op_t) {
  if (type != ATOMIC_NONE) {
    shmsim::ascendc::c_api::refuse_argument("set_st_atomic_cfg", "a type for atomic stores");
  }
}
template <typename T>
__aicore__ void st_atomic(T, __gm__ T*) {
  shmsim::ascendc::c_api::refuse_argument("st_atomic", "a word to add as its line is written back");
}

// A hint, whose gain is not modelled.
__aicore__ inline void icache_preload(int64_t /*lines*/) {}
#define PRELOAD(lines) icache_preload(lines)

[[noreturn]] __aicore__ inline void trap() { shmsim::ascendc::trap(); }
