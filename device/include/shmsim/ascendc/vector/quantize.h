// AscendQuant and AscendDequant. Each has many forms, which differ in what they leave out; none
// needs its scratch tensor here.
#pragma once

#include "shmsim/ascendc/vector/operands.h"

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

enum class AscendQuantPolicy { PER_TOKEN, PER_GROUP };
using AscendDeQuantPolicy = AscendQuantPolicy;

struct AscendQuantParam {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
  uint32_t groupSize = 0;
};
using AscendDeQuantParam = AscendQuantParam;

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

}  // namespace AscendC

namespace shmsim::ascendc {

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
  __aicore__ void operator()(const Scratch&, const Rest&... rest) const {
    (*this)(rest...);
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
    Scaling scaling{"AscendQuant",
                    lanes_of(dst),
                    lanes_of(src),
                    scale,
                    offset,
                    kTo == ElementType::int8 ? ElementType::float16 : ElementType::float32,
                    kConfig.calcCount != 0 ? kConfig.calcCount : count};
    scaling.rounding = rounding_to<T>(scaling.rounding);
    scale_rows(scaling);
  }

  const AscendC::LocalTensor<T>& dst;
  const Channels& src;
};

// The forms with a parameter for each token or each group.
template <typename S, typename T, typename U, typename Offset>
__aicore__ inline void scale_groups(const char* name, const AscendC::AscendQuantConfig& config,
                                    AscendC::AscendQuantPolicy policy,
                                    const AscendC::LocalTensor<T>& dst,
                                    const AscendC::LocalTensor<U>& src,
                                    const AscendC::LocalTensor<S>& scales, const Offset& offsets,
                                    const AscendC::AscendQuantParam& shape) {
  Parameters scale{lanes_of(scales), 1, 1, 1, 1};
  if (policy == AscendC::AscendQuantPolicy::PER_GROUP && config.kDim == 0) {
    scale = {scale.values, shape.n, 1, shape.groupSize, shape.n};
  } else if (policy == AscendC::AscendQuantPolicy::PER_GROUP) {
    const uint32_t groups =
        shape.groupSize == 0 ? 0 : (shape.n + shape.groupSize - 1) / shape.groupSize;
    scale = {scale.values, groups, shape.groupSize, 1, groups};
  }
  Parameters offset = scale;
  // Results of 4 bits take no offset.
  offset.values = config.hasOffset && kElementBits<T> >= 8 ? either<S>(offsets) : Vector{};
  scale_rows({name, lanes_of(dst), lanes_of(src), scale, offset, ElementType::float32, shape.n,
              shape.n == 0 ? 0 : shape.calCount / shape.n, shape.n, shape.n,
              rounding_to<T>(config.roundMode)});
}

// A uint64_t scale is a float in its lower half.
template <AscendC::DeQuantMode kMode, typename S, typename T, typename Scale>
__aicore__ inline void dequantize_rows(const AscendC::LocalTensor<T>& dst,
                                       const AscendC::LocalTensor<int32_t>& src, const Scale& scale,
                                       AscendC::DequantParams shape) {
  SHMSIM_REQUIRE(AscendDequant, int32_t, T);
  constexpr uint32_t kPerBlock = AscendC::ONE_BLK_SIZE / sizeof(T);
  if (kMode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 &&
      shape.calCount != 0 && shape.calCount % kPerBlock == 0 && shape.n % shape.calCount == 0) {
    shape = {shape.n / shape.calCount, shape.calCount, shape.calCount};
  }
  scale_rows({"AscendDequant",
              lanes_of(dst),
              lanes_of(src),
              {either<S>(scale), shape.calCount},
              {},
              ElementType::float32,
              shape.calCount,
              shape.m,
              shape.n,
              (shape.n + kPerBlock - 1) / kPerBlock * kPerBlock});
}

}  // namespace shmsim::ascendc

namespace AscendC {

template <typename T, bool isReuseSource = false,
          const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG, typename... Rest>
__aicore__ void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,
                            const Rest&... rest) {
  shmsim::ascendc::Quantization<int8_t, T, config>{dst, src}(rest...);
}

template <typename T, typename U, bool isReuseSource = false, typename... Rest>
__aicore__ void AscendQuant(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                            const Rest&... rest) {
  shmsim::ascendc::Quantization<T, U, ASCEND_QUANT_DEFAULT_CFG>{dst, src}(rest...);
}

template <typename T, typename U, typename S, bool isReuseSource, const AscendQuantConfig& config,
          AscendQuantPolicy policy, typename Offset>
__aicore__ void AscendQuant(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                            const LocalTensor<S>& scales, const Offset& offsets,
                            const AscendQuantParam& shape) {
  SHMSIM_REQUIRE(AscendQuantByGroups, U, T);
  shmsim::ascendc::scale_groups("AscendQuant", config, policy, dst, src, scales, offsets, shape);
}

template <typename T, typename U, typename S, bool isReuseSource, const AscendQuantConfig& config,
          AscendQuantPolicy policy, typename Offset>
__aicore__ void AscendQuant(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                            const LocalTensor<uint8_t>& /*scratch*/, const LocalTensor<S>& scales,
                            const Offset& offsets, const AscendQuantParam& shape) {
  SHMSIM_REQUIRE(AscendQuantByGroups, U, T);
  shmsim::ascendc::scale_groups("AscendQuant", config, policy, dst, src, scales, offsets, shape);
}

// `...` is a parameter for the scratch tensor, or nothing.
#define SHMSIM_DEQUANT(...)                                                                      \
  template <typename T, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>     \
  __aicore__ void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,      \
                                const LocalTensor<S>& scales __VA_ARGS__, DequantParams shape) { \
    shmsim::ascendc::dequantize_rows<mode, S>(dst, src, scales, shape);                          \
  }                                                                                              \
  template <typename T, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>     \
  __aicore__ void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,      \
                                S scale __VA_ARGS__, DequantParams shape) {                      \
    shmsim::ascendc::dequantize_rows<mode, S>(dst, src, scale, shape);                           \
  }                                                                                              \
  template <typename T, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>     \
  __aicore__ void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,      \
                                const LocalTensor<S>& scales __VA_ARGS__, uint32_t calCount) {   \
    const uint32_t columns = scales.GetSize();                                                   \
    shmsim::ascendc::dequantize_rows<mode, S>(                                                   \
        dst, src, scales, {columns == 0 ? 0 : calCount / columns, columns, columns});            \
  }                                                                                              \
  template <typename T, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>     \
  __aicore__ void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,      \
                                const LocalTensor<S>& scales __VA_ARGS__) {                      \
    AscendDequant<T, S, mode>(dst, src, scales, src.GetSize());                                  \
  }                                                                                              \
  template <typename T, typename U, typename S, const AscendDeQuantConfig& config,               \
            AscendDeQuantPolicy policy>                                                          \
  __aicore__ void AscendDequant(                                                                 \
      const LocalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales,        \
      const LocalTensor<S>& offsets __VA_ARGS__, const AscendDeQuantParam& shape) {              \
    static_assert(!config.hasOffset, "the offset of AscendDequant is reserved");                 \
    SHMSIM_REQUIRE(AscendDequantByGroups, U, T);                                                 \
    shmsim::ascendc::scale_groups("AscendDequant", {config.hasOffset, config.kDim}, policy, dst, \
                                  src, scales, offsets, shape);                                  \
  }
SHMSIM_DEQUANT()
SHMSIM_DEQUANT(, const LocalTensor<uint8_t>&)
#undef SHMSIM_DEQUANT

}  // namespace AscendC
