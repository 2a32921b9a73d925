// The forms of DataCopy that rearrange their data: ND, DN and NZ matrices, slices and NDDMA.
#pragma once

#include <type_traits>

#include "shmsim/ascendc/data_copy.h"

namespace AscendC {

struct Nd2NzParams {
  constexpr Nd2NzParams() {}
  constexpr Nd2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t sourceMatrix,
                        uint64_t sourceRow, uint16_t targetBlock, uint16_t targetRow,
                        uint32_t targetMatrix)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(sourceMatrix),
        srcDValue(sourceRow),
        dstNzC0Stride(targetBlock),
        dstNzNStride(targetRow),
        dstNzMatrixStride(targetMatrix) {}

  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcNdMatrixStride = 0;
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

struct Dn2NzParams {
  uint16_t dnNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0;
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  constexpr Nz2NdParamsFull() {}
  constexpr Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns,
                            uint16_t sourceMatrix, uint16_t sourceTile, uint16_t targetRow,
                            uint16_t targetMatrix)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(sourceMatrix),
        srcNStride(sourceTile),
        dstDStride(targetRow),
        dstNdMatrixStride(targetMatrix) {}

  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;
  uint16_t srcNStride = 0;
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;
};

inline constexpr int K_MAX_DIM = 8;

struct SliceInfo {
  constexpr SliceInfo() {}
  constexpr SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t burst,
                      uint32_t size = 0)
      : startIndex(first), endIndex(last), stride(gap), burstLen(burst), shapeValue(size) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = ONE_BLK_SIZE - 1;
  uint32_t stride = 0;
  uint32_t burstLen = ONE_BLK_SIZE;
  uint32_t shapeValue = 0;
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig;

template <uint8_t dimensions>
struct NdDmaLoopInfo {
  static_assert(dimensions >= 1 && dimensions <= 5, "NDDMA has 1 to 5 dimensions");

  uint64_t loopSrcStride[dimensions] = {};
  uint32_t loopDstStride[dimensions] = {};
  uint32_t loopSize[dimensions] = {};
  uint8_t loopLpSize[dimensions] = {};
  uint8_t loopRpSize[dimensions] = {};
};

template <typename T, uint8_t dimensions>
struct NdDmaParams {
  NdDmaLoopInfo<dimensions> loopInfo;
  T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t dimensions>
using MultiCopyLoopInfo = NdDmaLoopInfo<dimensions>;
template <typename T, uint8_t dimensions>
using MultiCopyParams = NdDmaParams<T, dimensions>;

}  // namespace AscendC

namespace shmsim::ascendc {

struct ToNz {
  AscendC::Nd2NzParams shape;
  uint8_t element_bytes;
  bool column_major;
  bool small_blocks;  // Rows of at most 4 elements are packed, instead of a block each.
};

struct Slice {
  AscendC::SliceInfo axes[AscendC::K_MAX_DIM];
};

// Sizes and strides are in elements.
struct DmaAxis {
  uint64_t source_stride = 0;
  uint32_t target_stride = 0;
  uint32_t size = 1;
  uint32_t left = 0;
  uint32_t right = 0;
};

struct Dma {
  DmaAxis axes[5];
  uint64_t pad_value;
  uint8_t element_bytes;
  bool pads_with_nearest;
};

__aicore__ void copy_to_nz(Operand to, Operand from, const ToNz& copy);
__aicore__ void copy_padded_to_nz(Operand to, Operand from, const Bursts& rows, const ToNz& copy);
__aicore__ void copy_from_nz(Operand to, Operand from, AscendC::Nz2NdParamsFull shape,
                             uint32_t element_bytes);
__aicore__ void copy_slice(Operand to, Operand from, const Slice& target, const Slice& source,
                           uint32_t dimensions, uint32_t element_bytes);
__aicore__ void copy_by_axes(Operand to, Operand from, const Dma& copy);

// An axis with no size of its own has that of the tensor's shape.
__aicore__ inline Slice slice_of(const AscendC::SliceInfo* axes, uint32_t dimensions,
                                 const AscendC::ShapeInfo& shape) {
  Slice slice;
  for (uint32_t axis = 0; axis < dimensions && axis < AscendC::K_MAX_DIM; ++axis) {
    slice.axes[axis] = axes[axis];
    if (axes[axis].shapeValue == 0 && axis < shape.shapeDim) {
      slice.axes[axis].shapeValue = shape.shape[axis];
    }
  }
  return slice;
}

}  // namespace shmsim::ascendc

namespace AscendC {

template <typename T, bool enableSmallC0 = false>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from,
                                const Nd2NzParams& params) {
  using namespace shmsim::ascendc;
  if constexpr (enableSmallC0) {
    shmsim::chip_table::require<shmsim::chip_table::DataCopyWithSmallC0, T>();
  }
  copy_to_nz(operand(to), operand(from), {params, sizeof(T), false, enableSmallC0});
}

template <typename T>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                const Nd2NzParams& params) {
  using namespace shmsim::ascendc;
  copy_to_nz(operand(to), operand(from), {params, sizeof(T), false, false});
}

// Its type is deduced, so that eight values in braces keep meaning Nd2NzParams.
template <typename T, bool enableSmallC0 = false, typename Params,
          std::enable_if_t<std::is_same_v<Params, Dn2NzParams>, bool> = true>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from,
                                const Params& params) {
  using namespace shmsim::ascendc;
  shmsim::chip_table::require<shmsim::chip_table::DataCopyFromDn, T>();
  const Nd2NzParams shape(params.dnNum, params.nValue, params.dValue, params.srcDnMatrixStride,
                          params.srcDValue, params.dstNzC0Stride, params.dstNzNStride,
                          params.dstNzMatrixStride);
  copy_to_nz(operand(to), operand(from), {shape, sizeof(T), true, enableSmallC0});
}

template <typename T>
__aicore__ inline void DataCopy(const GlobalTensor<T>& to, const LocalTensor<T>& from,
                                const Nz2NdParamsFull& params) {
  using namespace shmsim::ascendc;
  copy_from_nz(operand(to), operand(from), params, sizeof(T));
}

template <typename T, template <typename> class To, template <typename> class From>
__aicore__ inline void DataCopy(const To<T>& to, const From<T>& from, const SliceInfo target[],
                                const SliceInfo source[], uint32_t dimensions = 1) {
  using namespace shmsim::ascendc;
  copy_slice(operand(to), operand(from), slice_of(target, dimensions, to.shapeInfo_),
             slice_of(source, dimensions, from.shapeInfo_), dimensions, sizeof(T));
}

// `DataCopy<T, false>` means the copy into NZ, and not this with no dimensions.
template <typename T, uint8_t dimensions, const NdDmaConfig& config = kDefaultNdDmaConfig,
          std::enable_if_t<dimensions != 0, bool> = true>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from,
                                const NdDmaParams<T, dimensions>& params) {
  using namespace shmsim::ascendc;
  constexpr NdDmaConfig kConfig = config;
  const NdDmaLoopInfo<dimensions>& loops = params.loopInfo;
  Dma copy = {{}, to_bits(params.constantValue), sizeof(T), kConfig.isNearestValueMode};
  for (uint8_t axis = 0; axis < dimensions; ++axis) {
    copy.axes[axis] = {loops.loopSrcStride[axis], loops.loopDstStride[axis], loops.loopSize[axis],
                       kConfig.loopLpSize, kConfig.loopRpSize};
    if constexpr (kConfig.loopLpSize == NdDmaConfig::unsetPad) {
      copy.axes[axis].left = loops.loopLpSize[axis];
    }
    if constexpr (kConfig.loopRpSize == NdDmaConfig::unsetPad) {
      copy.axes[axis].right = loops.loopRpSize[axis];
    }
  }
  copy_by_axes(operand(to), operand(from), copy);
}

// The simulated NDDMA has no cache to go stale.
__aicore__ inline void NdDmaDci() {}

// From UB to L1 by way of GM: rows go out as DataCopyPad writes them, and come in as NZ.
template <typename T, typename Params>
__aicore__ inline void DataCopyPad(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                   const Params& rows, const Nd2NzParams& shape) {
  using namespace shmsim::ascendc;
  copy_padded_to_nz(operand(to), operand(from), bursts_of(rows), {shape, sizeof(T), false, false});
}

}  // namespace AscendC
