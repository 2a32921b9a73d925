// What the Tensor API adds to layouts: patterns, measures and slices.
#pragma once

#include "shmsim/ascendc/layout/layout.h"

namespace AscendC::Te {

using AscendC::Coord;
using AscendC::Crd2Idx;
using AscendC::Layout;
using AscendC::MakeCoord;
using AscendC::MakeLayout;
using AscendC::MakeShape;
using AscendC::MakeStride;
using AscendC::Shape;
using AscendC::Stride;

template <typename... Ts>
using Tile = Std::tuple<Ts...>;
template <typename... Ts>
constexpr Tile<Ts...> MakeTile(const Ts&... modes) {
  return MakeShape(modes...);
}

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

template <typename T>
inline constexpr size_t NestingDepthV = shmsim::tensor_api::kDepth<T>;

template <typename T>
inline constexpr bool IsLayoutV = is_layout_v<T>;

template <typename Sizes>
constexpr auto MakeLayout(const Sizes& shape) {
  return MakeLayout(shape, shmsim::tensor_api::row_major(shape, _1{}));
}
template <typename Pattern, typename Trait, typename Sizes, typename Steps>
constexpr auto MakePatternLayout(const Sizes& shape, const Steps& stride) {
  return Layout<Sizes, Steps, Std::tuple<Pattern, Trait>>(shape, stride);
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
