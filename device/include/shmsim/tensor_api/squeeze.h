// Dropping modes of size 1 from a layout or a tensor.
#pragma once

#include "shmsim/tensor_api/tensor.h"

namespace AscendC::Te {

// In a pattern for Squeeze, keeps a mode.
struct Underscore {};
inline constexpr Underscore _;

}  // namespace AscendC::Te

namespace shmsim::tensor_api {

// What is left of a shape's or a stride's mode: a tuple of that one mode, or of none.
struct Squeezed {
  template <typename Mode, typename Shape, typename Mark>
  constexpr auto operator()(const Mode& mode, const Shape& shape, const Mark& mark) const {
    if constexpr (kIsTuple<Mark>) {
      const auto kept = joined(zip(*this, mode, shape, mark));
      using Kept = std::remove_cv_t<decltype(kept)>;
      if constexpr (kRank<Kept> == 0) {
        return kept;
      } else if constexpr (kRank<Kept> == 1 && kDepth<Kept> > 1) {
        return kept;  // A tuple that is left alone takes the place of its level.
      } else {
        return std::tuple<Kept>(kept);
      }
    } else if constexpr (kIs<Mark, 1> && !kIsTuple<Shape> &&
                         (kIs<Shape, 1> || !kIsConstant<Shape>)) {
      return std::tuple<>();
    } else {
      return std::tuple<Mode>(mode);
    }
  }

 private:
  struct Join {
    template <typename Left, typename Right>
    constexpr auto operator()(const Left& left, const Right& right) const {
      return std::tuple_cat(left, right);
    }
  };
  template <typename Tuples>
  static constexpr auto joined(const Tuples& tuples) {
    return fold(Join{}, tuples);
  }
};

template <size_t kMode, size_t... kDropped>
using MarkOf = std::conditional_t<((kMode == kDropped) || ...), Int<1>, AscendC::Te::Underscore>;

template <size_t... kDropped, size_t... kModes>
constexpr auto marks_of(std::index_sequence<kModes...>) {
  return std::tuple<MarkOf<kModes, kDropped...>...>();
}

}  // namespace shmsim::tensor_api

namespace AscendC::Te {

template <typename Marks, typename Sizes, typename Steps, typename Info>
constexpr auto Squeeze(const Layout<Sizes, Steps, Info>& layout, const Marks& marks) {
  constexpr shmsim::tensor_api::Squeezed kSqueezed;
  auto shape = Std::get<0>(kSqueezed(layout.Shape(), layout.Shape(), marks));
  auto stride = Std::get<0>(kSqueezed(layout.Stride(), layout.Shape(), marks));
  return Layout<decltype(shape), decltype(stride), Info>(shape, stride);
}
template <typename Marks, typename Tensor, Std::enable_if_t<IsAttrTensorV<Tensor>, int> = 0>
constexpr auto Squeeze(const Tensor& tensor, const Marks& marks) {
  return MakeTensor(tensor.Engine(), Squeeze(tensor.Layout(), marks));
}
template <size_t... kDropped, typename T>
constexpr auto Squeeze(const T& whole) {
  static_assert(sizeof...(kDropped) > 0 && ((kDropped < T::rank) && ...),
                "Squeeze takes one or more indices of modes of the top level");
  return Squeeze(whole,
                 shmsim::tensor_api::marks_of<kDropped...>(Std::make_index_sequence<T::rank>{}));
}

}  // namespace AscendC::Te
