// The vendor's small standard library. Its traits are those of the real one.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

#include "shmsim/ascendc/basics.h"

namespace AscendC {
namespace Std {

#define SHMSIM_TYPE_TRAIT(name) \
  using std::name;              \
  using std::name##_t;
SHMSIM_TYPE_TRAIT(add_const)
SHMSIM_TYPE_TRAIT(add_cv)
SHMSIM_TYPE_TRAIT(add_lvalue_reference)
SHMSIM_TYPE_TRAIT(add_pointer)
SHMSIM_TYPE_TRAIT(add_rvalue_reference)
SHMSIM_TYPE_TRAIT(add_volatile)
SHMSIM_TYPE_TRAIT(conditional)
SHMSIM_TYPE_TRAIT(decay)
SHMSIM_TYPE_TRAIT(enable_if)
SHMSIM_TYPE_TRAIT(remove_const)
SHMSIM_TYPE_TRAIT(remove_cv)
SHMSIM_TYPE_TRAIT(remove_extent)
SHMSIM_TYPE_TRAIT(remove_pointer)
SHMSIM_TYPE_TRAIT(remove_reference)
SHMSIM_TYPE_TRAIT(remove_volatile)
SHMSIM_TYPE_TRAIT(tuple_element)
#undef SHMSIM_TYPE_TRAIT

#define SHMSIM_VALUE_TRAIT(name) \
  using std::name;               \
  using std::name##_v;
SHMSIM_VALUE_TRAIT(is_array)
SHMSIM_VALUE_TRAIT(is_base_of)
SHMSIM_VALUE_TRAIT(is_class)
SHMSIM_VALUE_TRAIT(is_const)
SHMSIM_VALUE_TRAIT(is_convertible)
SHMSIM_VALUE_TRAIT(is_function)
SHMSIM_VALUE_TRAIT(is_integral)
SHMSIM_VALUE_TRAIT(is_pointer)
SHMSIM_VALUE_TRAIT(is_reference)
SHMSIM_VALUE_TRAIT(is_same)
SHMSIM_VALUE_TRAIT(is_union)
SHMSIM_VALUE_TRAIT(is_void)
SHMSIM_VALUE_TRAIT(tuple_size)
#undef SHMSIM_VALUE_TRAIT

using std::bool_constant;
using std::declval;
using std::false_type;
using std::forward;
using std::forward_as_tuple;
using std::get;
using std::index_sequence;
using std::integral_constant;
using std::make_index_sequence;
using std::make_tuple;
using std::move;
using std::tie;
using std::true_type;
using std::tuple;
using std::void_t;

template <typename T, typename U>
using IsSame = is_same<T, U>;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <typename T, T... values>
using IntegerSequence = std::integer_sequence<T, values...>;
template <typename T, T count>
using MakeIntegerSequence = std::make_integer_sequence<T, count>;

// Stands where a template is given no type.
struct ignore_t {
  template <typename T>
  constexpr const ignore_t& operator=(const T&) const {
    return *this;
  }
};
inline constexpr ignore_t ignore;

template <typename T, typename U>
using IsSame = is_same<T, U>;

template <typename T>
using remove_cvref = remove_cv<remove_reference_t<T>>;
template <typename T>
using remove_cvref_t = typename remove_cvref<T>::type;

template <typename T>
inline constexpr bool is_tuple_v = false;
template <typename... Ts>
inline constexpr bool is_tuple_v<tuple<Ts...>> = true;
template <typename T>
inline constexpr bool is_tuple_v<const T> = is_tuple_v<T>;
template <typename T>
using is_tuple = bool_constant<is_tuple_v<T>>;

// Whether a type is the constant `value`.
template <auto value, typename T>
struct is_constant : false_type {};
template <auto value, typename T, T own>
struct is_constant<value, integral_constant<T, own>> : bool_constant<own == static_cast<T>(value)> {
};
template <auto value, typename T>
struct is_constant<value, const T> : is_constant<value, T> {};
template <auto value, typename T>
struct is_constant<value, T&> : is_constant<value, T> {};

template <typename T, typename... Choices>
inline constexpr bool is_one_of_v = (is_same_v<T, Choices> || ...);
template <typename T, typename... Choices>
using is_one_of = bool_constant<is_one_of_v<T, Choices...>>;
template <typename T>
inline constexpr bool is_floating_point_v =
    is_one_of_v<remove_cv_t<T>, half, float, double, long double>;
template <typename T>
using is_floating_point = bool_constant<is_floating_point_v<T>>;

template <typename T, typename U>
constexpr auto min(const T& left, const U& right) {
  return right < left ? right : left;
}
template <typename T, typename U>
constexpr auto max(const T& left, const U& right) {
  return left < right ? right : left;
}

// Of two constants, each gives a constant.
#define SHMSIM_QUOTIENT(name, result)                  \
  template <typename T, typename U>                    \
  constexpr auto name(const T& value, const U& unit) { \
    return result;                                     \
  }                                                    \
  template <size_t value, size_t unit>                 \
  constexpr Int<result> name(Int<value>, Int<unit>) {  \
    return {};                                         \
  }
SHMSIM_QUOTIENT(divide, value / unit)
SHMSIM_QUOTIENT(ceil_division, (value + unit - 1) / unit)
SHMSIM_QUOTIENT(ceil_align, (value + unit - 1) / unit * unit)
#undef SHMSIM_QUOTIENT

template <typename T>
__aicore__ inline T abs(T value) {
  return value <= T(0) ? T(0) - value : value;
}
template <typename T>
__aicore__ inline T sqrt(T value) {
  return static_cast<T>(__builtin_sqrt(static_cast<double>(value)));
}

}  // namespace Std

template <typename T, typename U>
using IsSameType = std::is_same<T, U>;
template <bool condition, typename T, typename U>
using Conditional = std::conditional<condition, T, U>;

template <typename T, typename... Choices>
constexpr bool SupportType() {
  return Std::is_one_of_v<T, Choices...>;
}

}  // namespace AscendC
