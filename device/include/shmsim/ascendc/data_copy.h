// DataCopy and DataCopyPad: copies that keep the layout of their data.
#pragma once

#include "shmsim/ascendc/chip_table/copy.h"
#include "shmsim/ascendc/tensor.h"

namespace shmsim::ascendc {

enum class PaddingMode : uint8_t { Normal, Compact };

// Runs of data with gaps between them. The call says in which units.
struct Bursts {
  uint32_t count;
  uint32_t length;
  int64_t source_gap;
  int64_t target_gap;
};

struct PadRequest {
  uint64_t value;
  uint8_t element_bytes;
  uint8_t left;  // In elements.
  uint8_t right;
  bool use_value;
  PaddingMode mode;
};

struct LoopModeParams {
  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

// Rounds down to whole blocks.
__aicore__ void copy_bytes(Operand to, Operand from, uint64_t bytes);
// Lengths and gaps are in blocks.
__aicore__ void copy_blocks(Operand to, Operand from, const Bursts& bursts);
// Lengths are in bytes, and so are the gaps in GM.
__aicore__ void copy_padded_in(Operand to, Operand from, const Bursts& bursts,
                               const PadRequest& pad);
__aicore__ void copy_padded_out(Operand to, Operand from, const Bursts& bursts, PaddingMode mode);
// From a cube core's L1 to the UB of one of its vector cores.
__aicore__ void copy_to_sub_block(Operand to, Operand from, const Bursts& bursts,
                                  uint32_t sub_block);
__aicore__ void set_pad_value(uint64_t bits);
__aicore__ void set_loop_mode(DataCopyMVType direction, LoopModeParams loops);

template <typename Params>
__aicore__ inline Bursts bursts_of(const Params& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
}

template <typename T, PaddingMode kMode>
__aicore__ inline void require_padded_copy() {
  chip_table::require_when_run<chip_table::DataCopyPad>();
  if constexpr (kMode == PaddingMode::Compact) {
    chip_table::require<chip_table::CompactPaddingMode, T>();
  }
}

template <typename T, typename Params>
__aicore__ inline PadRequest pad_request(const Params& params, PaddingMode mode) {
  return {to_bits(params.paddingValue), sizeof(T),    params.leftPadding,
          params.rightPadding,          params.isPad, mode};
}

}  // namespace shmsim::ascendc

namespace AscendC {

using shmsim::ascendc::DataCopyMVType;
using shmsim::ascendc::LoopModeParams;
using shmsim::ascendc::PaddingMode;

struct DataCopyParams {
  __host__ __aicore__ DataCopyParams() {}
  __host__ __aicore__ DataCopyParams(uint16_t count, uint16_t length, uint16_t sourceGap,
                                     uint16_t targetGap)
      : blockCount(count), blockLen(length), srcStride(sourceGap), dstStride(targetGap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride = 0;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride = 0;
    uint16_t dstGap;
  };
};

struct DataCopyExtParams {
#if defined(SHMSIM_ARCH) && SHMSIM_ARCH == 3510
  using Gap = int64_t;
#else
  using Gap = uint32_t;
#endif

  __host__ __aicore__ DataCopyExtParams() {}
  __host__ __aicore__ DataCopyExtParams(uint16_t count, uint32_t length, Gap sourceGap,
                                        Gap targetGap, uint32_t reserved)
      : blockCount(count),
        blockLen(length),
        srcStride(sourceGap),
        dstStride(targetGap),
        rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Gap srcStride = 0;
  Gap dstStride = 0;
  uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  __host__ __aicore__ DataCopyPadExtParams() {}
  __host__ __aicore__ DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
};

// Its padding value is the bits of an element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

#define SHMSIM_DATA_COPY(To, From)                                                        \
  template <typename T>                                                                   \
  __aicore__ inline void DataCopy(const To<T>& to, const From<T>& from, uint32_t count) { \
    using namespace shmsim::ascendc;                                                      \
    copy_bytes(operand(to), operand(from), bytes_of<T>(count));                           \
  }                                                                                       \
  template <typename T>                                                                   \
  __aicore__ inline void DataCopy(const To<T>& to, const From<T>& from,                   \
                                  const DataCopyParams& params) {                         \
    using namespace shmsim::ascendc;                                                      \
    copy_blocks(operand(to), operand(from), bursts_of(params));                           \
  }
SHMSIM_DATA_COPY(LocalTensor, GlobalTensor)
SHMSIM_DATA_COPY(GlobalTensor, LocalTensor)
SHMSIM_DATA_COPY(LocalTensor, LocalTensor)
#undef SHMSIM_DATA_COPY

#define SHMSIM_DATA_COPY_PAD(Params, PadParams)                                               \
  template <typename T, PaddingMode mode = PaddingMode::Normal>                               \
  __aicore__ inline void DataCopyPad(const LocalTensor<T>& to, const GlobalTensor<T>& from,   \
                                     const Params& params, const PadParams& pad) {            \
    using namespace shmsim::ascendc;                                                          \
    require_padded_copy<T, mode>();                                                           \
    copy_padded_in(operand(to), operand(from), bursts_of(params), pad_request<T>(pad, mode)); \
  }                                                                                           \
  template <typename T, PaddingMode mode = PaddingMode::Normal>                               \
  __aicore__ inline void DataCopyPad(const GlobalTensor<T>& to, const LocalTensor<T>& from,   \
                                     const Params& params) {                                  \
    using namespace shmsim::ascendc;                                                          \
    require_padded_copy<T, mode>();                                                           \
    copy_padded_out(operand(to), operand(from), bursts_of(params), mode);                     \
  }
SHMSIM_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
SHMSIM_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>)
#undef SHMSIM_DATA_COPY_PAD

template <typename T, uint8_t subBlock = 0>
__aicore__ inline void DataCopyL1ToUB(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                      const DataCopyParams& params) {
  using namespace shmsim::ascendc;
  copy_to_sub_block(operand(to), operand(from), bursts_of(params), subBlock);
}
template <typename T, uint8_t subBlock = 0>
__aicore__ inline void DataCopyL1ToUB(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                      uint32_t count) {
  const uint16_t blocks = shmsim::ascendc::bytes_of<T>(count) / ONE_BLK_SIZE;
  DataCopyL1ToUB<T, subBlock>(to, from, DataCopyParams(1, blocks, 0, 0));
}

template <typename T, TPosition = TPosition::MAX>
__aicore__ inline void SetPadValue(T value) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::SetPadValue>();
  shmsim::ascendc::set_pad_value(shmsim::ascendc::to_bits(value));
}

__aicore__ inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType direction) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::SetLoopModePara>();
  shmsim::ascendc::set_loop_mode(direction, loops);
}
__aicore__ inline void ResetLoopModePara(DataCopyMVType direction) {
  SetLoopModePara({1, 1}, direction);
}

}  // namespace AscendC
