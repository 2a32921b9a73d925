// Quantisation and its inverses. Each call has many forms, which differ in what they leave out.
#pragma once

#include "shmsim/ascendc/library/forms.h"

namespace AscendC {

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t elements, uint32_t offsets, uint32_t scales,
                              uint32_t scratchBytes)
      : calcCount(elements),
        offsetCount(offsets),
        scaleCount(scales),
        workLocalSize(scratchBytes) {}
  constexpr AscendQuantConfig(bool offset, int32_t groupAxis = 1,
                              RoundMode mode = RoundMode::CAST_RINT)
      : hasOffset(offset), kDim(groupAxis), roundMode(mode) {}
  constexpr AscendQuantConfig(uint32_t elements, uint32_t offsets, uint32_t scales,
                              uint32_t scratchBytes, bool offset, int32_t groupAxis, RoundMode mode)
      : AscendQuantConfig(elements, offsets, scales, scratchBytes) {
    hasOffset = offset;
    kDim = groupAxis;
    roundMode = mode;
  }

  uint32_t calcCount = 0;
  uint32_t offsetCount = 0;
  uint32_t scaleCount = 0;
  uint32_t workLocalSize = 0;
  bool hasOffset = false;
  int32_t kDim = 1;
  RoundMode roundMode = RoundMode::CAST_RINT;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{0, 0, 0, 0};

struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};

struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};

enum class AscendQuantPolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
using AscendDeQuantPolicy = AscendQuantPolicy;
using AscendAntiQuantPolicy = AscendQuantPolicy;
using QuantizePolicy = AscendQuantPolicy;
using DequantizePolicy = AscendQuantPolicy;
using AntiQuantizePolicy = AscendQuantPolicy;

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};

struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
using AntiQuantizeConfig = DequantizeConfig;

struct QuantizeParams {
  uint32_t m;
  uint32_t n;
  uint32_t groupSize = 0;
};
using DequantizeParams = QuantizeParams;
using AntiQuantizeParams = QuantizeParams;

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

struct AscendQuantParam {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
  uint32_t groupSize = 0;
};
using AscendDeQuantParam = AscendQuantParam;
using AscendAntiQuantParam = AscendQuantParam;

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

}  // namespace AscendC

namespace shmsim::ascendc::library {

// hifloat8_t has only two roundings, and the default is not among them.
template <typename T>
constexpr AscendC::RoundMode rounding_to(AscendC::RoundMode wanted) {
  using AscendC::RoundMode;
  const bool lacks =
      element_type_of<T> == ElementType::hifloat8 && wanted != RoundMode::CAST_HYBRID;
  return lacks ? RoundMode::CAST_ROUND : wanted;
}

// The forms of AscendQuant with one scale, or one for each channel, after the two tensors.
template <typename T, typename U, const AscendC::AscendQuantConfig& kConfig>
struct Quantization {
  using Scratch = AscendC::LocalTensor<uint8_t>;
  using Channels = AscendC::LocalTensor<U>;

  template <typename... Rest>
  __aicore__ void operator()(const Scratch& given, const Rest&... rest) const {
    Quantization{dst, src, lanes_of(given)}(rest...);
  }
  __aicore__ void operator()(float scale, float offset) const {
    (*this)(scale, offset, src.GetSize());
  }
  __aicore__ void operator()(float scale, float offset, uint32_t count) const {
    run({scalar_of<float>(scale)}, {scalar_of<float>(offset)}, count);
  }
  __aicore__ void operator()(const Channels& scales, U offset) const {
    (*this)(scales, offset, scales.GetSize(), src.GetSize());
  }
  __aicore__ void operator()(const Channels& scales, U offset, uint32_t scale_count,
                             uint32_t count) const {
    run(channels(scales, kConfig.scaleCount, scale_count), {scalar_of<U>(offset)}, count);
  }
  __aicore__ void operator()(const Channels& scales, const Channels& offsets) const {
    (*this)(scales, offsets, scales.GetSize(), offsets.GetSize(), src.GetSize());
  }
  __aicore__ void operator()(const Channels& scales, const Channels& offsets, uint32_t scale_count,
                             uint32_t offset_count, uint32_t count) const {
    run(channels(scales, kConfig.scaleCount, scale_count),
        channels(offsets, kConfig.offsetCount, offset_count), count);
  }

  __aicore__ static Parameters channels(const Channels& values, uint32_t configured,
                                        uint32_t given) {
    return {lanes_of(values), configured != 0 ? configured : given};
  }
  // The library reaches int8_t by way of half.
  __aicore__ void run(const Parameters& scale, const Parameters& offset, uint32_t count) const {
    SHMSIM_REQUIRE(AscendQuant, U, T);
    constexpr ElementType kTo = element_type_of<T>;
    Scaling scaling{lanes_of(dst),
                    lanes_of(src),
                    scale,
                    offset,
                    kTo == ElementType::int8 ? ElementType::float16 : ElementType::float32,
                    kConfig.calcCount != 0 ? kConfig.calcCount : count};
    scaling.rounding = rounding_to<T>(scaling.rounding);
    scale_rows({"AscendQuant", scratch}, scaling);
  }

  const AscendC::LocalTensor<T>& dst;
  const Channels& src;
  Vector scratch{};
};

// Which elements of m rows of n share a parameter. Groups lie along the axis `group_axis`.
constexpr Parameters parameters_for(AscendC::AscendQuantPolicy policy, int32_t group_axis,
                                    const AscendC::QuantizeParams& shape, const Vector& values) {
  using Policy = AscendC::AscendQuantPolicy;
  if (policy != Policy::PER_GROUP) {
    return {values, policy == Policy::PER_CHANNEL ? shape.n : 1, 1, 1,
            policy == Policy::PER_TOKEN ? 1U : 0U};
  }
  if (group_axis == 0) {
    return {values, shape.n, 1, shape.groupSize, shape.n};
  }
  const uint32_t groups =
      shape.groupSize == 0 ? 0 : (shape.n + shape.groupSize - 1) / shape.groupSize;
  return {values, groups, shape.groupSize, 1, groups};
}

constexpr AscendC::QuantizeParams counted_rows(const AscendC::AscendQuantParam& shape) {
  return {shape.n == 0 ? 0 : shape.calCount / shape.n, shape.n, shape.groupSize};
}

// The forms with a policy. They compute in float.
template <typename T, typename U, typename Scale, typename Offset>
__aicore__ void scale_by_policy(const Call& call, const AscendC::QuantizeConfig& config,
                                bool offset_first, const AscendC::LocalTensor<T>& dst,
                                const AscendC::LocalTensor<U>& src, const Scale& scale,
                                const Offset& offset, const AscendC::QuantizeParams& shape) {
  // Floats of 4 bits take no offset.
  const bool has_offset = config.hasOffset && kElementBits<T> >= 8 && kElementBits<U> >= 8;
  scale_rows(call, {lanes_of(dst), lanes_of(src),
                    parameters_for(config.policy, config.kDim, shape, either<float>(scale)),
                    parameters_for(config.policy, config.kDim, shape,
                                   has_offset ? either<float>(offset) : Vector{}),
                    ElementType::float32, shape.n, shape.m, shape.n, shape.n,
                    rounding_to<T>(config.roundMode), offset_first});
}

// AscendAntiQuant of k rows, or of rows of k if it is transposed. The parameters' shape says how
// many of the k share one.
template <bool kTransposed, typename T, typename U, typename Scale>
__aicore__ void expand_channels(const Vector& scratch, const AscendC::LocalTensor<T>& dst,
                                const AscendC::LocalTensor<U>& src, const Vector& offset,
                                const Scale& scale, uint32_t k,
                                const AscendC::AntiQuantShapeInfo& info) {
  SHMSIM_REQUIRE(library::AscendAntiQuant, U, T);
  const uint32_t n = k == 0 ? 0 : src.GetSize() / k;
  AscendC::QuantizeParams shape{kTransposed ? n : k, kTransposed ? k : n, k};
  if constexpr (kIsTensor<Scale>) {
    const AscendC::ShapeInfo own = scale.GetShapeInfo();
    uint32_t groups = kTransposed ? info.scaleWidth : info.scaleHeight;
    groups = groups != 0 ? groups : own.shapeDim == 2 ? own.shape[kTransposed ? 1 : 0] : 0;
    groups = groups != 0 || n == 0 ? groups : scale.GetSize() / n;
    shape.groupSize = kElementBits<U> < 8 && is_floating(element_type_of<U>) ? 32
                      : groups == 0                                          ? 0
                                                                             : k / groups;
  }
  const auto along_k = [&](const Vector& values) {
    return parameters_for(AscendC::AscendQuantPolicy::PER_GROUP, kTransposed, shape, values);
  };
  // Only dav-3510 does not compute halves as halves.
  const bool narrow = element_type_of<T> == ElementType::float16 && kArch != 3510;
  scale_rows({"AscendAntiQuant", scratch},
             {lanes_of(dst), lanes_of(src), along_k(either<T>(scale)), along_k(offset),
              narrow ? ElementType::float16 : ElementType::float32, shape.n, shape.m, shape.n,
              shape.n, AscendC::RoundMode::CAST_RINT, true});
}

// A uint64_t scale is a float in its lower half.
template <AscendC::DeQuantMode kMode, typename S, typename T, typename Scale>
__aicore__ inline void dequantize_rows(const Vector& scratch, const AscendC::LocalTensor<T>& dst,
                                       const AscendC::LocalTensor<int32_t>& src, const Scale& scale,
                                       AscendC::DequantParams shape) {
  SHMSIM_REQUIRE(AscendDequant, int32_t, T);
  constexpr uint32_t kPerBlock = AscendC::ONE_BLK_SIZE / sizeof(T);
  if (kMode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 &&
      shape.calCount != 0 && shape.calCount % kPerBlock == 0 && shape.n % shape.calCount == 0) {
    shape = {shape.n / shape.calCount, shape.calCount, shape.calCount};
  }
  scale_rows({"AscendDequant", scratch}, {lanes_of(dst),
                                          lanes_of(src),
                                          {either<S>(scale), shape.calCount},
                                          {},
                                          ElementType::float32,
                                          shape.calCount,
                                          shape.m,
                                          shape.n,
                                          (shape.n + kPerBlock - 1) / kPerBlock * kPerBlock});
}

}  // namespace shmsim::ascendc::library

namespace AscendC {

template <typename T, bool isReuseSource = false,
          const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG, typename... Rest>
__aicore__ void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,
                            const Rest&... rest) {
  shmsim::ascendc::library::Quantization<int8_t, T, config>{dst, src}(rest...);
}

template <typename T, typename U, bool isReuseSource = false, typename... Rest>
__aicore__ void AscendQuant(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                            const Rest&... rest) {
  shmsim::ascendc::library::Quantization<T, U, ASCEND_QUANT_DEFAULT_CFG>{dst, src}(rest...);
}

#define SHMSIM_TENSORS const LocalTensor<T>&dst, const LocalTensor<U>&src
#define SHMSIM_BY_GROUPS(Name, room, offset_first, ...)                                            \
  static_assert(policy >= AscendQuantPolicy::PER_TOKEN, "this form takes PER_TOKEN or PER_GROUP"); \
  library::scale_by_policy({#Name, room}, {policy, config.hasOffset, __VA_ARGS__}, offset_first,   \
                           dst, src, scales, offsets, library::counted_rows(shape))

#define SHMSIM_WITH_POLICIES(SCRATCH, room, ...)                                                   \
  template <typename T, typename U, typename S, bool isReuseSource,                                \
            const AscendQuantConfig& config, AscendQuantPolicy policy, typename Offset>            \
  __aicore__ void AscendQuant(SHMSIM_TENSORS, SCRATCH() const LocalTensor<S>& scales,              \
                              const Offset& offsets, const AscendQuantParam& shape) {              \
    using namespace shmsim::ascendc;                                                               \
    SHMSIM_REQUIRE(AscendQuantByGroups, U, T);                                                     \
    SHMSIM_BY_GROUPS(AscendQuant, room, false, config.roundMode, config.kDim);                     \
  }                                                                                                \
  template <typename T, typename U, typename S, const AscendDeQuantConfig& config,                 \
            AscendDeQuantPolicy policy>                                                            \
  __aicore__ void AscendDequant(SHMSIM_TENSORS, const LocalTensor<S>& scales,                      \
                                const LocalTensor<S>& offsets,                                     \
                                SCRATCH() const AscendDeQuantParam& shape) {                       \
    using namespace shmsim::ascendc;                                                               \
    static_assert(!config.hasOffset, "the offset of AscendDequant is reserved");                   \
    SHMSIM_REQUIRE(AscendDequantByGroups, U, T);                                                   \
    SHMSIM_BY_GROUPS(AscendDequant, room, false, RoundMode::CAST_RINT, config.kDim);               \
  }                                                                                                \
  template <typename T, typename U, typename S, const AscendAntiQuantConfig& config,               \
            AscendAntiQuantPolicy policy>                                                          \
  __aicore__ void AscendAntiQuant(SHMSIM_TENSORS, const LocalTensor<S>& scales,                    \
                                  const LocalTensor<S>& offsets,                                   \
                                  SCRATCH() const AscendAntiQuantParam& shape) {                   \
    SHMSIM_LIBRARY_CALL(AntiQuantize, U, T);                                                       \
    SHMSIM_BY_GROUPS(AscendAntiQuant, room, true, RoundMode::CAST_RINT,                            \
                     (config.kDim != 0) != config.isTranspose);                                    \
  }                                                                                                \
  template <const QuantizeConfig& config, typename T, typename U, typename Scale, typename Offset> \
  __aicore__ void Quantize(SHMSIM_TENSORS, SCRATCH() const Scale& scale, const Offset& offset,     \
                           const QuantizeParams& shape) {                                          \
    SHMSIM_LIBRARY_CALL(Quantize, U, T);                                                           \
    library::scale_by_policy({"Quantize", room}, config, false, dst, src, scale, offset, shape);   \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_WITH_POLICIES, )

#define SHMSIM_INVERSE(SCRATCH, room, Name, takes_offset)                                          \
  template <const Name##Config& config, typename T, typename U, typename Scale, typename Offset>   \
  __aicore__ void Name(SHMSIM_TENSORS, const Scale& scale, const Offset& offset,                   \
                       SCRATCH() const Name##Params& shape) {                                      \
    SHMSIM_LIBRARY_CALL(Name, U, T);                                                               \
    static_assert(takes_offset || !config.hasOffset, "the offset of " #Name " is reserved");       \
    library::scale_by_policy({#Name, room},                                                        \
                             {config.policy, config.hasOffset, RoundMode::CAST_RINT, config.kDim}, \
                             true, dst, src, scale, offset, shape);                                \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_INVERSE, Dequantize, false)
SHMSIM_EITHER_SCRATCH(SHMSIM_INVERSE, AntiQuantize, true)

// `...` are the parameters `offset`, if the form has one, and `scale`.
#define SHMSIM_ANTIQUANT(SCRATCH, room, offset, ...)                                 \
  template <typename U, typename T, bool isTranspose>                                \
  __aicore__ void AscendAntiQuant(SHMSIM_TENSORS, __VA_ARGS__, SCRATCH() uint32_t k, \
                                  const AntiQuantShapeInfo& shape = {}) {            \
    using namespace shmsim::ascendc;                                                 \
    library::expand_channels<isTranspose>(room, dst, src, offset, scale, k, shape);  \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_ANTIQUANT, lanes_of(offset), const LocalTensor<T>& offset,
                      const LocalTensor<T>& scale)
SHMSIM_EITHER_SCRATCH(SHMSIM_ANTIQUANT, scalar_of<T>(offset), T offset, T scale)
SHMSIM_EITHER_SCRATCH(SHMSIM_ANTIQUANT, Vector{}, const LocalTensor<fp8_e8m0_t>& scale)
SHMSIM_ANTIQUANT(SHMSIM_SCRATCH_TENSOR, lanes_of(scratch), Vector{}, const LocalTensor<T>& scale)
SHMSIM_ANTIQUANT(SHMSIM_SCRATCH_TENSOR, lanes_of(scratch), Vector{}, T scale)

// `...` is a parameter for the scratch tensor, or nothing.
#define SHMSIM_DEQUANT(room, ...)                                                                \
  template <typename T, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>     \
  __aicore__ void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,      \
                                const LocalTensor<S>& scales __VA_ARGS__, DequantParams shape) { \
    shmsim::ascendc::library::dequantize_rows<mode, S>(room, dst, src, scales, shape);           \
  }                                                                                              \
  template <typename T, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>     \
  __aicore__ void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,      \
                                S scale __VA_ARGS__, DequantParams shape) {                      \
    shmsim::ascendc::library::dequantize_rows<mode, S>(room, dst, src, scale, shape);            \
  }                                                                                              \
  template <typename T, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>     \
  __aicore__ void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,      \
                                const LocalTensor<S>& scales __VA_ARGS__,                        \
                                uint32_t count = shmsim::ascendc::library::kWholeTensor) {       \
    const uint32_t columns = scales.GetSize();                                                   \
    count = count == shmsim::ascendc::library::kWholeTensor ? src.GetSize() : count;             \
    shmsim::ascendc::library::dequantize_rows<mode, S>(                                          \
        room, dst, src, scales, {columns == 0 ? 0 : count / columns, columns, columns});         \
  }
SHMSIM_DEQUANT({}, )
SHMSIM_DEQUANT(shmsim::ascendc::lanes_of(scratch), , const LocalTensor<uint8_t>& scratch)

#undef SHMSIM_DEQUANT
#undef SHMSIM_ANTIQUANT
#undef SHMSIM_INVERSE
#undef SHMSIM_WITH_POLICIES
#undef SHMSIM_BY_GROUPS
#undef SHMSIM_TENSORS

}  // namespace AscendC
