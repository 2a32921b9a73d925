// Layouts: a shape and its strides, which map coordinates to offsets in elements.
#pragma once

#include "shmsim/tensor_api/modes.h"

namespace AscendC::Te {

template <typename... Ts>
using Shape = Std::tuple<Ts...>;
template <typename... Ts>
using Stride = Std::tuple<Ts...>;
template <typename... Ts>
using Coord = Std::tuple<Ts...>;
template <typename... Ts>
using Tile = Std::tuple<Ts...>;

#define SHMSIM_MAKE_TUPLE(Name)                          \
  template <typename... Ts>                              \
  constexpr Name<Ts...> Make##Name(const Ts&... modes) { \
    return Name<Ts...>(modes...);                        \
  }
SHMSIM_MAKE_TUPLE(Shape)
SHMSIM_MAKE_TUPLE(Stride)
SHMSIM_MAKE_TUPLE(Coord)
SHMSIM_MAKE_TUPLE(Tile)
#undef SHMSIM_MAKE_TUPLE

// NOLINTBEGIN(bugprone-reserved-identifier)
using _0 = Std::Int<0>;
using _1 = Std::Int<1>;
using _2 = Std::Int<2>;
using _3 = Std::Int<3>;
using _4 = Std::Int<4>;
using _5 = Std::Int<5>;
using _6 = Std::Int<6>;
using _7 = Std::Int<7>;
using _8 = Std::Int<8>;
using _9 = Std::Int<9>;
using _10 = Std::Int<10>;
using _16 = Std::Int<16>;
using _24 = Std::Int<24>;
using _32 = Std::Int<32>;
using _64 = Std::Int<64>;
using _128 = Std::Int<128>;
using _256 = Std::Int<256>;
using _512 = Std::Int<512>;
using _1024 = Std::Int<1024>;
using _2048 = Std::Int<2048>;
using _4096 = Std::Int<4096>;
// NOLINTEND(bugprone-reserved-identifier)

template <typename T>
inline constexpr size_t NestingDepthV = shmsim::tensor_api::kDepth<T>;

template <typename Place, typename Sizes, typename Steps>
constexpr auto Crd2Idx(const Place& coord, const Sizes& shape, const Steps& stride) {
  return shmsim::tensor_api::Offset{}(coord, shape, stride);
}

// `Info` is a tuple of the pattern and the trait, where the layout was made with them.
template <typename Sizes, typename Steps, typename Info = Std::ignore_t>
struct Layout {
  static constexpr size_t depth = NestingDepthV<Sizes>;
  static constexpr size_t rank = Std::tuple_size_v<Sizes>;

  constexpr Layout(const Sizes& shape = {}, const Steps& stride = {}) : modes_(shape, stride) {}
  // The integer types of a computed mode need not be those that the vendor's library arrives at.
  template <typename OtherSizes, typename OtherSteps,
            typename = Std::enable_if_t<Std::is_convertible_v<OtherSizes, Sizes> &&
                                        Std::is_convertible_v<OtherSteps, Steps>>>
  constexpr Layout(const Layout<OtherSizes, OtherSteps, Info>& other)
      : modes_(other.Shape(), other.Stride()) {}

#define SHMSIM_LAYOUT_PARTS(qualifier)                 \
  constexpr auto& layout() qualifier { return *this; } \
  template <size_t... kPath>                           \
  constexpr auto& Get() qualifier {                    \
    return shmsim::tensor_api::at<kPath...>(modes_);   \
  }                                                    \
  template <size_t... kPath>                           \
  constexpr auto& Shape() qualifier {                  \
    return Get<0, kPath...>();                         \
  }                                                    \
  template <size_t... kPath>                           \
  constexpr auto& Stride() qualifier {                 \
    return Get<1, kPath...>();                         \
  }
  SHMSIM_LAYOUT_PARTS()
  SHMSIM_LAYOUT_PARTS(const)
#undef SHMSIM_LAYOUT_PARTS

  template <typename Place>
  constexpr auto operator()(const Place& coord) const {
    return Crd2Idx(coord, Shape(), Stride());
  }
  template <size_t... kPath>
  constexpr auto Rank() const {
    using namespace shmsim::tensor_api;
    return Int<kRank<At<Sizes, kPath...>>>{};
  }
  template <size_t... kModes>
  constexpr auto Size() const {
    using namespace shmsim::tensor_api;
    return size_of(choose<kModes...>(Shape()));
  }
  template <size_t... kModes>
  constexpr auto Capacity() const {
    using namespace shmsim::tensor_api;
    return capacity_of(choose<kModes...>(Shape()), choose<kModes...>(Stride()));
  }

 private:
  Std::tuple<Sizes, Steps> modes_;
};

template <typename T>
inline constexpr bool IsLayoutV = false;
template <typename... Parts>
inline constexpr bool IsLayoutV<Layout<Parts...>> = true;
template <typename T>
inline constexpr bool IsLayoutV<const T> = IsLayoutV<T>;

template <typename Sizes, typename Steps>
constexpr auto MakeLayout(const Sizes& shape, const Steps& stride) {
  return Layout<Sizes, Steps>(shape, stride);
}
template <typename Sizes>
constexpr auto MakeLayout(const Sizes& shape) {
  return MakeLayout(shape, shmsim::tensor_api::row_major(shape, _1{}));
}
template <typename Pattern, typename Trait, typename Sizes, typename Steps>
constexpr auto MakePatternLayout(const Sizes& shape, const Steps& stride) {
  return Layout<Sizes, Steps, Std::tuple<Pattern, Trait>>(shape, stride);
}

template <typename Place, typename... Parts>
constexpr auto Crd2Idx(const Place& coord, const Layout<Parts...>& layout) {
  return layout(coord);
}

template <size_t... kPath, typename... Ts>
constexpr auto Get(const Std::tuple<Ts...>& modes) {
  return shmsim::tensor_api::at<kPath...>(modes);
}
template <size_t... kPath, typename... Parts>
constexpr auto Get(const Layout<Parts...>& layout) {
  using shmsim::tensor_api::as_tuple;
  return MakeLayout(as_tuple(Get<kPath...>(layout.Shape())),
                    as_tuple(Get<kPath...>(layout.Stride())));
}
template <size_t... kModes, typename... Parts>
constexpr auto Select(const Layout<Parts...>& layout) {
  using shmsim::tensor_api::choose;
  return MakeLayout(choose<kModes...>(layout.Shape()), choose<kModes...>(layout.Stride()));
}

// One index gives that mode, and several give a tuple of theirs.
#define SHMSIM_GET_PART(Part)                                      \
  template <size_t... kModes, typename... Parts>                   \
  constexpr auto Get##Part(const Layout<Parts...>& layout) {       \
    if constexpr (sizeof...(kModes) == 1) {                        \
      return Get<kModes...>(layout.Part());                        \
    } else {                                                       \
      return shmsim::tensor_api::choose<kModes...>(layout.Part()); \
    }                                                              \
  }
SHMSIM_GET_PART(Shape)
SHMSIM_GET_PART(Stride)
#undef SHMSIM_GET_PART

template <size_t... kPath, typename... Parts>
constexpr auto Rank(const Layout<Parts...>& layout) {
  return layout.template Rank<kPath...>();
}
template <size_t... kModes, typename... Parts>
constexpr auto Size(const Layout<Parts...>& layout) {
  return layout.template Size<kModes...>();
}
template <size_t... kModes, typename... Parts>
constexpr auto Capacity(const Layout<Parts...>& layout) {
  return layout.template Capacity<kModes...>();
}
template <size_t... kModes, typename... Parts>
constexpr auto Coshape(const Layout<Parts...>& layout) {
  return shmsim::tensor_api::span_of(GetShape<kModes...>(layout), GetStride<kModes...>(layout));
}
template <size_t... kModes, typename... Parts>
constexpr auto Cosize(const Layout<Parts...>& layout) {
  return Coshape<kModes...>(layout);
}

// `wanted` is a shape, or a layout whose shape counts.
template <typename Place, typename Sizes, typename Steps, typename Info, typename Wanted>
constexpr auto MakeSliceLayout(const Place& coord, const Layout<Sizes, Steps, Info>& layout,
                               const Wanted& wanted) {
  if constexpr (IsLayoutV<Wanted>) {
    return MakeSliceLayout(coord, layout, wanted.Shape());
  } else {
    const auto shape = shmsim::tensor_api::SliceShape{}(layout.Shape(), coord, wanted);
    return Layout<Std::remove_cv_t<decltype(shape)>, Steps, Info>(shape, layout.Stride());
  }
}

// Names one number of a matrix's layout: part 0 lies within a fractal, and part 1 counts fractals.
struct AttrInfo {
  using Shape = _0;
  using Stride = _1;
  using Row = _0;
  using Column = _1;
};

template <typename Attribute, typename Axis, size_t kPart = 1, typename... Parts>
constexpr auto GetElement(const Layout<Parts...>& layout) {
  const auto mode = layout.template Get<Attribute::value, Axis::value>();
  if constexpr (Std::is_tuple_v<decltype(mode)>) {
    return Std::get<kPart>(mode);
  } else {
    static_assert(kPart == 1, "a layout without fractals has no inner part");
    return mode;
  }
}
template <typename... Parts>
constexpr auto GetTotalRowShape(const Layout<Parts...>& layout) {
  return Size<0>(layout);
}
template <typename... Parts>
constexpr auto GetTotalColumnShape(const Layout<Parts...>& layout) {
  return Size<1>(layout);
}

}  // namespace AscendC::Te
