// What host code calls to plan the high-level calls: the sizes of their scratch, and their tilings.
//
// A tiling holds the shape, and how many rows go through the scratch at once. The vendor's also
// lay the scratch out; those fields stay 0.
#pragma once

#include <cstdint>

#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "securec.h"
#include "shmsim/ascendc/library/scratch_sizes.h"
#include "shmsim/ascendc/library/settings.h"
#include "shmsim/ascendc/library/tilings.h"
#include "tiling/platform/platform_ascendc.h"

// The host's records are the kernel's with accessors, so one function fills in either.
namespace optiling {
#define SHMSIM_TILING(Name)                                                  \
  struct Name : AscendC::tiling::Name, shmsim::ascendc::TilingRecord<Name> { \
    SHMSIM_FIELDS_OF_##Name(SHMSIM_TILING_ACCESSORS)                         \
  };
SHMSIM_LIBRARY_TILINGS(SHMSIM_TILING)
#undef SHMSIM_TILING
}  // namespace optiling

namespace shmsim::ascendc::library {

inline uint32_t axis_of(const ge::Shape& shape, size_t axis) {
  return static_cast<uint32_t>(shape.GetDim(axis));
}
inline uint32_t columns_of(const ge::Shape& shape) { return axis_of(shape, shape.GetDimNum() - 1); }
inline uint32_t rows_of(const ge::Shape& shape) {
  const uint32_t columns = columns_of(shape);
  return columns == 0 ? 0 : static_cast<uint32_t>(shape.GetShapeSize() / columns);
}
constexpr uint32_t in_whole_blocks(uint32_t count, uint32_t element_bytes) {
  return element_bytes == 0 ? 0 : (count * element_bytes + 31) / 32 * 32 / element_bytes;
}

inline ScratchNeed need_for_elements(const ge::Shape& shape, uint32_t element_bytes) {
  return need_for_elements(static_cast<uint64_t>(shape.GetShapeSize()) * element_bytes);
}
// The axes are B, S and H, and there may be one more for H without its padding.
inline ScratchNeed need_for_layers(const ge::Shape& shape) {
  return need_for_rows(axis_of(shape, 0) * axis_of(shape, 1), axis_of(shape, 2));
}
inline ScratchNeed need_for_batches(const ge::Shape& shape, const ge::Shape& original) {
  return need_for_rows((axis_of(shape, 1) * axis_of(shape, 2) + 7) / 8, 8 * axis_of(original, 0));
}
// A piece is a whole group of the axes N, C, H and W.
inline ScratchNeed need_for_groups(const ge::Shape& shape, uint32_t groups) {
  const uint32_t channels = groups == 0 ? 0 : axis_of(shape, 1) / groups;
  return need_for_rows(axis_of(shape, 0) * groups,
                       channels * in_whole_blocks(axis_of(shape, 2) * axis_of(shape, 3), 4));
}

inline bool answer(const ScratchNeed& need, uint32_t& most, uint32_t& least) {
  most = need.most();
  least = need.least();
  return true;
}
// The scratch is `tensors` times the source, and `extra` bytes.
inline void answer_factors(const ScratchNeed& need, uint32_t& tensors, uint32_t& extra) {
  const bool grows = need.least() > kOneBlock.least();
  tensors = grows ? 1 : 0;
  extra = grows ? 0 : need.least();
}

// Fills in the shape, and returns the rows of one pass.
template <typename Tiling>
uint32_t describe_layers(Tiling& tiling, const ge::Shape& shape, uint32_t columns,
                         uint32_t scratch_bytes) {
  tiling = {};
  tiling.bLength = axis_of(shape, 0);
  tiling.sLength = axis_of(shape, 1);
  tiling.hLength = axis_of(shape, 2);
  tiling.originalHLength = columns;
  return need_for_layers(shape).pieces_in(scratch_bytes);
}

template <typename Tiling>
void describe_passes(Tiling& tiling, uint32_t rows, uint32_t pitch, uint32_t rows_each_pass) {
  tiling.inputXSize = rows * pitch;
  tiling.meanVarSize = rows;
  tiling.loopRound = rows / rows_each_pass;
  tiling.meanVarRoundSize = rows_each_pass;
  tiling.meanVarTailSize = rows % rows_each_pass;
  tiling.meanVarTailPos = rows - tiling.meanVarTailSize;
  tiling.inputRoundSize = tiling.oneTmpSize = rows_each_pass * pitch;
  tiling.inputTailSize = tiling.meanVarTailSize * pitch;
  tiling.inputTailPos = tiling.meanVarTailPos * pitch;
}

template <typename Tiling>
void tile_layers(Tiling& tiling, const ge::Shape& shape, uint32_t columns, uint32_t scratch_bytes) {
  const uint32_t split = describe_layers(tiling, shape, columns, scratch_bytes);
  describe_passes(tiling, tiling.bLength * tiling.sLength, tiling.hLength, split);
  tiling.bsCurLength = split;
  tiling.bshCurLength = split * tiling.hLength;
  tiling.lastDimValueBack = 1.0F / static_cast<float>(columns);
}

}  // namespace shmsim::ascendc::library

namespace AscendC {

#define SHMSIM_LIBRARY using namespace shmsim::ascendc::library
#define SHMSIM_PLATFORM const platform_ascendc::PlatformAscendC&
#define SHMSIM_SHAPE [[maybe_unused]] const TensorShape& shape
#define SHMSIM_SOURCE SHMSIM_SHAPE, [[maybe_unused]] uint32_t bytes
#define SHMSIM_SIZES uint32_t &most, uint32_t &least

// In these, `...` are the parameters before the results, or all of them.
#define SHMSIM_SIZES_AS(Result, Function, need, ...) \
  inline Result Function(__VA_ARGS__) {              \
    SHMSIM_LIBRARY;                                  \
    return Result(answer(need, most, least));        \
  }
#define SHMSIM_RANGE(Name, need, ...) \
  SHMSIM_SIZES_AS(void, Get##Name##MaxMinTmpSize, need, __VA_ARGS__, SHMSIM_SIZES)
#define SHMSIM_CHECKED_RANGE(Name, need, ...) \
  SHMSIM_SIZES_AS(bool, Get##Name##MaxMinTmpSize, need, __VA_ARGS__)
#define SHMSIM_BOUNDS(Name, need, ...)                 \
  inline uint32_t Get##Name##MaxTmpSize(__VA_ARGS__) { \
    SHMSIM_LIBRARY;                                    \
    return (need).most();                              \
  }                                                    \
  inline uint32_t Get##Name##MinTmpSize(__VA_ARGS__) { \
    SHMSIM_LIBRARY;                                    \
    return (need).least();                             \
  }
#define SHMSIM_FACTORS(Name, need, ...)                                                        \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t& tensors, uint32_t& extra) { \
    SHMSIM_LIBRARY;                                                                            \
    answer_factors(need, tensors, extra);                                                      \
  }

// ---- Element by element ----

#define SHMSIM_TENSOR need_for_elements(shape, bytes)
#define SHMSIM_ELEMENTWISE(Name)                         \
  SHMSIM_RANGE(Name, SHMSIM_TENSOR, SHMSIM_SOURCE, bool) \
  SHMSIM_FACTORS(Name, need_for_elements(1), uint32_t, )
#define SHMSIM_FIXED(Name, need, ...)                       \
  SHMSIM_RANGE(Name, need, __VA_ARGS__ SHMSIM_SOURCE, bool) \
  SHMSIM_FACTORS(Name, need, __VA_ARGS__ uint32_t, )
#define SHMSIM_IN_REGISTERS(Name) SHMSIM_FIXED(Name, ScratchNeed{}, SHMSIM_PLATFORM, )

// clang-format off
SHMSIM_ELEMENTWISE(Sin) SHMSIM_ELEMENTWISE(Cos) SHMSIM_ELEMENTWISE(Tan)
SHMSIM_ELEMENTWISE(Asin) SHMSIM_ELEMENTWISE(Acos) SHMSIM_ELEMENTWISE(Atan)
SHMSIM_ELEMENTWISE(Sinh) SHMSIM_ELEMENTWISE(Cosh) SHMSIM_ELEMENTWISE(Tanh)
SHMSIM_ELEMENTWISE(Asinh) SHMSIM_ELEMENTWISE(Acosh) SHMSIM_ELEMENTWISE(Atanh)
SHMSIM_ELEMENTWISE(Erf) SHMSIM_ELEMENTWISE(Erfc) SHMSIM_ELEMENTWISE(Lgamma)
SHMSIM_ELEMENTWISE(Digamma) SHMSIM_ELEMENTWISE(Log2) SHMSIM_ELEMENTWISE(Floor)
SHMSIM_ELEMENTWISE(Ceil) SHMSIM_ELEMENTWISE(Trunc) SHMSIM_ELEMENTWISE(Frac)
SHMSIM_ELEMENTWISE(Fmod) SHMSIM_ELEMENTWISE(Axpy) SHMSIM_ELEMENTWISE(Xor) SHMSIM_ELEMENTWISE(GeGLU)
SHMSIM_FIXED(Log, ScratchNeed{}, ) SHMSIM_FIXED(Log10, ScratchNeed{}, )
SHMSIM_FIXED(Hypot, ScratchNeed{}, ) SHMSIM_FIXED(Sign, kOneBlock, ) SHMSIM_FIXED(Clamp, kOneBlock, )
SHMSIM_FIXED(Sin, ScratchNeed{}, const SinConfig&, ) SHMSIM_FIXED(Cos, ScratchNeed{}, const CosConfig&, )
SHMSIM_IN_REGISTERS(Rint) SHMSIM_IN_REGISTERS(Fma) SHMSIM_IN_REGISTERS(SinCos)
SHMSIM_IN_REGISTERS(IsNan) SHMSIM_IN_REGISTERS(IsInf) SHMSIM_IN_REGISTERS(Where)
SHMSIM_IN_REGISTERS(BitwiseAnd) SHMSIM_IN_REGISTERS(BitwiseOr) SHMSIM_IN_REGISTERS(BitwiseXor)
SHMSIM_IN_REGISTERS(BitwiseNot) SHMSIM_IN_REGISTERS(LogicalAnd) SHMSIM_IN_REGISTERS(LogicalAnds)
SHMSIM_IN_REGISTERS(LogicalOr) SHMSIM_IN_REGISTERS(LogicalOrs) SHMSIM_IN_REGISTERS(LogicalXor)
SHMSIM_IN_REGISTERS(LogicalNot)

SHMSIM_RANGE(Round, SHMSIM_TENSOR, SHMSIM_PLATFORM, SHMSIM_SOURCE, bool)
SHMSIM_FACTORS(Round, need_for_elements(1), SHMSIM_PLATFORM, uint32_t, )
SHMSIM_CHECKED_RANGE(Exp, SHMSIM_TENSOR, SHMSIM_SOURCE, bool, SHMSIM_SIZES)
SHMSIM_FACTORS(Exp, need_for_elements(1), uint32_t, )
SHMSIM_RANGE(Power, need_for_elements(shape.GetShapeSize() > 1 ? shape : exponents, bytes),
             SHMSIM_SHAPE, const TensorShape& exponents, bool, uint32_t bytes, bool)
SHMSIM_FACTORS(Power, need_for_elements(1), bool, bool, bool, uint32_t, )
SHMSIM_RANGE(Sigmoid, SHMSIM_TENSOR, SHMSIM_SOURCE, bool)
SHMSIM_RANGE(ReGlu, SHMSIM_TENSOR, SHMSIM_SOURCE, bool)
SHMSIM_RANGE(Gelu, SHMSIM_TENSOR, SHMSIM_SOURCE)
SHMSIM_BOUNDS(Gelu, SHMSIM_TENSOR, SHMSIM_SOURCE)
SHMSIM_SIZES_AS(void, GetSwiGLUMaxMinTmpSize, SHMSIM_TENSOR, SHMSIM_SOURCE, SHMSIM_SIZES, bool)
SHMSIM_FACTORS(SwiGLU, need_for_elements(1), uint32_t, )
SHMSIM_SIZES_AS(void, GetSiluTmpSize, ScratchNeed{}, SHMSIM_SOURCE, bool, SHMSIM_SIZES)
SHMSIM_SIZES_AS(void, GetSwishTmpSize, ScratchNeed{}, SHMSIM_SOURCE, bool, SHMSIM_SIZES)

// ---- Quantisation, reductions, sorting and arranging ----

#define SHMSIM_TYPES TensorDataType, TensorDataType
#define SHMSIM_SCALES SHMSIM_SHAPE, const TensorShape&, bool, SHMSIM_TYPES
SHMSIM_RANGE(AscendQuant, kOneBlock, SHMSIM_SOURCE) SHMSIM_FACTORS(AscendQuant, kOneBlock, )
SHMSIM_RANGE(Quantize, ScratchNeed{}, SHMSIM_SOURCE) SHMSIM_FACTORS(Quantize, ScratchNeed{}, )
SHMSIM_RANGE(AscendDequant, kOneBlock, SHMSIM_SOURCE)
SHMSIM_FACTORS(AscendDequant, kOneBlock, SHMSIM_SHAPE, )
SHMSIM_RANGE(Dequantize, ScratchNeed{}, SHMSIM_SOURCE)
SHMSIM_FACTORS(Dequantize, ScratchNeed{}, SHMSIM_SHAPE, )
SHMSIM_RANGE(AscendAntiQuant, kOneBlock, SHMSIM_SCALES)
SHMSIM_BOUNDS(AscendAntiQuant, kOneBlock, SHMSIM_SCALES)
SHMSIM_FACTORS(AscendAntiQuant, kOneBlock, SHMSIM_SCALES, )
SHMSIM_RANGE(AntiQuantize, ScratchNeed{}, SHMSIM_SCALES)
SHMSIM_FACTORS(AntiQuantize, ScratchNeed{}, SHMSIM_SHAPE, const TensorShape&, SHMSIM_TYPES, )

#define SHMSIM_ALONG_AXIS(Kind)                                                              \
  SHMSIM_RANGE(Reduce##Kind, reuses ? ScratchNeed{} : kOneBlock, SHMSIM_SHAPE, TensorDataType, \
               ReducePattern, bool, bool reuses)
SHMSIM_ALONG_AXIS(Sum) SHMSIM_ALONG_AXIS(Mean) SHMSIM_ALONG_AXIS(Prod) SHMSIM_ALONG_AXIS(Max)
SHMSIM_ALONG_AXIS(Min) SHMSIM_ALONG_AXIS(Any) SHMSIM_ALONG_AXIS(All)
SHMSIM_RANGE(ReduceXorSum, kOneBlock, SHMSIM_SOURCE, bool)
// A partial sum for each repeat.
SHMSIM_RANGE(Sum, need_for_rows(1, (count + 63) / 64), uint32_t count, uint32_t, bool)
SHMSIM_RANGE(Mean, kOneBlock, uint32_t, uint32_t, uint32_t, bool)
SHMSIM_FACTORS(Mean, kOneBlock, uint32_t, )
SHMSIM_RANGE(CumSum, need_for_rows(1, columns_of(shape)), SHMSIM_SOURCE, bool, bool)

SHMSIM_CHECKED_RANGE(TopK, need_for_sorting(inner), SHMSIM_PLATFORM, uint32_t inner, int32_t, bool,
                     bool, TopKMode, bool, uint32_t, SHMSIM_SIZES)
SHMSIM_CHECKED_RANGE(TopK, need_for_sorting(inner), uint32_t inner, int32_t, int32_t, bool, bool,
                     TopKMode, bool, TensorDataType, const TopKConfig&, SHMSIM_SIZES)
SHMSIM_RANGE(Sort, need_for_sorting(rows_of(shape) * columns_of(shape)), SHMSIM_SHAPE,
             SHMSIM_TYPES, bool, const SortConfig&)

#define SHMSIM_CHOICES SHMSIM_SHAPE, const TensorShape&, uint32_t, const TensorShape&, uint32_t, bool
SHMSIM_RANGE(Select, kOneBlock, SHMSIM_CHOICES) SHMSIM_BOUNDS(Select, kOneBlock, SHMSIM_CHOICES)
SHMSIM_RANGE(SelectWithBytesMask, kOneBlock, SHMSIM_CHOICES)
SHMSIM_BOUNDS(SelectWithBytesMask, kOneBlock, SHMSIM_CHOICES)
SHMSIM_RANGE(DropOut, kOneBlock, SHMSIM_SOURCE, bool)
SHMSIM_BOUNDS(DropOut, kOneBlock, SHMSIM_SOURCE, bool)
SHMSIM_RANGE(Pad, kOneBlock, SHMSIM_SOURCE)
SHMSIM_RANGE(UnPad, kOneBlock, SHMSIM_PLATFORM, SHMSIM_SOURCE)
SHMSIM_RANGE(Transpose, kOneBlock, SHMSIM_SOURCE, uint32_t)
SHMSIM_RANGE(ConfusionTranspose, kOneBlock, SHMSIM_SOURCE, uint32_t)
SHMSIM_RANGE(BroadCast, kOneBlock, SHMSIM_PLATFORM, const TensorShape&, SHMSIM_SOURCE, bool)
SHMSIM_CHECKED_RANGE(TransData, kOneBlock, SHMSIM_PLATFORM, SHMSIM_SHAPE, const TensorShape&,
                     TensorDataType, const TransDataConfig&, SHMSIM_SIZES)
SHMSIM_SIZES_AS(void, GetArangeMaxMinTmpSize, ScratchNeed{}, SHMSIM_SIZES)
SHMSIM_SIZES_AS(void, GetArithProgressionMaxMinTmpSize, ScratchNeed{}, SHMSIM_SIZES)

// ---- Softmax and normalisation ----

#define SHMSIM_SOFTMAX need_for_softmax(rows_of(shape))
SHMSIM_BOUNDS(SoftMax, SHMSIM_SOFTMAX, SHMSIM_SOURCE, bool)
SHMSIM_BOUNDS(LogSoftMax, SHMSIM_SOFTMAX, SHMSIM_SOURCE, bool)
SHMSIM_BOUNDS(SoftMaxGrad, SHMSIM_SOFTMAX, SHMSIM_SOURCE, bool, bool)
SHMSIM_BOUNDS(SoftMaxFlash, SHMSIM_SOFTMAX, SHMSIM_SOURCE, bool, bool)
SHMSIM_BOUNDS(SoftMaxFlashV2, SHMSIM_SOFTMAX, SHMSIM_SOURCE, uint32_t, bool, bool = false,
              bool = false)
SHMSIM_SIZES_AS(void, GetSoftMaxFlashV3MaxMinTmpSize, SHMSIM_SOFTMAX, SHMSIM_SOURCE, uint32_t,
                SHMSIM_SIZES, bool, bool = false)

#define SHMSIM_ROWS need_for_rows(rows_of(shape), columns_of(shape))
SHMSIM_RANGE(LayerNorm, need_for_layers(shape), SHMSIM_SOURCE, bool)
SHMSIM_RANGE(LayerNorm, SHMSIM_ROWS, SHMSIM_SOURCE, bool, bool, bool)
SHMSIM_RANGE(LayerNormGrad, need_for_layers(shape), SHMSIM_SOURCE, bool)
SHMSIM_RANGE(LayerNormGradBeta, need_for_layers(shape), SHMSIM_SOURCE, bool)
SHMSIM_RANGE(Normalize, SHMSIM_ROWS, SHMSIM_SOURCE, uint32_t, bool, bool, bool)
SHMSIM_RANGE(GroupNorm, need_for_groups(shape, groups), SHMSIM_SOURCE, bool, uint32_t groups)
SHMSIM_RANGE(WelfordUpdate, need_for_elements(shape, 4), SHMSIM_SOURCE, uint32_t, bool, bool)
SHMSIM_RANGE(WelfordFinalize, kOneBlock, SHMSIM_SOURCE, bool)
SHMSIM_CHECKED_RANGE(RmsNorm, need_for_layers(shape), SHMSIM_SOURCE, SHMSIM_SIZES, bool = false)
SHMSIM_CHECKED_RANGE(DeepNorm, need_for_layers(shape), SHMSIM_SOURCE, bool, bool, SHMSIM_SIZES)
SHMSIM_CHECKED_RANGE(BatchNorm, need_for_batches(shape, original), SHMSIM_SHAPE,
                     const TensorShape& original, uint32_t, bool, SHMSIM_SIZES, bool = false)
// clang-format on

// ---- Tilings ----

// `...` are the parameters after the shape. `bytes` are those of a statistic.
#define SHMSIM_SOFTMAX_TILING(Name, Tiling, ...)                                              \
  inline void Name##TilingFunc(const TensorShape& shape, __VA_ARGS__) {                       \
    SHMSIM_LIBRARY;                                                                           \
    into = softmax_tiling<tiling::Tiling>(rows_of(shape), columns_of(shape), bytes, scratch); \
  }
#define SHMSIM_INTO(Tiling) uint32_t bytes, uint32_t scratch, tiling::Tiling &into
                                                                        SHMSIM_SOFTMAX_TILING(
                                                                            SoftMax, SoftMaxTiling,
                                                                            SHMSIM_INTO(
                                                                                SoftMaxTiling))
                                                                            SHMSIM_SOFTMAX_TILING(
                                                                                LogSoftMax,
                                                                                LogSoftMaxTiling,
                                                                                SHMSIM_INTO(
                                                                                    LogSoftMaxTiling))
                                                                                SHMSIM_SOFTMAX_TILING(
                                                                                    SoftMaxGrad,
                                                                                    SoftMaxTiling,
                                                                                    SHMSIM_INTO(
                                                                                        SoftMaxTiling),
                                                                                    bool = false)
                                                                                    SHMSIM_SOFTMAX_TILING(
                                                                                        SoftMaxFlash,
                                                                                        SoftMaxTiling,
                                                                                        SHMSIM_INTO(
                                                                                            SoftMaxTiling),
                                                                                        bool =
                                                                                            false)
                                                                                        SHMSIM_SOFTMAX_TILING(
                                                                                            SoftMaxFlashV2,
                                                                                            SoftMaxTiling,
                                                                                            uint32_t,
                                                                                            SHMSIM_INTO(
                                                                                                SoftMaxTiling),
                                                                                            bool,
                                                                                            bool =
                                                                                                false,
                                                                                            bool =
                                                                                                false)
                                                                                            SHMSIM_SOFTMAX_TILING(
                                                                                                SoftMaxFlashV3,
                                                                                                SoftMaxTiling,
                                                                                                uint32_t,
                                                                                                SHMSIM_INTO(
                                                                                                    SoftMaxTiling),
                                                                                                bool,
                                                                                                bool =
                                                                                                    false)

                                                                                                inline bool IsBasicBlockInSoftMax(
                                                                                                    const tiling::
                                                                                                        SoftMaxTiling&
                                                                                                            tiling,
                                                                                                    uint32_t bytes =
                                                                                                        2) {
  return tiling.splitM % 8 == 0 && tiling.tailM == 0 && tiling.splitK % 64 == 0 &&
         tiling.splitK * bytes >= 256 && tiling.splitK < 2048;
}

inline void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t scratch, uint32_t, bool,
                                     tiling::LayerNormTiling& into) {
  SHMSIM_LIBRARY;
  tile_layers(into, shape, columns_of(shape), scratch);
}

inline void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t scratch, uint32_t bytes,
                                      bool reuses, tiling::LayerNormTiling& into) {
  GetLayerNormNDTilingInfo(shape, scratch, bytes, reuses, into);
}

inline void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t scratch, uint32_t bytes,
                                     bool, bool, tiling::LayerNormSeparateTiling& into) {
  SHMSIM_LIBRARY;
  into = {};
  into.aLength = rows_of(shape);
  into.rLength = columns_of(shape);
  into.aCurLength = SHMSIM_ROWS.pieces_in(scratch);
  const uint32_t pitch = in_whole_blocks(into.rLength, bytes);
  describe_passes(into, into.aLength, pitch, into.aCurLength);
  into.arCurLength = into.aCurLength * pitch;
  into.rValueBack = 1.0F / static_cast<float>(into.rLength);
}

inline bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original,
                                  uint32_t scratch, uint32_t, bool, bool,
                                  tiling::DeepNormTiling& into) {
  SHMSIM_LIBRARY;
  tile_layers(into, shape, columns_of(original), scratch);
  return scratch >= need_for_layers(shape).least();
}

inline bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original,
                                 uint32_t scratch, uint32_t, tiling::RmsNormTiling& into,
                                 bool = false) {
  SHMSIM_LIBRARY;
  const uint32_t split = describe_layers(into, shape, columns_of(original), scratch);
  const uint32_t rows = into.bLength * into.sLength;
  into.reciprocalOfHLength = 1.0F / static_cast<float>(into.originalHLength);
  into.mainBsLength = split;
  into.mainBsLengthAlign = in_whole_blocks(split, sizeof(float));
  into.mainBshLength = split * into.hLength;
  into.loopRound = rows / split;
  into.tailBsLength = rows % split;
  into.tailBshLength = into.tailBsLength * into.hLength;
  into.inputTailPos = into.loopRound * into.mainBshLength;
  return scratch >= need_for_layers(shape).least();
}

inline void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t scratch, uint32_t, bool,
                                         tiling::LayerNormGradTiling& into) {
  SHMSIM_LIBRARY;
  const uint32_t split = describe_layers(into, shape, columns_of(shape), scratch);
  const uint32_t rows = into.bLength * into.sLength;
  into.stackBufferSize = scratch;
  into.nohCalSize = split;
  into.oneCalSize = split * into.hLength;
  into.loopNum = rows / split;
  into.nohTailSize = rows % split;
  into.tailSize = into.nohTailSize * into.hLength;
}

inline void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t scratch, uint32_t,
                                             bool, tiling::LayerNormGradBetaTiling& into) {
  SHMSIM_LIBRARY;
  const uint32_t split = describe_layers(into, shape, columns_of(shape), scratch);
  into.stackBufferSize = scratch;
  into.bsLength = into.bLength * into.sLength;
  into.bshLength = into.bsLength * into.hLength;
  into.bsCurLength = split;
  into.bshCurLength = into.oneCalSize = split * into.hLength;
  into.loopRound = into.bsLength / split;
  into.bsTailSize = into.bsLength % split;
  into.inputTailSize = into.bsTailSize * into.hLength;
  into.inputTailPos = into.bshLength - into.inputTailSize;
}

inline bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original,
                                     uint32_t scratch, uint32_t, bool,
                                     tiling::BatchNormTiling& into, bool = false) {
  SHMSIM_LIBRARY;
  into = {};
  into.originalBLength = axis_of(original, 0);
  into.meanVarSize = axis_of(shape, 1) * axis_of(shape, 2);
  into.firstDimValueBack = 1.0F / static_cast<float>(into.originalBLength);
  return scratch >= need_for_batches(shape, original).least();
}

inline void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t scratch, uint32_t bytes,
                                     bool, uint32_t groups, tiling::GroupNormTiling& into) {
  SHMSIM_LIBRARY;
  into = {};
  into.n = axis_of(shape, 0);
  into.c = axis_of(shape, 1);
  into.hw = axis_of(shape, 2) * axis_of(shape, 3);
  into.g = groups;
  into.d = groups == 0 ? 0 : into.c / groups;
  into.hwAlignSize = in_whole_blocks(into.hw, bytes);
  into.dhwAlignSize = into.d * into.hwAlignSize;
  into.bsCurLength = need_for_groups(shape, groups).pieces_in(scratch);
  describe_passes(into, into.n * groups, into.dhwAlignSize, into.bsCurLength);
  into.bshCurLength = into.inputRoundSize;
  into.factor = 1.0F / static_cast<float>(into.d * into.hw);
}

inline bool TopKTilingFunc(SHMSIM_PLATFORM, int32_t inner, int32_t outter, int32_t k,
                           uint32_t bytes, bool, TopKMode, bool, tiling::TopkTiling& into) {
  SHMSIM_LIBRARY;
  into = {};
  into.tmpLocalSize =
      bytes == 0 ? 0 : static_cast<int32_t>(need_for_sorting(inner).least() / bytes);
  into.allDataSize = inner * outter;
  into.sortRepeat = inner / 32;
  into.kAlignFourBytes = static_cast<int32_t>(in_whole_blocks(k, 4));
  into.kAlignTwoBytes = static_cast<int32_t>(in_whole_blocks(k, 2));
  return inner % 32 == 0 && k >= 1 && k <= inner;
}

// Only dav-2002 packs scores before it sorts them, into proposals of 8 elements.
inline uint32_t GetConcatTmpSize(SHMSIM_PLATFORM platform, uint32_t count, uint32_t bytes) {
  return platform.GetCurNpuArch() == NpuArch::DAV_2002 ? 8 * count * bytes : 0;
}
inline uint32_t GetSortTmpSize(SHMSIM_PLATFORM platform, uint32_t count, uint32_t bytes) {
  return 8 * count * (platform.GetCurNpuArch() == NpuArch::DAV_2002 ? bytes : 1);
}

inline void PadTilingFunc(const TensorShape& shape, const TensorShape& original, uint32_t, uint32_t,
                          tiling::PadTiling& into) {
  SHMSIM_LIBRARY;
  into = {rows_of(shape), columns_of(shape), columns_of(original)};
}

inline void UnPadTilingFunc(const TensorShape& shape, uint32_t, uint32_t,
                            tiling::UnPadTiling& into) {
  SHMSIM_LIBRARY;
  into = {rows_of(shape), columns_of(shape)};
}

// The first parameters are the axes. A matrix is a batch of one.
inline void GetTransposeTilingInfo(const TensorShape& shape, uint32_t, uint32_t, uint32_t,
                                   tiling::ConfusionTransposeTiling& into) {
  SHMSIM_LIBRARY;
  into = {axis_of(shape, 0), axis_of(shape, 1), axis_of(shape, 2), axis_of(shape, 3)};
  if (shape.GetDimNum() == 2) {
    into = {1, axis_of(shape, 0), axis_of(shape, 1)};
  }
}
inline void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t scratch,
                                            uint32_t bytes, uint32_t type,
                                            tiling::ConfusionTransposeTiling& into) {
  GetTransposeTilingInfo(shape, scratch, bytes, type, into);
}
inline void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t scratch,
                                                uint32_t bytes,
                                                tiling::ConfusionTransposeTiling& into) {
  constexpr uint32_t kOfMatrix = 7;
  GetTransposeTilingInfo(shape, scratch, bytes, kOfMatrix, into);
}

#undef SHMSIM_INTO
#undef SHMSIM_SOFTMAX_TILING
#undef SHMSIM_ROWS
#undef SHMSIM_SOFTMAX
#undef SHMSIM_CHOICES
#undef SHMSIM_ALONG_AXIS
#undef SHMSIM_SCALES
#undef SHMSIM_TYPES
#undef SHMSIM_IN_REGISTERS
#undef SHMSIM_FIXED
#undef SHMSIM_ELEMENTWISE
#undef SHMSIM_TENSOR
#undef SHMSIM_FACTORS
#undef SHMSIM_BOUNDS
#undef SHMSIM_CHECKED_RANGE
#undef SHMSIM_RANGE
#undef SHMSIM_SIZES_AS
#undef SHMSIM_SIZES
#undef SHMSIM_SOURCE
#undef SHMSIM_SHAPE
#undef SHMSIM_PLATFORM
#undef SHMSIM_LIBRARY

}  // namespace AscendC
