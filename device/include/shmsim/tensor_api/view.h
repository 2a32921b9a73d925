// From a tensor's types and layout to the untyped view of it.
#pragma once

#include "shmsim/tensor_api/frame.h"
#include "shmsim/tensor_api/tensor.h"

namespace shmsim::tensor_api {

template <typename Tensor>
using Value = typename Tensor::valueType;

template <typename Tensor, typename... Memories>
inline constexpr bool kIsIn =
    AscendC::Std::is_one_of_v<AscendC::Te::GetMemLocation<Tensor>, Memories...>;

template <typename Tensor>
constexpr auto frame_of() {
  using Pattern = AscendC::Te::GetLayoutPattern<typename Tensor::layoutType>;
  if constexpr (std::is_same_v<Pattern, AscendC::Std::ignore_t>) {
    static_assert(ascendc::kSimulated<Tensor>,
                  "the layout has no pattern; make it with MakeFrameLayout or MakePatternLayout");
    return RowMajor{};
  } else {
    return typename Pattern::Frame{};
  }
}
template <typename Tensor>
inline constexpr Format kFormatOf = decltype(frame_of<Tensor>())::kFormat;
template <typename Tensor>
inline constexpr bool kIsImage = decltype(frame_of<Tensor>())::kSizes > 2;

template <typename Tensor>
__aicore__ inline ascendc::Operand operand_of(const Tensor& tensor) {
  constexpr auto kUncached = static_cast<uint8_t>(AscendC::Te::CacheMode::CACHE_MODE_DISABLE);
  return {reinterpret_cast<uintptr_t>(tensor.Data().Get()), 0,
          AscendC::Te::GetMemLocation<Tensor>::kPosition,
          tensor.Engine().GetCacheMode() == kUncached};
}

template <typename Shape, typename Stride>
constexpr Axis axis_of(const Shape& shape, const Stride& stride) {
  if constexpr (kIsTuple<Shape>) {
    static_assert(kRank<Shape> == 2 && kDepth<Shape> == 1,
                  "a copy takes a matrix or one batch of matrices; Squeeze drops other modes");
    return {static_cast<int64_t>(at<0>(shape)), static_cast<int64_t>(at<1>(shape)),
            static_cast<int64_t>(at<0>(stride)), static_cast<int64_t>(at<1>(stride))};
  } else {
    return {1, static_cast<int64_t>(shape), 0, static_cast<int64_t>(stride)};
  }
}

template <typename Shape, typename Stride>
constexpr void describe_matrix(View& view, const Shape& shape, const Stride& stride) {
  static_assert(kRank<Shape> == 2,
                "a copy takes a matrix or one batch of matrices; Squeeze drops other modes");
  if constexpr (is_batch<Shape>()) {
    static_assert(!is_batch<At<Shape, 1>>(), "a copy takes one level of batches");
    view.matrices = at<0>(shape);
    view.matrix_stride = at<0>(stride);
    describe_matrix(view, at<1>(shape), at<1>(stride));
  } else {
    view.rows = axis_of(at<0>(shape), at<0>(stride));
    view.columns = axis_of(at<1>(shape), at<1>(stride));
  }
}

template <typename Map, typename Shape, typename Stride>
constexpr void describe_image(View& view, const Shape& shape, const Stride& stride) {
  constexpr size_t kHeight = Map::kHeight;
  constexpr size_t kChannels = Map::kChannels;
  view.matrices = at<0>(shape);
  view.matrix_stride = at<0>(stride);
  view.rows = axis_of(choose<kHeight + 1, kHeight>(shape), choose<kHeight + 1, kHeight>(stride));
  if constexpr (Map::kFormat == Format::nz) {
    view.columns = axis_of(choose<4, kChannels>(shape), choose<4, kChannels>(stride));
  } else {
    view.columns = axis_of(at<kChannels>(shape), at<kChannels>(stride));
  }
}

template <typename Tensor>
__aicore__ inline View view_of(const Tensor& tensor) {
  View view = {operand_of(tensor), element_type_of<Value<Tensor>>, kFormatOf<Tensor>, {}, {}};
  if constexpr (kIsImage<Tensor>) {
    describe_image<decltype(frame_of<Tensor>())>(view, tensor.Shape(), tensor.Stride());
  } else {
    describe_matrix(view, tensor.Shape(), tensor.Stride());
  }
  return view;
}

}  // namespace shmsim::tensor_api
