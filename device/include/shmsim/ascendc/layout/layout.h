// Layouts: a shape and its strides, which map coordinates to offsets in elements. The Tensor API
// has the same ones, so that a program may use both namespaces.
#pragma once

#include "shmsim/ascendc/layout/modes.h"

namespace AscendC {

template <typename... Ts>
using Shape = Std::tuple<Ts...>;
template <typename... Ts>
using Stride = Std::tuple<Ts...>;
template <typename... Ts>
using Coord = Std::tuple<Ts...>;

#define SHMSIM_MAKE_TUPLE(Name)                          \
  template <typename... Ts>                              \
  constexpr Name<Ts...> Make##Name(const Ts&... modes) { \
    return Name<Ts...>(modes...);                        \
  }
SHMSIM_MAKE_TUPLE(Shape)
SHMSIM_MAKE_TUPLE(Stride)
SHMSIM_MAKE_TUPLE(Coord)
#undef SHMSIM_MAKE_TUPLE

template <typename Place, typename Sizes, typename Steps>
constexpr auto Crd2Idx(const Place& coord, const Sizes& shape, const Steps& stride) {
  return shmsim::tensor_api::Offset{}(coord, shape, stride);
}

// `Info` is a tuple of the pattern and the trait, where the layout was made with them.
template <typename Sizes, typename Steps, typename Info = Std::ignore_t>
struct Layout {
  static constexpr size_t depth = shmsim::tensor_api::kDepth<Sizes>;
  static constexpr size_t rank = Std::tuple_size_v<Sizes>;

  constexpr Layout(const Sizes& shape = {}, const Steps& stride = {}) : modes_(shape, stride) {}
  // The integer types of a computed mode need not be those that the vendor's library arrives at.
  template <typename OtherSizes, typename OtherSteps,
            typename = Std::enable_if_t<Std::is_convertible_v<OtherSizes, Sizes> &&
                                        Std::is_convertible_v<OtherSteps, Steps>>>
  constexpr Layout(const Layout<OtherSizes, OtherSteps, Info>& other)
      : modes_(other.Shape(), other.Stride()) {}

#define SHMSIM_LAYOUT_PARTS(qualifier)                                  \
  constexpr auto& GetShape() qualifier { return Std::get<0>(modes_); }  \
  constexpr auto& GetStride() qualifier { return Std::get<1>(modes_); } \
  constexpr auto& layout() qualifier { return *this; }                  \
  template <size_t... kPath>                                            \
  constexpr auto& Get() qualifier {                                     \
    return shmsim::tensor_api::at<kPath...>(modes_);                    \
  }                                                                     \
  template <size_t... kPath>                                            \
  constexpr auto& Shape() qualifier {                                   \
    return Get<0, kPath...>();                                          \
  }                                                                     \
  template <size_t... kPath>                                            \
  constexpr auto& Stride() qualifier {                                  \
    return Get<1, kPath...>();                                          \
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
    return Std::Int<shmsim::tensor_api::kRank<shmsim::tensor_api::At<Sizes, kPath...>>>{};
  }
  template <size_t... kModes>
  constexpr auto Size() const {
    return shmsim::tensor_api::size_of(shmsim::tensor_api::choose<kModes...>(Shape()));
  }
  template <size_t... kModes>
  constexpr auto Capacity() const {
    return shmsim::tensor_api::capacity_of(shmsim::tensor_api::choose<kModes...>(Shape()),
                                           shmsim::tensor_api::choose<kModes...>(Stride()));
  }

 private:
  Std::tuple<Sizes, Steps> modes_;
};

template <typename T>
struct is_layout : Std::false_type {};
template <typename... Parts>
struct is_layout<Layout<Parts...>> : Std::true_type {};
template <typename T>
struct is_layout<const T> : is_layout<T> {};
template <typename T>
inline constexpr bool is_layout_v = is_layout<T>::value;

template <typename Sizes, typename Steps>
constexpr auto MakeLayout(const Sizes& shape, const Steps& stride) {
  return Layout<Sizes, Steps>(shape, stride);
}

template <typename Place, typename... Parts>
constexpr auto Crd2Idx(const Place& coord, const Layout<Parts...>& layout) {
  return layout(coord);
}

}  // namespace AscendC
