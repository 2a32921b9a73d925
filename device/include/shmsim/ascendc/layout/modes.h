// Arithmetic on the modes of shapes, strides and coordinates. A mode is a number, a constant
// Std::Int, or a tuple of modes. What is computed from constants alone is again a constant.
#pragma once

#include "shmsim/ascendc/traits.h"

namespace shmsim::tensor_api {

using AscendC::Std::ceil_align;
using AscendC::Std::ceil_division;
using AscendC::Std::Int;

template <typename T>
inline constexpr bool kIsTuple = AscendC::Std::is_tuple_v<AscendC::Std::remove_cvref_t<T>>;

template <typename T>
inline constexpr bool kIsConstant = false;
template <typename T, T kValue>
inline constexpr bool kIsConstant<std::integral_constant<T, kValue>> = true;

template <typename T, size_t kValue>
inline constexpr bool kIs = AscendC::Std::is_constant<kValue, T>::value;

template <typename T>
inline constexpr size_t kRank = 1;
template <typename... Ts>
inline constexpr size_t kRank<std::tuple<Ts...>> = sizeof...(Ts);

#define SHMSIM_MODE_ARITHMETIC(name, result)          \
  template <typename A, typename B>                   \
  constexpr auto name(A left, B right) {              \
    if constexpr (kIsConstant<A> && kIsConstant<B>) { \
      return Int<name(+A::value, +B::value)>{};       \
    } else {                                          \
      const decltype(left + right) a = left;          \
      const decltype(left + right) b = right;         \
      return result;                                  \
    }                                                 \
  }
SHMSIM_MODE_ARITHMETIC(plus, a + b)
SHMSIM_MODE_ARITHMETIC(minus, a - b)
SHMSIM_MODE_ARITHMETIC(times, (a * b))
SHMSIM_MODE_ARITHMETIC(remainder, a % b)
SHMSIM_MODE_ARITHMETIC(least, b < a ? b : a)
SHMSIM_MODE_ARITHMETIC(most, a < b ? b : a)
#undef SHMSIM_MODE_ARITHMETIC

// Offsets into GM pass 32 bits where no size or stride does.
template <typename T>
constexpr auto widened(T value) {
  if constexpr (kIsConstant<T>) {
    return value;
  } else {
    return static_cast<int64_t>(value);
  }
}

template <typename T>
constexpr auto as_tuple(const T& mode) {
  if constexpr (kIsTuple<T>) {
    return mode;
  } else {
    return std::tuple<T>(mode);
  }
}

// Each index goes one level deeper.
template <typename T>
constexpr T& descend(T& mode, std::index_sequence<>) {
  return mode;
}
template <typename T, size_t kFirst, size_t... kRest>
constexpr auto& descend(T& mode, std::index_sequence<kFirst, kRest...>) {
  return descend(std::get<kFirst>(mode), std::index_sequence<kRest...>{});
}
template <size_t... kPath, typename T>
constexpr auto& at(T& mode) {
  return descend(mode, std::index_sequence<kPath...>{});
}
template <typename T, size_t... kPath>
using At = std::decay_t<decltype(at<kPath...>(std::declval<T&>()))>;

// A tuple of these modes of the top level; all of them if none is named.
template <size_t... kModes, typename T>
constexpr auto choose(const T& modes) {
  if constexpr (sizeof...(kModes) == 0) {
    return modes;
  } else {
    return std::make_tuple(std::get<kModes>(modes)...);
  }
}

template <size_t kIndex, typename Visit, typename... Tuples>
constexpr auto visit_mode(const Visit& visit, const Tuples&... tuples) {
  return visit(std::get<kIndex>(tuples)...);
}
template <size_t... kIndices, typename Visit, typename... Tuples>
constexpr auto visit_modes(std::index_sequence<kIndices...>, const Visit& visit,
                           const Tuples&... tuples) {
  return std::make_tuple(visit_mode<kIndices>(visit, tuples...)...);
}
// The tuple of `visit(mode...)`, for the modes that stand at the same place in each tuple.
template <typename Visit, typename First, typename... Rest>
constexpr auto zip(const Visit& visit, const First& first, const Rest&... rest) {
  static_assert(((kIsTuple<Rest> && kRank<Rest> == kRank<First>) && ...),
                "shapes, strides and coordinates that go together must be nested alike");
  return visit_modes(std::make_index_sequence<kRank<First>>{}, visit, first, rest...);
}

template <size_t kFrom = 0, typename Join, typename T>
constexpr auto fold(const Join& join, const T& modes) {
  if constexpr (kFrom + 1 == kRank<T>) {
    return std::get<kFrom>(modes);
  } else {
    return join(std::get<kFrom>(modes), fold<kFrom + 1>(join, modes));
  }
}

#define SHMSIM_FUNCTOR(Name, function)                    \
  struct Name {                                           \
    template <typename... Ts>                             \
    constexpr auto operator()(const Ts&... modes) const { \
      return function(modes...);                          \
    }                                                     \
  };
SHMSIM_FUNCTOR(Plus, plus)
SHMSIM_FUNCTOR(Times, times)
SHMSIM_FUNCTOR(Most, most)
#undef SHMSIM_FUNCTOR

// Joins `measure(leaf...)` over all the leaves of modes that are nested alike.
template <typename Join, typename Measure>
struct OverLeaves {
  template <typename First, typename... Rest>
  constexpr auto operator()(const First& first, const Rest&... rest) const {
    if constexpr (kIsTuple<First>) {
      return fold(Join{}, zip(*this, first, rest...));
    } else {
      return Measure{}(first, rest...);
    }
  }
};

struct Itself {
  template <typename T>
  constexpr T operator()(T size) const {
    return size;
  }
};
struct LastOffset {
  template <typename Size, typename Step>
  constexpr auto operator()(Size size, Step step) const {
    return times(minus(size, Int<1>{}), step);
  }
};

template <typename Shape>
constexpr auto size_of(const Shape& shape) {
  return OverLeaves<Times, Itself>{}(shape);
}
template <typename Shape, typename Stride>
constexpr auto capacity_of(const Shape& shape, const Stride& stride) {
  return OverLeaves<Most, Times>{}(shape, stride);
}
template <typename Shape, typename Stride>
constexpr auto span_of(const Shape& shape, const Stride& stride) {
  return plus(OverLeaves<Plus, LastOffset>{}(shape, stride), Int<1>{});
}

template <typename T>
inline constexpr size_t kDepth = 0;
template <typename... Ts>
inline constexpr size_t kDepth<std::tuple<Ts...>> =
    1 + fold(Most{}, std::make_tuple(size_t{0}, kDepth<Ts>...));

// The offset of a coordinate. One number for a nested mode runs through its first part fastest.
struct Offset {
  template <size_t kFrom = 0, typename Coord, typename Shape, typename Stride>
  constexpr auto operator()(const Coord& coord, const Shape& shape, const Stride& stride) const {
    if constexpr (kIsTuple<Coord>) {
      return fold(Plus{}, zip(*this, coord, shape, stride));
    } else if constexpr (!kIsTuple<Shape>) {
      return times(widened(coord), widened(stride));
    } else if constexpr (kFrom + 1 == kRank<Shape>) {
      return (*this)(coord, std::get<kFrom>(shape), std::get<kFrom>(stride));
    } else {
      const auto size = size_of(std::get<kFrom>(shape));
      return plus((*this)(remainder(coord, size), std::get<kFrom>(shape), std::get<kFrom>(stride)),
                  operator()<kFrom + 1>(AscendC::Std::divide(coord, size), shape, stride));
    }
  }
};

// The shape of a slice: what is wanted, as far as the whole reaches from the coordinate. A mode of
// fractals keeps its inner size, and so grows to whole fractals.
struct SliceShape {
  template <typename Shape, typename Coord, typename Wanted>
  constexpr auto operator()(const Shape& shape, const Coord& coord, const Wanted& wanted) const {
    if constexpr (!kIsTuple<Shape>) {
      return least(minus(shape, coord), size_of(wanted));
    } else if constexpr (kIsTuple<Coord> && kIsTuple<Wanted>) {
      return zip(*this, shape, coord, wanted);
    } else {
      static_assert(kRank<Shape> == 2 && kDepth<Shape> == 1,
                    "one number can slice only a mode of two parts, an inner and an outer");
      const auto inner = std::get<0>(shape);
      const auto start = Offset{}(coord, shape, std::make_tuple(Int<1>{}, inner));
      return std::make_tuple(inner, ceil_division((*this)(size_of(shape), start, wanted), inner));
    }
  }
};

// The strides of a shape whose last mode runs fastest, in steps of `unit`.
template <size_t kFrom, typename Shape>
constexpr auto size_from(const Shape& shape) {
  if constexpr (kFrom == kRank<Shape>) {
    return Int<1>{};
  } else {
    return times(size_of(std::get<kFrom>(shape)), size_from<kFrom + 1>(shape));
  }
}
template <typename Shape, typename Unit>
constexpr auto row_major(const Shape& shape, Unit unit);
template <typename Shape, typename Unit, size_t... kModes>
constexpr auto row_major(const Shape& shape, Unit unit, std::index_sequence<kModes...>) {
  return std::make_tuple(
      row_major(std::get<kModes>(shape), times(size_from<kModes + 1>(shape), unit))...);
}
template <typename Shape, typename Unit>
constexpr auto row_major(const Shape& shape, Unit unit) {
  if constexpr (kIsTuple<Shape>) {
    static_assert(!kIsTuple<At<Shape, 0>>,
                  "shmsim does not simulate MakeLayout of a nested shape without strides, whose "
                  "order the vendor does not publish; give the strides, or use MakeFrameLayout");
    return row_major(shape, unit, std::make_index_sequence<kRank<Shape>>{});
  } else {
    return unit;
  }
}

}  // namespace shmsim::tensor_api
