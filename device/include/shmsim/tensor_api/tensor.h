// Tensors: a pointer and a layout. They own nothing, and a slice is another view of the same bytes.
#pragma once

#include "shmsim/ascendc/tensor.h"
#include "shmsim/tensor_api/layout.h"
#include "shmsim/tensor_api/pointer.h"

namespace AscendC::Te {

enum class CacheMode : uint8_t {
  CACHE_MODE_NORMAL = 0,
  CACHE_MODE_DISABLE = 4,
  CACHE_MODE_LAST,
  CACHE_MODE_PERSISTENT,
};

template <typename Iterator>
struct ViewEngine {
  using iterator = Iterator;
  using reference = typename Iterator::reference;
  using elementType = typename Iterator::elementType;
  using valueType = typename Iterator::valueType;

  constexpr ViewEngine(Iterator start = {}) : start_(start) {}

  constexpr const Iterator& Begin() const { return start_; }
  constexpr Iterator& Begin() { return start_; }
  constexpr uint8_t GetCacheMode() const { return static_cast<uint8_t>(mode_); }
  constexpr void SetCacheMode(CacheMode mode) { mode_ = mode; }
  constexpr ViewEngine operator+(int64_t offset) const {
    ViewEngine rest(start_ + offset);
    rest.mode_ = mode_;
    return rest;
  }

 private:
  Iterator start_;
  CacheMode mode_ = CacheMode::CACHE_MODE_NORMAL;
};

template <typename EngineType, typename LayoutType>
struct TensorAttribute {};

// These are the templates of the basic interface, so a program may use both namespaces.
using AscendC::GlobalTensor;
using AscendC::LocalTensor;

template <typename EngineType, typename LayoutType>
using TensorOf =
    Std::conditional_t<Std::is_same_v<typename EngineType::iterator::ptrPattern, Location::GM>,
                       GlobalTensor<TensorAttribute<EngineType, LayoutType>>,
                       LocalTensor<TensorAttribute<EngineType, LayoutType>>>;

}  // namespace AscendC::Te

namespace shmsim::tensor_api {

template <typename EngineType, typename LayoutType>
class BaseTensor {
 public:
  using iterator = typename EngineType::iterator;
  using valueType = typename EngineType::valueType;
  using elementType = typename EngineType::elementType;
  using reference = typename EngineType::reference;
  using engineType = EngineType;
  using layoutType = LayoutType;
  static constexpr int rank = LayoutType::rank;

  constexpr BaseTensor() {}
  constexpr BaseTensor(const EngineType& engine, const LayoutType& layout)
      : engine_(engine), layout_(layout) {}

  constexpr auto& Tensor() const {
    return static_cast<const AscendC::Te::TensorOf<EngineType, LayoutType>&>(*this);
  }
  constexpr const EngineType& Engine() const { return engine_; }
  constexpr EngineType& Engine() { return engine_; }
  constexpr const iterator& Data() const { return engine_.Begin(); }
  constexpr iterator& Data() { return engine_.Begin(); }
  constexpr const LayoutType& Layout() const { return layout_; }
  constexpr auto& Shape() const { return layout_.Shape(); }
  constexpr auto& Stride() const { return layout_.Stride(); }
  constexpr auto Size() const { return layout_.Size(); }
  constexpr auto Capacity() const { return layout_.Capacity(); }

  template <typename Place>
  __aicore__ reference operator[](const Place& coord) const {
    return Data()[layout_(coord)];
  }

  template <typename Place, typename Wanted>
  constexpr auto Slice(const Place& coord, const Wanted& wanted) const {
    auto layout = AscendC::Te::MakeSliceLayout(coord, layout_, wanted);
    return AscendC::Te::TensorOf<EngineType, decltype(layout)>(engine_ + layout_(coord), layout);
  }

  // All that lies from the coordinate on.
  template <typename Place>
  constexpr auto operator()(const Place& coord) const {
    return Slice(coord, Shape());
  }
  template <typename First, typename Second, typename... Rest>
  constexpr auto operator()(const First& first, const Second& second, const Rest&... rest) const {
    return (*this)(std::make_tuple(first, second, rest...));
  }

 private:
  EngineType engine_;
  LayoutType layout_;
};

}  // namespace shmsim::tensor_api

namespace AscendC {

// clang takes an inherited constructor for host code.
#define SHMSIM_CONSTRUCTORS(Name)                                                                  \
  constexpr Name() {}                                                                              \
  constexpr Name(const EngineType& engine, const LayoutType& layout)                               \
      : Name::BaseTensor(engine, layout) {}                                                        \
  template <typename Other, typename = Std::enable_if_t<Std::is_convertible_v<Other, LayoutType>>> \
  constexpr Name(const Name<Te::TensorAttribute<EngineType, Other>>& other)                        \
      : Name(other.Engine(), other.Layout()) {}

template <typename EngineType, typename LayoutType>
class LocalTensor<Te::TensorAttribute<EngineType, LayoutType>>
    : public shmsim::tensor_api::BaseTensor<EngineType, LayoutType> {
 public:
  SHMSIM_CONSTRUCTORS(LocalTensor)
};

template <typename EngineType, typename LayoutType>
class GlobalTensor<Te::TensorAttribute<EngineType, LayoutType>>
    : public shmsim::tensor_api::BaseTensor<EngineType, LayoutType> {
 public:
  SHMSIM_CONSTRUCTORS(GlobalTensor)

  constexpr void SetL2CacheHint(Te::CacheMode mode) { this->Engine().SetCacheMode(mode); }
};
#undef SHMSIM_CONSTRUCTORS

}  // namespace AscendC

namespace AscendC::Te {

template <typename T>
inline constexpr bool IsAttrTensorV = false;
template <template <typename> class Tensor, typename... Parts>
inline constexpr bool IsAttrTensorV<Tensor<TensorAttribute<Parts...>>> = true;
template <typename T>
inline constexpr bool IsAttrTensorV<const T> = IsAttrTensorV<T>;
template <typename T>
inline constexpr bool IsAttrTensorV<T&> = IsAttrTensorV<T>;

template <typename Tensor>
using GetMemLocation = typename Std::remove_cvref_t<Tensor>::iterator::ptrPattern;

template <typename Iterator, typename... Parts>
constexpr auto MakeTensor(const ViewEngine<Iterator>& engine, const Layout<Parts...>& layout) {
  return TensorOf<ViewEngine<Iterator>, Layout<Parts...>>(engine, layout);
}
template <typename Memory, typename Pointer, typename... Parts>
constexpr auto MakeTensor(HardwareMemPtr<Memory, Pointer> start, const Layout<Parts...>& layout) {
  return MakeTensor(ViewEngine<HardwareMemPtr<Memory, Pointer>>(start), layout);
}
template <typename Start, typename... Sizes, typename... Strides>
constexpr auto MakeTensor(const Start& start, const Shape<Sizes...>& shape,
                          const Strides&... stride) {
  return MakeTensor(start, MakeLayout(shape, stride...));
}

template <typename Tensor, typename Place, typename Wanted>
constexpr auto Slice(const Tensor& tensor, const Place& coord, const Wanted& wanted) {
  return tensor.Slice(coord, wanted);
}

}  // namespace AscendC::Te
