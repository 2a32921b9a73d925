// Operations that move elements about: broadcasts, transposes, gathers and scatters.
#pragma once

#include "shmsim/ascendc/vector/operands.h"

namespace AscendC {

// ---- Broadcasting ----

struct BrcbRepeatParams {
  __aicore__ BrcbRepeatParams() {}
  __aicore__ BrcbRepeatParams(uint16_t dstBlock, uint16_t dstRepeat)
      : dstRepStride(dstRepeat), dstBlkStride(dstBlock) {}

  uint32_t blockNumber = 8;
  uint16_t dstRepStride = 8;
  uint16_t dstBlkStride = 1;
};

template <typename T>
__aicore__ void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeatTime,
                     const BrcbRepeatParams& strides) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Brcb, T);
  fill_blocks(lanes_of(dst, strides.dstBlkStride, strides.dstRepStride), lanes_of(src), repeatTime);
}

// The shapes come again with Broadcast, so they are not kept.
struct BroadcastTiling {
  uint32_t rank = 0;
  bool srcInnerPad = false;
};

template <typename T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr>
__aicore__ void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* /*dstShape*/,
                                       const uint32_t* /*srcShape*/, bool srcInnerPad,
                                       BroadcastTiling& tiling) {
  SHMSIM_REQUIRE(GetBroadcastTilingInfo, T);
  tiling = {rank, srcInnerPad};
}

template <typename T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr, bool constSrcInnerPad = false>
__aicore__ void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const uint32_t* dstShape, const uint32_t* srcShape,
                          BroadcastTiling* tiling) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Broadcast, T);
  Shapes shapes{tiling->rank, {}, {}, constSrcInnerPad || tiling->srcInnerPad};
  for (uint32_t axis = 0; axis < shapes.rank && axis < kMaxRank; ++axis) {
    shapes.result[axis] = dstShape[axis];
    shapes.source[axis] = srcShape[axis];
  }
  broadcast(lanes_of(dst), lanes_of(src), shapes);
}

// ---- Transposing ----

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

  constexpr TransposeParamsExt() = default;
  __aicore__ constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w,
                                          TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
};

template <typename T>
__aicore__ void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Transpose, T);
  transpose(lanes_of(dst), lanes_of(src), 1, 16, 16);
}

template <typename T>
__aicore__ void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const LocalTensor<uint8_t>& /*scratch*/,
                          const TransposeParamsExt& shape) {
  using namespace shmsim::ascendc;
  const uint32_t pixels = uint32_t{shape.hSize} * shape.wSize;
  if (shape.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) {
    Transpose(dst, src);
  } else if (shape.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC) {
    SHMSIM_REQUIRE_WHEN_RUN(TransposeOfImages, T);
    transpose(lanes_of(dst), lanes_of(src), shape.nSize, shape.cSize, pixels);
  } else if (shape.transposeType == TransposeType::TRANSPOSE_NHWC2NCHW) {
    SHMSIM_REQUIRE_WHEN_RUN(TransposeOfImages, T);
    transpose(lanes_of(dst), lanes_of(src), shape.nSize, pixels, shape.cSize);
  }
}

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

struct TransDataTo5HDParams {
  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;

  constexpr TransDataTo5HDParams() = default;
  __aicore__ constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats,
                                            uint16_t dstStride, uint16_t srcStride)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstStride),
        srcRepStride(srcStride) {}
};

template <typename T>
__aicore__ void TransDataTo5HD(const uint64_t* dstList, const uint64_t* srcList,
                               const TransDataTo5HDParams& params) {
  SHMSIM_REQUIRE_WHEN_RUN(TransDataTo5HD, T);
  shmsim::ascendc::BlockList dst{{}, params.dstRepStride, params.dstHighHalf};
  shmsim::ascendc::BlockList src{{}, params.srcRepStride, params.srcHighHalf};
  for (int32_t block = 0; block < NCHW_CONV_ADDR_LIST_SIZE; ++block) {
    dst.addresses[block] = dstList[block];
    src.addresses[block] = srcList[block];
  }
  shmsim::ascendc::transpose_blocks(shmsim::element_type_of<T>, dst, src, params.repeatTimes);
}

template <typename T>
__aicore__ void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                               const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                               const TransDataTo5HDParams& params) {
  uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE];
  uint64_t src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int32_t block = 0; block < NCHW_CONV_ADDR_LIST_SIZE; ++block) {
    dst[block] = dstList[block].GetPhyAddr();
    src[block] = srcList[block].GetPhyAddr();
  }
  TransDataTo5HD<T>(dst, src, params);
}

// The scalar unit reads the lists.
template <typename T>
__aicore__ void TransDataTo5HD(const LocalTensor<uint64_t>& dstList,
                               const LocalTensor<uint64_t>& srcList,
                               const TransDataTo5HDParams& params) {
  uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE];
  uint64_t src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int32_t block = 0; block < NCHW_CONV_ADDR_LIST_SIZE; ++block) {
    dst[block] = dstList.GetValue(block);
    src[block] = srcList.GetValue(block);
  }
  TransDataTo5HD<T>(dst, src, params);
}

template <typename T>
__aicore__ void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                           const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(Interleave, T);
  interleave(false, {lanes_of(dst0), lanes_of(dst1)}, {lanes_of(src0), lanes_of(src1)}, count);
}

template <typename T>
__aicore__ void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                             const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                             int32_t count) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(DeInterleave, T);
  interleave(true, {lanes_of(src0), lanes_of(src1)}, {lanes_of(dst0), lanes_of(dst1)}, count);
}

template <typename T>
__aicore__ void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                             const LocalTensor<T>& src, int32_t srcCount) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(DeInterleave, T);
  interleave(true, {lanes_of(src), {}}, {lanes_of(dst0), lanes_of(dst1)}, srcCount);
}

// ---- Gathering and scattering ----

#define SHMSIM_INDEXED(Name, engine, dense, table)                                            \
  template <typename T>                                                                       \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                  \
                       const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count) { \
    using namespace shmsim::ascendc;                                                          \
    SHMSIM_REQUIRE_WHEN_RUN(Name, T);                                                         \
    engine(counted(count), lanes_of(dense), lanes_of(table), lanes_of(offsets), base);        \
  }                                                                                           \
  template <typename T>                                                                       \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                  \
                       const LocalTensor<uint32_t>& offsets, uint32_t base,                   \
                       shmsim::ascendc::MaskArgument mask, uint8_t repeatTime,                \
                       uint16_t repeatStride) {                                               \
    using namespace shmsim::ascendc;                                                          \
    SHMSIM_REQUIRE_WHEN_RUN(Name, T);                                                         \
    engine(masked(mask, repeatTime), lanes_of(dense, 1, repeatStride), lanes_of(table),       \
           lanes_of(offsets), base);                                                          \
  }
SHMSIM_INDEXED(Gather, gather, dst, src)
SHMSIM_INDEXED(Scatter, scatter, src, dst)
#undef SHMSIM_INDEXED

struct GatherRepeatParams {
  __aicore__ GatherRepeatParams() {}
  __aicore__ GatherRepeatParams(uint8_t dstBlock, uint8_t dstRepeat)
      : dstRepStride(dstRepeat), dstBlkStride(dstBlock) {}

  uint32_t blockNumber = 8;
  uint16_t dstRepStride = 8;
  uint8_t dstBlkStride = 1;
};

template <typename T>
__aicore__ void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& offsets, uint8_t repeatTime,
                        const GatherRepeatParams& strides) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Gatherb, T);
  gather_blocks(lanes_of(dst, strides.dstBlkStride, strides.dstRepStride), lanes_of(src),
                lanes_of(offsets), repeatTime);
}

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };

struct GatherMaskParams {
  __aicore__ GatherMaskParams() {}
  __aicore__ GatherMaskParams(uint8_t src0Block, uint16_t repeats, uint16_t src0Repeat,
                              uint8_t src1Repeat)
      : src0BlockStride(src0Block),
        repeatTimes(repeats),
        src0RepeatStride(src0Repeat),
        src1RepeatStride(src1Repeat) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

template <typename T, typename U = uint8_t, GatherMaskMode = GatherMaskMode::VERSION_V2,
          typename Pattern>
__aicore__ void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const Pattern& pattern, bool reduceMode, uint32_t mask,
                           const GatherMaskParams& params, uint64_t& kept) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(GatherMask, T);
  keep_chosen(lanes_of(dst), lanes_of(src, params.src0BlockStride, params.src0RepeatStride),
              either<uint8_t>(pattern, 1, params.src1RepeatStride),
              reduceMode ? mask : ONE_REPEAT_BYTE_SIZE / sizeof(T), params.repeatTimes);
  kept = read_outcome(VectorOutcome::kept);
}

}  // namespace AscendC
