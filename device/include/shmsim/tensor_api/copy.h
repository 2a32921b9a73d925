// The operations of Copy. Each row names its two memories, and the formats and types that it takes.
#pragma once

#include "shmsim/tensor_api/atom.h"
#include "shmsim/tensor_api/view.h"

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT, HYBRID };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

struct CopyL0C2GMTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false;
  bool enableChannelSplit = false;
};
using CopyL0C2L1Trait = CopyL0C2GMTrait;

struct CopyL0C2UBTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false;
  bool enableChannelSplit = false;
  DualDstMode dualDstCtl = DUAL_DST_DISABLE;
};

struct FixpipeParams {
  constexpr FixpipeParams() {}
  constexpr FixpipeParams(uint8_t flag, bool subBlock = false)
      : unitFlag(flag), subBlockId(subBlock) {}

  uint8_t unitFlag = 0;
  bool subBlockId = false;
};

template <typename T>
struct Img2ColParams {
  uint16_t mExtension = 0;
  uint16_t kExtension = 0;
  uint8_t padList[4] = {};
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool transpose = false;
  bool fMatrixCtrl = false;
  T padValue = {};
};

template <typename T>
inline constexpr bool IsCopyQuantParamV = IsAttrTensorV<T> || Std::is_integral_v<T>;

}  // namespace AscendC::Te

namespace shmsim::tensor_api {

using AscendC::Te::Location;

template <typename To, typename From>
inline constexpr bool kKeepsType = std::is_same_v<Value<To>, Value<From>>;
template <typename To, typename From>
inline constexpr bool kKeepsFormat = kFormatOf<To> == kFormatOf<From>;

// Whether the copy is from one of these formats into `kTarget`.
template <typename To, typename From, Format kTarget, Format... kSources>
inline constexpr bool kTurns = kFormatOf<To> == kTarget && ((kFormatOf<From> == kSources) || ...);
// The same, or its transpose.
template <typename To, typename From, Format kTarget, Format... kSources>
inline constexpr bool kTurnsEitherWay =
    kTurns<To, From, kTarget, kSources...> ||
    kTurns<To, From, transposed(kTarget), transposed(kSources)...>;

template <typename Target, typename Source>
struct Path {
  template <typename To, typename From>
  __aicore__ static void check() {
    static_assert(kIsIn<To, Target> && kIsIn<From, Source>,
                  "the tensors are not in the memories that this Copy joins; the target is first");
    SHMSIM_REQUIRE(TensorApi, Value<To>);
  }
};

template <typename Target, typename Source>
struct PlainCopy : Path<Target, Source> {
  template <typename Trait, const Trait&, typename To, typename From>
  __aicore__ static void Copy(const To& to, const From& from) {
    Path<Target, Source>::template check<To, From>();
    static_assert(kKeepsType<To, From>, "this Copy does not change the type of elements");
    if constexpr (kIsIn<From, Location::GM> && kIsIn<To, Location::L1>) {
      // Only whole bytes can be turned.
      constexpr Format kTurned = kHas4Bits<Value<To>> ? Format::nd : Format::dn;
      static_assert(kKeepsFormat<To, From> ||
                        kTurnsEitherWay<To, From, Format::nz, Format::nd, kTurned> ||
                        kTurnsEitherWay<To, From, Format::zz, Format::scale_rows,
                                        Format::scale_pairs_of_columns>,
                    "no Copy from GM to L1 joins these two layouts for this type");
    } else if constexpr (kIsIn<From, Location::UB> && kIsIn<To, Location::L1>) {
      static_assert(kKeepsFormat<To, From> || kTurnsEitherWay<To, From, Format::nz, Format::nd>,
                    "no Copy from UB to L1 joins these two layouts");
    } else {
      static_assert(kKeepsFormat<To, From>, "this Copy does not change the layout's pattern");
    }
    static_assert(!kIsIn<To, Location::FIXBUF> || std::is_same_v<Value<To>, uint64_t>,
                  "the Fixpipe's buffer takes uint64_t");
    copy_view(view_of(to), view_of(from));
  }
};

struct BiasLoad : Path<Location::BIAS, Location::L1> {
  template <typename Trait, const Trait&, typename To, typename From>
  __aicore__ static void Copy(const To& to, const From& from) {
    using AscendC::Std::is_one_of_v;
    check<To, From>();
    static_assert(kTurns<To, From, Format::nd, Format::nd>, "a bias is ND");
    static_assert(std::is_same_v<Value<To>, float>
                      ? is_one_of_v<Value<From>, float, half, bfloat16_t>
                      : std::is_same_v<Value<To>, int32_t> && kKeepsType<To, From>,
                  "the bias table takes float, also from half or bfloat16_t, and int32_t");
    load_bias_view(view_of(to), view_of(from));
  }
};

template <typename Target, Format kFormat>
struct MatrixLoad : Path<Target, Location::L1> {
  template <typename Trait, const Trait&, typename To, typename From>
  __aicore__ static void Copy(const To& to, const From& from) {
    check<To, From>();
    static_assert(!kIsImage<From>, "a feature map is loaded with atom.with(Img2ColParams<T>)");
    load_view(view_of(to), view_of(from));
  }

  template <typename Trait, const Trait&, typename To, typename From>
  __aicore__ static void Copy(const To& to, const From& from,
                              const AscendC::Te::Img2ColParams<Value<To>>& params) {
    using T = Value<To>;
    check<To, From>();
    static_assert(kIsImage<From> && kFormat == Format::nz && !kHas4Bits<T>,
                  "Img2ColParams unfold NC1HWC0 into L0A, for types of 8 bits or more");
    const View matrix = view_of(to);
    const View map = view_of(from);
    AscendC::LoadDataRepeatParamWithStride once;
    once.dstStride = matrix.columns.outer_stride / matrix.rows.outer_stride;
    ascendc::set_image_repeat(once);
    ascendc::unfold<true, true, T>(
        AscendC::LocalTensor<T>(matrix.start.position, matrix.start.address, 0),
        AscendC::LocalTensor<T>(map.start.position, map.start.address, 0),
        AscendC::LoadData3DParamsV2<T>(
            params.padList, map.rows.outer, map.rows.inner, map.columns.inner * map.columns.outer,
            params.kExtension, params.mExtension, 0, 0, params.strideW, params.strideH,
            params.filterW, params.filterH, params.dilationFilterW, params.dilationFilterH,
            params.transpose, false, params.padValue, params.filterSizeW, params.filterSizeH,
            params.fMatrixCtrl));
  }

 private:
  template <typename To, typename From>
  __aicore__ static void check() {
    Path<Target, Location::L1>::template check<To, From>();
    static_assert(kKeepsType<To, From>, "this Copy does not change the type of elements");
    static_assert(kTurns<To, From, kFormat, Format::nz, Format::zn>,
                  "L0A holds NZ and L0B holds ZN, and both are loaded from NZ or ZN");
  }
};

template <typename Target, Format kFormat>
struct ScaleLoad : Path<Target, Location::L1> {
  template <typename Trait, const Trait&, typename To, typename From>
  __aicore__ static void Copy(const To& to, const From& from) {
    Path<Target, Location::L1>::template check<To, From>();
    static_assert(kKeepsType<To, From> && std::is_same_v<Value<To>, fp8_e8m0_t> &&
                      kTurns<To, From, kFormat, kFormat>,
                  "scales are fp8_e8m0_t, those of A as ZZ and those of B as NN");
    load_scale_view(view_of(to), view_of(from));
  }
};

template <typename Target>
struct ResultMove : Path<Target, Location::L0C> {
  template <typename Trait, const Trait& kTrait, typename To, typename From>
  __aicore__ static void Copy(const To& to, const From& from,
                              const AscendC::Te::FixpipeParams& params = {}) {
    static_assert(kKeepsType<To, From> || (std::is_same_v<Value<From>, float> &&
                                           AscendC::Std::is_one_of_v<Value<To>, half, bfloat16_t>),
                  "without a scale, a Copy out of L0C changes only float to half or bfloat16_t");
    move_result_view(view_of(to), view_of(from), options<Trait, kTrait, To, From>(params));
  }

  template <typename Trait, const Trait& kTrait, typename To, typename From, typename Scale,
            std::enable_if_t<AscendC::Te::IsCopyQuantParamV<Scale>, int> = 0>
  __aicore__ static void Copy(const To& to, const From& from, const Scale& scale,
                              const AscendC::Te::FixpipeParams& params = {}) {
    static_assert(!std::is_same_v<Value<To>, int32_t>, "no scale applies to a result in int32_t");
    ResultOptions scaled = options<Trait, kTrait, To, From>(params);
    if constexpr (std::is_integral_v<Scale>) {
      scaled.scaling = ResultOptions::Scaling::one;
      scaled.scale = scale;
    } else {
      static_assert(kIsIn<Scale, Location::L1, Location::FIXBUF> && sizeof(Value<Scale>) == 8,
                    "the scales of columns are uint64_t, in L1");
      scaled.scaling = ResultOptions::Scaling::by_column;
      scaled.scales = view_of(scale);
    }
    move_result_view(view_of(to), view_of(from), scaled);
  }

 private:
  template <typename Trait, const Trait& kTrait, typename To, typename From>
  __aicore__ static ResultOptions options(const AscendC::Te::FixpipeParams& params) {
    constexpr Trait kCopied = kTrait;
    constexpr bool kHybrid = kCopied.roundMode == AscendC::Te::RoundMode::HYBRID;
    Path<Target, Location::L0C>::template check<To, From>();
    SHMSIM_REQUIRE(FixpipeOfTypes, Value<From>, Value<To>);
    static_assert(kFormatOf<From> == Format::nz && kFormatOf<To> <= Format::nz,
                  "a Copy out of L0C turns NZ into ND, DN, NZ or a feature map");
    static_assert(!kHybrid || std::is_same_v<Value<To>, hifloat8_t>,
                  "RoundMode::HYBRID rounds only to hifloat8_t");
    ResultOptions chosen = {kHybrid, kCopied.enableRelu, kCopied.enableChannelSplit,
                            0,       params.subBlockId,  params.unitFlag};
    if constexpr (std::is_same_v<Trait, AscendC::Te::CopyL0C2UBTrait>) {
      chosen.split = kCopied.dualDstCtl;
    }
    return chosen;
  }
};

}  // namespace shmsim::tensor_api

namespace AscendC::Te {

#define SHMSIM_COPY(Name, ...)                    \
  struct Name##TraitDefault {                     \
    using TraitType = Name##Trait;                \
    static constexpr TraitType value = {};        \
  };                                              \
  struct Name : shmsim::tensor_api::__VA_ARGS__ { \
    using DefaultTrait = Name##TraitDefault;      \
  };                                              \
  struct Name##With : Name {};
#define SHMSIM_COPY_WITHOUT_OPTIONS(Name, ...) \
  struct Name##Trait {};                       \
  SHMSIM_COPY(Name, __VA_ARGS__)

SHMSIM_COPY_WITHOUT_OPTIONS(CopyGM2L1, PlainCopy<Location::L1, Location::GM>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyGM2UB, PlainCopy<Location::UB, Location::GM>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyUB2GM, PlainCopy<Location::GM, Location::UB>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyUB2UB, PlainCopy<Location::UB, Location::UB>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyUB2L1, PlainCopy<Location::L1, Location::UB>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyL12UB, PlainCopy<Location::UB, Location::L1>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyL12FB, PlainCopy<Location::FIXBUF, Location::L1>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyL12BT, BiasLoad)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyL12L0A, MatrixLoad<Location::L0A, shmsim::tensor_api::Format::nz>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyL12L0B, MatrixLoad<Location::L0B, shmsim::tensor_api::Format::zn>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyL12L0ScaleA,
                            ScaleLoad<Location::L0ScaleA, shmsim::tensor_api::Format::zz>)
SHMSIM_COPY_WITHOUT_OPTIONS(CopyL12L0ScaleB,
                            ScaleLoad<Location::L0ScaleB, shmsim::tensor_api::Format::nn>)
SHMSIM_COPY(CopyL0C2GM, ResultMove<Location::GM>)
SHMSIM_COPY(CopyL0C2L1, ResultMove<Location::L1>)
SHMSIM_COPY(CopyL0C2UB, ResultMove<Location::UB>)
#undef SHMSIM_COPY_WITHOUT_OPTIONS
#undef SHMSIM_COPY

}  // namespace AscendC::Te
