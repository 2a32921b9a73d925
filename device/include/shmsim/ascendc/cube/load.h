// Filling the cube unit's buffers with fractals: tiles of 16 rows of 32 bytes.
#pragma once

#include "shmsim/ascendc/chip_table/cube.h"
#include "shmsim/ascendc/data_copy.h"

namespace AscendC {

struct LoadData2DParams {
  constexpr LoadData2DParams() {}
  constexpr LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t sourceStride, uint8_t stream,
                             uint16_t targetGap, bool transpose, uint8_t descending)
      : startIndex(start),
        dstGap(targetGap),
        srcStride(sourceStride),
        ifTranspose(transpose),
        repeatTimes(repeats),
        sid(stream),
        addrMode(descending) {}

  uint16_t startIndex = 0;
  uint16_t dstGap = 0;
  uint16_t srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0;
  uint8_t sid = 0;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  constexpr LoadData2DParamsV2() {}
  constexpr LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, uint16_t mTiles, uint16_t kTiles,
                               int32_t sourceStride, uint16_t targetStride, bool transpose,
                               uint8_t stream)
      : mStartPosition(mStart),
        kStartPosition(kStart),
        mStep(mTiles),
        kStep(kTiles),
        srcStride(sourceStride),
        dstStride(targetStride),
        ifTranspose(transpose),
        sid(stream) {}

  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2DMxParams {
  constexpr LoadData2DMxParams() {}
  constexpr LoadData2DMxParams(uint16_t xStart, uint16_t yStart, uint8_t xTiles, uint8_t yTiles,
                               uint16_t sourceStride, uint16_t targetStride)
      : xStartPosition(xStart),
        yStartPosition(yStart),
        xStep(xTiles),
        yStep(yTiles),
        srcStride(sourceStride),
        dstStride(targetStride) {}

  uint16_t xStartPosition = 0;
  uint16_t yStartPosition = 0;
  uint8_t xStep = 0;
  uint8_t yStep = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

struct LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParams() {}
  constexpr LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t sourceStride,
                                      uint16_t targetGap, uint16_t targetTileGap,
                                      uint8_t descending = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(sourceStride),
        dstGap(targetGap),
        dstFracGap(targetTileGap),
        addrMode(descending) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

// Its start and source stride count fractals, where those of the older form count squares.
struct LoadData2dTransposeParamsV2 : LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParamsV2() {}
  constexpr LoadData2dTransposeParamsV2(uint16_t start, uint8_t repeats, uint16_t sourceStride,
                                        uint16_t targetGap, uint16_t targetTileGap,
                                        uint16_t sourceTileGap, uint8_t descending = 0)
      : LoadData2dTransposeParams(start, repeats, sourceStride, targetGap, targetTileGap,
                                  descending),
        srcFracGap(sourceTileGap) {}

  uint16_t srcFracGap = 0;
};

template <typename T>
struct InitConstValueParams {
  constexpr InitConstValueParams() {}
  constexpr InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}
  constexpr InitConstValueParams(uint16_t repeats, T value)
      : repeatTimes(repeats), initValue(value) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue{};
};

}  // namespace AscendC

namespace shmsim::ascendc {

// `bits` is the size of an element.
__aicore__ void load_tiles(Operand to, Operand from, AscendC::LoadData2DParams params,
                           uint32_t bits);
__aicore__ void load_matrix(Operand to, Operand from, AscendC::LoadData2DParamsV2 params,
                            uint32_t bits);
__aicore__ void load_squares(Operand to, Operand from, AscendC::LoadData2dTransposeParams params,
                             uint32_t bits);
__aicore__ void load_squares(Operand to, Operand from, AscendC::LoadData2dTransposeParamsV2 params,
                             uint32_t bits);
// `matrix` is the tensor in L0A or L0B that the scales belong to.
__aicore__ void load_scales(Operand matrix, Operand from, AscendC::LoadData2DMxParams params);
__aicore__ void load_sparse(Operand to, Operand from, Operand indices,
                            AscendC::LoadData2DParams params);
__aicore__ void fill_tiles(Operand to, AscendC::InitConstValueParams<uint64_t> params,
                           uint32_t element_bytes);
__aicore__ void load_bias(Operand to, Operand from, ElementType source, const Bursts& bursts);

}  // namespace shmsim::ascendc

namespace AscendC {

template <typename T, template <typename> class Tensor>
__aicore__ inline void LoadData(const LocalTensor<T>& to, const Tensor<T>& from,
                                const LoadData2DParams& params) {
  using namespace shmsim::ascendc;
  load_tiles(operand(to), operand(from), params, kElementBits<T>);
}

template <typename T, template <typename> class Tensor>
__aicore__ inline void LoadData(const LocalTensor<T>& to, const Tensor<T>& from,
                                const LoadData2DParamsV2& params) {
  using namespace shmsim::ascendc;
  load_matrix(operand(to), operand(from), params, kElementBits<T>);
}

template <typename T, typename U = T>
__aicore__ inline void LoadData(const LocalTensor<U>& to, const LocalTensor<T>& from,
                                const LocalTensor<fp8_e8m0_t>& scales,
                                const LoadData2DParamsV2& params,
                                const LoadData2DMxParams& scaleParams) {
  using namespace shmsim::ascendc;
  shmsim::chip_table::require_when_run<shmsim::chip_table::LoadDataWithScales, T>();
  load_matrix(operand(to), operand(from), params, kElementBits<T>);
  load_scales(operand(to), operand(scales), scaleParams);
}

template <typename T, typename Params = LoadData2dTransposeParams>
__aicore__ inline void LoadDataWithTranspose(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                             const Params& params) {
  using namespace shmsim::ascendc;
  if constexpr (__is_same(Params, LoadData2dTransposeParamsV2)) {
    shmsim::chip_table::require_when_run<shmsim::chip_table::LoadData2dTransposeParamsV2>();
  }
  load_squares(operand(to), operand(from), params, kElementBits<T>);
}

template <typename T = int8_t, typename U = uint8_t>
__aicore__ inline void LoadDataWithSparse(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                          const LocalTensor<U>& indices,
                                          const LoadData2DParams& params) {
  using namespace shmsim::ascendc;
  shmsim::chip_table::require_when_run<shmsim::chip_table::LoadDataWithSparse, T>();
  load_sparse(operand(to), operand(from), operand(indices), params);
}

template <typename T>
__aicore__ inline void Fill(const LocalTensor<T>& to, const InitConstValueParams<T>& params) {
  using namespace shmsim::ascendc;
  shmsim::chip_table::require_when_run<shmsim::chip_table::FillOfTiles, T>();
  fill_tiles(operand(to),
             {params.repeatTimes, params.blockNum, params.dstGap, to_bits(params.initValue)},
             sizeof(T));
}

template <typename T>
__aicore__ inline void InitConstValue(const LocalTensor<T>& to,
                                      const InitConstValueParams<T>& params) {
  Fill(to, params);
}

// From L1 to the bias table, widening 16-bit floats on the way.
template <typename T, typename U>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const LocalTensor<U>& from,
                                const DataCopyParams& params) {
  using namespace shmsim::ascendc;
  static_assert(sizeof(T) == 4 && sizeof(U) == 2 && shmsim::is_floating(shmsim::element_type_of<U>),
                "DataCopy changes a type only from half or bfloat16_t to a float bias");
  shmsim::chip_table::require_when_run<shmsim::chip_table::DataCopyOfBias, U, T>();
  load_bias(operand(to), operand(from), shmsim::element_type_of<U>, bursts_of(params));
}

}  // namespace AscendC
