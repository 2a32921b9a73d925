// The layouts that have names, such as NZ: how each is built, and how one is known by its types.
#pragma once

#include "shmsim/tensor_api/engine.h"
#include "shmsim/tensor_api/layout.h"
#include "shmsim/tensor_api/pointer.h"

namespace shmsim::tensor_api {

template <typename T>
inline constexpr bool kHas4Bits = ascendc::kElementBits<Plain<T>> == 4;
template <>
inline constexpr bool kHas4Bits<void> = false;

// `Frame::build(c0, sizes...)` gives a shape and its strides.
template <Format kItsFormat, size_t kItsC0>
struct Frame {
  static constexpr Format kFormat = kItsFormat;
  static constexpr size_t kDefaultC0 = kItsC0;
  static constexpr size_t kSizes = 2;
};

template <typename Rows, typename Columns, typename RowStride, typename ColumnStride>
constexpr auto matrix_modes(Rows rows, Columns columns, RowStride row_stride,
                            ColumnStride column_stride) {
  return std::make_tuple(std::make_tuple(rows, columns),
                         std::make_tuple(row_stride, column_stride));
}

struct RowMajor : Frame<Format::nd, 1> {
  template <typename C0, typename Rows, typename Columns>
  static constexpr auto build(C0, Rows rows, Columns columns) {
    return matrix_modes(rows, columns, columns, Int<1>{});
  }
};

// Row by row, as fractals of one element.
template <Format kFormat, size_t kC0>
struct NestedRowMajor : Frame<kFormat, kC0> {
  template <typename C0, typename Rows, typename Columns>
  static constexpr auto build(C0, Rows rows, Columns columns) {
    using std::make_tuple;
    return matrix_modes(make_tuple(Int<1>{}, rows), make_tuple(Int<1>{}, columns),
                        make_tuple(Int<0>{}, columns), make_tuple(Int<0>{}, Int<1>{}));
  }
};

struct PairsOfColumns : Frame<Format::scale_pairs_of_columns, 2> {
  template <typename C0, typename Rows, typename Columns>
  static constexpr auto build(C0, Rows rows, Columns columns) {
    using std::make_tuple;
    constexpr Int<2> kPair;
    return matrix_modes(make_tuple(Int<1>{}, rows),
                        make_tuple(kPair, ceil_division(columns, kPair)),
                        make_tuple(Int<0>{}, kPair), make_tuple(Int<1>{}, times(kPair, rows)));
  }
};

// Fractals of 16 rows of `c0` elements, which follow each other downwards in NZ and across in ZZ.
template <Format kFormat, size_t kC0>
struct Fractal : Frame<kFormat, kC0> {
  template <typename C0, typename Rows, typename Columns>
  static constexpr auto build(C0 c0, Rows rows, Columns columns) {
    using std::make_tuple;
    const auto down = make_tuple(Int<16>{}, ceil_division(rows, Int<16>{}));
    const auto across = make_tuple(c0, ceil_division(columns, c0));
    const auto fractal = times(Int<16>{}, c0);
    if constexpr (kFormat == Format::nz) {
      return matrix_modes(down, across, make_tuple(c0, fractal),
                          make_tuple(Int<1>{}, times(fractal, std::get<1>(down))));
    } else {
      return matrix_modes(down, across, make_tuple(c0, times(fractal, std::get<1>(across))),
                          make_tuple(Int<1>{}, fractal));
    }
  }
};

template <typename Other, size_t kC0 = Other::kDefaultC0>
struct Transposed : Frame<transposed(Other::kFormat), kC0> {
  template <typename C0, typename Rows, typename Columns>
  static constexpr auto build(C0 c0, Rows rows, Columns columns) {
    const auto modes = Other::build(c0, columns, rows);
    return std::make_tuple(choose<1, 0>(std::get<0>(modes)), choose<1, 0>(std::get<1>(modes)));
  }
};

// A feature map, with the places of its modes. W follows H, and C0 is the last where there is one.
template <Format kFormat, size_t kItsChannels, size_t kItsHeight, size_t kCount>
struct Image : Frame<kFormat, 1> {
  static constexpr size_t kSizes = kCount;
  static constexpr size_t kChannels = kItsChannels;
  static constexpr size_t kHeight = kItsHeight;

  template <typename C0, typename... Sizes>
  static constexpr auto build(C0, Sizes... sizes) {
    const auto shape = std::make_tuple(sizes...);
    return std::make_tuple(shape, row_major(shape, Int<1>{}));
  }
};

}  // namespace shmsim::tensor_api

#define SHMSIM_PATTERN(Name, ...)                  \
  namespace shmsim::tensor_api {                   \
  using Name##Frame = __VA_ARGS__;                 \
  }                                                \
  namespace AscendC::Te {                          \
  struct Name##LayoutPtn {                         \
    using Frame = shmsim::tensor_api::Name##Frame; \
  };                                               \
  }
SHMSIM_PATTERN(ND, RowMajor)
SHMSIM_PATTERN(DN, Transposed<RowMajor>)
SHMSIM_PATTERN(NDExt, NestedRowMajor<Format::nd, 1>)
SHMSIM_PATTERN(DNExt, Transposed<NestedRowMajor<Format::nd, 1>>)
SHMSIM_PATTERN(NZ, Fractal<Format::nz, 16>)
SHMSIM_PATTERN(ZN, Transposed<Fractal<Format::nz, 16>>)
SHMSIM_PATTERN(ZZ, Fractal<Format::zz, 16>)
SHMSIM_PATTERN(NN, Transposed<Fractal<Format::zz, 2>>)
SHMSIM_PATTERN(ScaleAND, NestedRowMajor<Format::scale_rows, 2>)
SHMSIM_PATTERN(ScaleBDN, Transposed<NestedRowMajor<Format::scale_rows, 2>>)
SHMSIM_PATTERN(ScaleADN, PairsOfColumns)
SHMSIM_PATTERN(ScaleBND, Transposed<PairsOfColumns>)
SHMSIM_PATTERN(NCHW, Image<Format::dn, 1, 2, 4>)
SHMSIM_PATTERN(NHWC, Image<Format::nd, 3, 1, 4>)
SHMSIM_PATTERN(NC1HWC0, Image<Format::nz, 1, 2, 5>)
#undef SHMSIM_PATTERN

namespace AscendC::Te {

// The bytes of a block, counted twice for 4-bit types, and the elements in it.
template <typename T = void>
inline constexpr size_t C0_SIZE = shmsim::tensor_api::kHas4Bits<T> ? 64 : 32;
template <typename T>
inline constexpr size_t C0_ELEMENT = C0_SIZE<T> / sizeof(T);
inline constexpr size_t FRACTAL_FIXED = 16;
inline constexpr size_t MX_SCALE_K0 = 2;

template <typename T, typename C0>
struct LayoutTrait {
  using type = T;
  static constexpr C0 C0_ELEMENT = {};
};
template <typename T = uint16_t,
          size_t kC0 = Std::is_same_v<T, fp8_e8m0_t> ? MX_SCALE_K0 : C0_ELEMENT<T>>
struct LayoutTraitDefault : LayoutTrait<T, Std::Int<kC0>> {};

}  // namespace AscendC::Te

namespace shmsim::tensor_api {

// A trait is a constant, a type with a C0_ELEMENT, a type of elements, or nothing.
template <typename Pattern, typename Trait, typename = void>
inline constexpr size_t kC0Of = AscendC::Te::LayoutTraitDefault<Trait>::C0_ELEMENT;
template <typename Pattern, typename Trait>
inline constexpr size_t kC0Of<Pattern, Trait, std::void_t<decltype(Trait::C0_ELEMENT)>> =
    Trait::C0_ELEMENT;
template <typename Pattern, typename T, T kC0>
inline constexpr size_t kC0Of<Pattern, std::integral_constant<T, kC0>> = kC0;
template <typename Pattern>
inline constexpr size_t kC0Of<Pattern, AscendC::Std::ignore_t> = Pattern::Frame::kDefaultC0;

// A batch is (count, matrix).
template <typename Shape>
constexpr bool is_batch() {
  if constexpr (kRank<Shape> == 2) {
    return !kIsTuple<At<Shape, 0>> && kIsTuple<At<Shape, 1>>;
  }
  return false;
}

// The pattern of a layout that was made without one, as far as its constants show it.
template <typename Shape, typename Stride>
constexpr auto inferred_pattern() {
  using namespace AscendC::Te;
  using Unknown = AscendC::Std::ignore_t;
  if constexpr (is_batch<Shape>()) {
    return inferred_pattern<At<Shape, 1>, At<Stride, 1>>();
  } else if constexpr (kRank<Shape> == 2 && kDepth<Shape> == 1) {
    return std::conditional_t<kIs<At<Stride, 1>, 1>, NDLayoutPtn,
                              std::conditional_t<kIs<At<Stride, 0>, 1>, DNLayoutPtn, Unknown>>{};
  } else if constexpr (kRank<Shape> != 2 || kDepth<Shape> != 2) {
    return Unknown{};
  } else if constexpr (kRank<At<Shape, 0>> != 2 || kRank<At<Shape, 1>> != 2) {
    return Unknown{};
  } else {
    using Height = At<Shape, 0, 0>;
    using Width = At<Shape, 1, 0>;
    constexpr bool kOnlyDownIsFixed =
        kIsConstant<At<Stride, 0, 1>> && !kIsConstant<At<Stride, 1, 1>>;
    constexpr bool kOnlyAcrossIsFixed =
        kIsConstant<At<Stride, 1, 1>> && !kIsConstant<At<Stride, 0, 1>>;
    if constexpr (kIs<Height, 1> && kIs<Width, 1>) {
      return std::conditional_t<
          kIs<At<Stride, 1, 1>, 1>, NDExtLayoutPtn,
          std::conditional_t<kIs<At<Stride, 0, 1>, 1>, DNExtLayoutPtn, Unknown>>{};
    } else if constexpr (kIs<Height, 1> && kIs<Width, 2>) {
      return ScaleADNLayoutPtn{};
    } else if constexpr (kIs<Height, 2> && kIs<Width, 1>) {
      return ScaleBNDLayoutPtn{};
    } else if constexpr (kIs<Height, 16> && kIs<At<Stride, 1, 0>, 1>) {
      return std::conditional_t<kIs<Width, 2> || kOnlyAcrossIsFixed, ZZLayoutPtn, NZLayoutPtn>{};
    } else if constexpr (kIs<Width, 16> && kIs<At<Stride, 0, 0>, 1>) {
      return std::conditional_t<kIs<Height, 2> || kOnlyDownIsFixed, NNLayoutPtn, ZNLayoutPtn>{};
    } else {
      return Unknown{};
    }
  }
}

}  // namespace shmsim::tensor_api

namespace AscendC::Te {

// One size more than the pattern has comes first, and makes a batch.
template <typename Pattern, typename Trait = Std::ignore_t, typename First, typename... Rest>
constexpr auto MakeFrameLayout(const First& first, const Rest&... rest) {
  using C0 = Std::Int<shmsim::tensor_api::kC0Of<Pattern, Trait>>;
  if constexpr (Pattern::Frame::kSizes == 2 && sizeof...(Rest) == 2) {
    const auto one = MakeFrameLayout<Pattern, Trait>(rest...);
    return MakePatternLayout<Pattern, LayoutTrait<Std::ignore_t, C0>>(
        MakeShape(first, one.Shape()), MakeStride(one.Size(), one.Stride()));
  } else {
    static_assert(Pattern::Frame::kSizes == 1 + sizeof...(Rest),
                  "MakeFrameLayout has the wrong number of sizes for this pattern");
    const auto modes = Pattern::Frame::build(C0{}, first, rest...);
    return MakePatternLayout<Pattern, LayoutTrait<Std::ignore_t, C0>>(Std::get<0>(modes),
                                                                      Std::get<1>(modes));
  }
}
template <typename Pattern, size_t kC0, typename... Sizes>
constexpr auto MakeFrameLayout(const Sizes&... sizes) {
  return MakeFrameLayout<Pattern, Std::Int<kC0>>(sizes...);
}

template <typename Pattern, typename Trait = Std::ignore_t>
struct FrameLayoutFormat {
  template <typename... Sizes>
  constexpr auto operator()(const Sizes&... sizes) const {
    return MakeFrameLayout<Pattern, Trait>(sizes...);
  }
};

template <typename T>
struct GetPattern {
  using type = Std::ignore_t;
};
template <typename Sizes, typename Steps>
struct GetPattern<Layout<Sizes, Steps>> {
  using type = decltype(shmsim::tensor_api::inferred_pattern<Sizes, Steps>());
};
template <typename Sizes, typename Steps, typename Pattern, typename Trait>
struct GetPattern<Layout<Sizes, Steps, Std::tuple<Pattern, Trait>>> {
  using type = Pattern;
};
template <typename T>
using GetLayoutPattern = typename GetPattern<Std::remove_cvref_t<T>>::type;

template <typename Tensor, typename Pattern>
inline constexpr bool IsSatisfiedPtnFormatV =
    Std::is_same_v<GetLayoutPattern<typename Std::remove_cvref_t<Tensor>::layoutType>, Pattern>;

}  // namespace AscendC::Te
