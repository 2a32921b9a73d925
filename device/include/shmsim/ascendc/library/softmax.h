// Softmax, its flash forms and its gradient.
#pragma once

#include "shmsim/ascendc/library/forms.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks, uint32_t rows = 0, uint32_t columns = 0,
                          SoftmaxMode output = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checks), oriSrcM(rows), oriSrcK(columns), mode(output) {}

  bool isCheckTiling;
  uint32_t oriSrcM;
  uint32_t oriSrcK;
  SoftmaxMode mode;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{true};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t /*bytes*/,
                                                 uint32_t statisticBytes, uint32_t scratchBytes,
                                                 bool /*isUpdate*/ = false,
                                                 bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false,
                                                 bool /*isFlashOutputBrc*/ = false) {
  return shmsim::ascendc::library::softmax_tiling<SoftMaxTiling>(shape.srcM, shape.srcK,
                                                                 statisticBytes, scratchBytes);
}

}  // namespace AscendC

namespace shmsim::ascendc::library {

// The shape is that of the argument, or else of the configuration, or else of the tensor.
template <const AscendC::SoftmaxConfig& kConfig, typename T>
__aicore__ SoftmaxShape softmax_shape(AscendC::SoftMaxShapeInfo info,
                                      const AscendC::LocalTensor<T>& source, bool fractal,
                                      bool dense = false) {
  const bool is_given = info.srcK != 0;
  if (!is_given && kConfig.oriSrcM != 0 && kConfig.oriSrcK != 0) {
    info = {kConfig.oriSrcM, padded<T>(kConfig.oriSrcK), kConfig.oriSrcM, kConfig.oriSrcK};
  } else if (!is_given) {
    const AscendC::ShapeInfo own = source.GetShapeInfo();
    const Rows padded_rows = rows_in(own.shape, own.shapeDim);
    const Rows rows = rows_in(own.originalShape, own.originalShapeDim);
    info = {padded_rows.count, padded_rows.columns, rows.count, rows.columns};
  }
  return {{info.oriSrcM, info.oriSrcK, info.srcK}, info.srcM, fractal, dense};
}

}  // namespace shmsim::ascendc::library

SHMSIM_LIBRARY_ROWS(SoftMax, Common)

namespace AscendC {

// The data are of type D and the statistics of type S: both T, or half and float whatever T is.
#define SHMSIM_BOTH_TYPES(FORM, ...)             \
  SHMSIM_EITHER_SCRATCH(FORM, T, T, __VA_ARGS__) \
  SHMSIM_EITHER_SCRATCH(FORM, half, float, __VA_ARGS__)
#define SHMSIM_OPTIONS \
  bool isBasicBlock = false, bool isNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG
#define SHMSIM_SHAPE const SoftMaxTiling &tiling, const SoftMaxShapeInfo &shape = {}
// A call makes its own tiling if it is given one for another shape.
#define SHMSIM_SPLIT tiling.srcM == shape.srcM&& tiling.srcK == shape.srcK ? tiling.splitM : 0
#define SHMSIM_SOFTMAX(Name, room, kind, ...) \
  SHMSIM_LIBRARY_CALL(SoftMax, T);            \
  library::softmax({#Name, room, SHMSIM_SPLIT}, {library::Softmax::Kind::kind, __VA_ARGS__})
#define SHMSIM_ROWS(...) \
  library::softmax_shape<config>(shape, src, __VA_ARGS__), lanes_of(dst), lanes_of(src)
#define SHMSIM_STATISTICS(sum, max) {lanes_of(sum), lanes_of(max)}
#define SHMSIM_EARLIER(updates)                                                              \
  (updates) ? library::Statistics{lanes_of(inSum), lanes_of(inMax)} : library::Statistics{}, \
      (updates) ? lanes_of(expMax) : Vector {}
#define SHMSIM_FLASH_TENSORS(D, S)                                              \
  const LocalTensor<S>&sum, const LocalTensor<S>&max, const LocalTensor<D>&src, \
      const LocalTensor<D>&expMax, const LocalTensor<S>&inSum, const LocalTensor<S>&inMax

#define SHMSIM_WITH_STATISTICS(SCRATCH, room, D, S, Name, kind, ...)                              \
  template <typename T, bool = false, SHMSIM_OPTIONS>                                             \
  __aicore__ void Name(const LocalTensor<D>& dst, const LocalTensor<S>& sum,                      \
                       const LocalTensor<S>& max, const LocalTensor<D>& src,                      \
                       SCRATCH() SHMSIM_SHAPE) {                                                  \
    SHMSIM_SOFTMAX(Name, room, kind, SHMSIM_ROWS(isNZ), __VA_ARGS__ SHMSIM_STATISTICS(sum, max)); \
  }
SHMSIM_BOTH_TYPES(SHMSIM_WITH_STATISTICS, SoftMax, plain, )
SHMSIM_BOTH_TYPES(SHMSIM_WITH_STATISTICS, SimpleSoftMax, given, {}, )

#define SHMSIM_BARE(SCRATCH, room, ...)                                         \
  template <typename T, bool = false, bool isBasicBlock = false,                \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                  \
  __aicore__ void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, \
                          SCRATCH() SHMSIM_SHAPE) {                             \
    SHMSIM_SOFTMAX(SoftMax, room, plain, SHMSIM_ROWS(false));                   \
  }
SHMSIM_EITHER_SCRATCH(SHMSIM_BARE, )

template <typename T, bool = false, bool isNZ = false>
__aicore__ void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum,
                           const LocalTensor<T>& max, const LocalTensor<T>& src,
                           const LocalTensor<uint8_t>& scratch, const LogSoftMaxTiling& tiling,
                           const SoftMaxShapeInfo& shape = {}) {
  constexpr const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG;
  SHMSIM_SOFTMAX(LogSoftMax, lanes_of(scratch), logarithmic, SHMSIM_ROWS(isNZ),
                 SHMSIM_STATISTICS(sum, max));
}

#define SHMSIM_FLASH(SCRATCH, room, D, S, ...)                                                 \
  template <typename T, bool = false, bool isBasicBlock = false>                               \
  __aicore__ void SoftmaxFlash(const LocalTensor<D>& dst, SHMSIM_FLASH_TENSORS(D, S),          \
                               SCRATCH() const SoftMaxTiling& tiling, bool isUpdate = false,   \
                               const SoftMaxShapeInfo& shape = {}) {                           \
    constexpr const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG;                               \
    SHMSIM_SOFTMAX(SoftmaxFlash, room, flash, SHMSIM_ROWS(false), SHMSIM_STATISTICS(sum, max), \
                   SHMSIM_EARLIER(isUpdate));                                                  \
  }                                                                                            \
  template <typename T, bool isUpdate = false, bool = false, SHMSIM_OPTIONS>                   \
  __aicore__ void SoftmaxFlashV2(const LocalTensor<D>& dst, SHMSIM_FLASH_TENSORS(D, S),        \
                                 SCRATCH() SHMSIM_SHAPE) {                                     \
    SHMSIM_SOFTMAX(SoftmaxFlashV2, room, flash_v2,                                             \
                   SHMSIM_ROWS(isNZ, config.mode != SoftmaxMode::SOFTMAX_NORMAL),              \
                   SHMSIM_STATISTICS(sum, max), SHMSIM_EARLIER(isUpdate));                     \
  }
SHMSIM_BOTH_TYPES(SHMSIM_FLASH, )

#define SHMSIM_OTHERS(SCRATCH, room, ...)                                                         \
  template <typename T, bool isUpdate = false, bool = false, SHMSIM_OPTIONS>                      \
  __aicore__ void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& ownMax,         \
                                 SHMSIM_FLASH_TENSORS(T, T), SCRATCH() SHMSIM_SHAPE) {            \
    static_assert(config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC,                         \
                  "this form of SoftmaxFlashV2 does nothing without SOFTMAX_OUTPUT_WITHOUT_BRC"); \
    SHMSIM_SOFTMAX(SoftmaxFlashV2, room, flash_v2, SHMSIM_ROWS(false, true),                      \
                   SHMSIM_STATISTICS(sum, max), SHMSIM_EARLIER(isUpdate),                         \
                   library::lanes_if<isUpdate>(ownMax));                                          \
  }                                                                                               \
  template <typename T, typename U, bool isUpdate = false, bool = false, SHMSIM_OPTIONS>          \
  __aicore__ void SoftmaxFlashV3(                                                                 \
      const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,           \
      const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,         \
      const LocalTensor<U>& inMean, const LocalTensor<U>& inSum, const LocalTensor<U>& inMax,     \
      SCRATCH() const SoftMaxTiling& tiling, const SoftMaxParams& params) {                       \
    SHMSIM_REQUIRE(library::SoftmaxFlashV3, T, U);                                                \
    const SoftMaxShapeInfo shape{params.srcM, params.srcK, params.oriSrcM, params.oriSrcK};       \
    SHMSIM_SOFTMAX(SoftmaxFlashV3, room, flash_v3, SHMSIM_ROWS(false),                            \
                   {lanes_of(sum), lanes_of(max), lanes_of(mean)},                                \
                   isUpdate                                                                       \
                       ? library::Statistics{lanes_of(inSum), lanes_of(inMax), lanes_of(inMean)}  \
                       : library::Statistics{},                                                   \
                   library::lanes_if<isUpdate>(expMax), {}, params.loopCnt, params.alpha,         \
                   params.splitMeanCnt);                                                          \
  }                                                                                               \
  template <typename T, bool = false, bool isNZ = false>                                          \
  __aicore__ void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad,              \
                              const LocalTensor<T>& src, SCRATCH() const SoftMaxTiling& tiling,   \
                              bool isFront = false, const SoftMaxShapeInfo& shape = {}) {         \
    SHMSIM_GRADIENT(SoftmaxGrad, room, isFront);                                                  \
  }                                                                                               \
  template <typename T, bool isBasicBlock = false, bool isNZ = false>                             \
  __aicore__ void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad,         \
                                   const LocalTensor<T>& src, SCRATCH() SHMSIM_SHAPE) {           \
    SHMSIM_GRADIENT(SoftmaxGradFront, room, true);                                                \
  }
#define SHMSIM_GRADIENT(Name, room, front)                                                        \
  SHMSIM_LIBRARY_CALL(SoftMax, T);                                                                \
  library::softmax_gradient({#Name, room, SHMSIM_SPLIT},                                          \
                            library::softmax_shape<SOFTMAX_DEFAULT_CFG>(shape, src, isNZ), front, \
                            lanes_of(dst), lanes_of(grad), lanes_of(src))
SHMSIM_EITHER_SCRATCH(SHMSIM_OTHERS, )

template <typename T, typename U, bool isNZ = false, uint8_t stepSizeMode = 0>
__aicore__ bool AdjustSoftMaxRes(const LocalTensor<T>& result, const LocalTensor<U>& max,
                                 uint32_t from, shmsim::ascendc::Like<T> to,
                                 const SoftMaxShapeInfo& shape) {
  SHMSIM_LIBRARY_CALL(SoftMax, T);
  return library::adjust_softmax(
      library::softmax_shape<SOFTMAX_DEFAULT_CFG>(shape, result, isNZ, stepSizeMode != 0),
      lanes_of(result), lanes_of(max), from, scalar_of<T>(to));
}

#undef SHMSIM_GRADIENT
#undef SHMSIM_OTHERS
#undef SHMSIM_FLASH
#undef SHMSIM_BARE
#undef SHMSIM_WITH_STATISTICS
#undef SHMSIM_FLASH_TENSORS
#undef SHMSIM_EARLIER
#undef SHMSIM_STATISTICS
#undef SHMSIM_ROWS
#undef SHMSIM_SOFTMAX
#undef SHMSIM_SPLIT
#undef SHMSIM_SHAPE
#undef SHMSIM_OPTIONS
#undef SHMSIM_BOTH_TYPES

}  // namespace AscendC
