// Moving results out of L0C, with their change of layout and of type.
#pragma once

#include <type_traits>

#include "shmsim/ascendc/cube/mmad.h"

// From DEQF16 on, each mode with one scale is followed by its twin with a scale for every column.
enum QuantMode_t {
  NoQuant,
  F322F16,
  F322BF16,
  DEQF16,
  VDEQF16,
  QF322B8_PRE,
  VQF322B8_PRE,
  REQ8,
  VREQ8,
  QF322FP8_PRE,
  VQF322FP8_PRE,
  QF322HIF8_PRE,
  VQF322HIF8_PRE,
  QF322HIF8_PRE_HYBRID,
  VQF322HIF8_PRE_HYBRID,
  QS322BF16_PRE,
  VQS322BF16_PRE,
  QF322F16_PRE,
  VQF322F16_PRE,
  QF322BF16_PRE,
  VQF322BF16_PRE,
  QF322F32_PRE,
  VQF322F32_PRE,
  // Not simulated.
  SHIFTS322S16,
  VSHIFTS322S16,
};

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

}  // namespace AscendC

namespace shmsim::ascendc {

// The fields that the parameters of every arch have.
struct FixpipeShape {
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  bool reluEn = false;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct FixpipeBatch {
  uint32_t count = 1;
  uint32_t source_stride = 0;  // In rows of 16 elements.
  uint32_t target_stride = 0;  // In elements.
  uint32_t row_stride = 1;     // Between the rows of one matrix.
};

struct FixpipeCall {
  Matrix to;
  Matrix from;
  AscendC::CO2Layout layout;
  FixpipeShape shape;
  FixpipeBatch batch = {};
  Operand scales = {};  // One for each column. In GM where the call has none.
  bool nz_stride_in_blocks = false;
  uint8_t split = 0;  // Between two vector cores: 1 by rows, 2 by columns.
  uint8_t sub_block = 0;
};

__aicore__ void move_results(const FixpipeCall& call);
// The scales and the batch are those that the three setters have left.
__aicore__ void move_results_as_set(const FixpipeCall& call);
__aicore__ void set_result_scale(uint64_t word);
__aicore__ void set_result_scales(Operand scales, bool clears_unit_flags);
__aicore__ void set_result_batch(uint32_t count, uint32_t source_stride, uint32_t target_stride);

}  // namespace shmsim::ascendc

namespace AscendC {

struct FixpipeParamsV220 : shmsim::ascendc::FixpipeShape {
  constexpr FixpipeParamsV220() {}
  constexpr FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t sourceStride,
                              uint32_t targetStride, bool relu, QuantMode_t mode = NoQuant,
                              int64_t scale = 0, uint16_t matrices = 1, uint16_t sourceMatrix = 0,
                              uint16_t targetMatrix = 0, uint8_t flag = 0, bool split = false)
      : FixpipeShape{columns,
                     rows,
                     sourceStride,
                     targetStride,
                     relu,
                     mode,
                     static_cast<uint64_t>(scale),
                     flag,
                     split},
        ndNum(matrices),
        srcNdStride(sourceMatrix),
        dstNdStride(targetMatrix) {}

  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
};

struct Nz2NdParams {
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint32_t dstNdStride = 0;
};

struct Nz2DnParams {
  uint16_t dnNum = 1;
  uint16_t srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

template <CO2Layout layout = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : shmsim::ascendc::FixpipeShape {
  constexpr FixpipeParamsArch3510() {}
  constexpr FixpipeParamsArch3510(uint16_t columns, uint16_t rows, uint16_t sourceStride,
                                  uint32_t targetStride)
      : FixpipeShape{columns, rows, sourceStride, targetStride} {}

  uint8_t dualDstCtl = 0;
  bool subBlockId = false;
  std::conditional_t<layout == CO2Layout::NZ, uint8_t,
                     std::conditional_t<layout == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>
      params{};
};
template <CO2Layout layout = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<layout>;

struct DataCopyCO12DstParams {
  constexpr DataCopyCO12DstParams() {}
  constexpr DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t targetStride,
                                  uint16_t sourceStride, QuantMode_t mode, uint8_t relu, bool split,
                                  bool rowMajor)
      : nSize(columns),
        mSize(rows),
        dstStride(targetStride),
        srcStride(sourceStride),
        quantPre(mode),
        reluPre(relu),
        channelSplit(split),
        nz2ndEn(rowMajor) {}

  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

}  // namespace AscendC

namespace shmsim::ascendc {

__aicore__ inline void add_batch(FixpipeCall& call, const AscendC::FixpipeParamsV220& params) {
  call.nz_stride_in_blocks = true;
  if (call.layout != AscendC::CO2Layout::NZ) {
    // dav-3510 takes these parameters too, but counts this stride in rows and not in fractals.
    call.batch = {params.ndNum, (kArch == 3510 ? 1U : 16U) * params.srcNdStride,
                  params.dstNdStride};
  }
}

template <AscendC::CO2Layout kLayout>
__aicore__ inline void add_batch(FixpipeCall& call,
                                 const AscendC::FixpipeParamsArch3510<kLayout>& params) {
  chip_table::require<chip_table::FixpipeParamsArch3510, void, void, chip_table::mode(kLayout)>();
  call.split = params.dualDstCtl;
  call.sub_block = params.subBlockId;
  [[maybe_unused]] const auto& batch = params.params;
  if constexpr (kLayout == AscendC::CO2Layout::ROW_MAJOR) {
    call.batch = {batch.ndNum, batch.srcNdStride, batch.dstNdStride};
  } else if constexpr (kLayout == AscendC::CO2Layout::COLUMN_MAJOR) {
    call.batch = {batch.dnNum, batch.srcNzMatrixStride, batch.dstDnMatrixStride,
                  batch.srcNzC0Stride};
  }
}

template <AscendC::CO2Layout kLayout, typename To, typename U, typename Params>
__aicore__ inline void fixpipe(const To& to, const AscendC::LocalTensor<U>& from, Operand scales,
                               const Params& params) {
  FixpipeCall call = {{operand(to), element_type_of<typename To::PrimType>},
                      matrix_in(AscendC::TPosition::CO1, from),
                      kLayout,
                      params};
  call.scales = scales;
  add_batch(call, params);
  move_results(call);
}

}  // namespace shmsim::ascendc

namespace AscendC {

template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR,
          template <typename> class Tensor, typename Params = FixpipeParamsV220>
__aicore__ inline void Fixpipe(const Tensor<T>& to, const LocalTensor<U>& from,
                               const Params& params) {
  shmsim::ascendc::fixpipe<config.format>(to, from, {}, params);
}

template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR,
          typename Scale = uint64_t, template <typename> class Tensor,
          typename Params = FixpipeParamsV220>
__aicore__ inline void Fixpipe(const Tensor<T>& to, const LocalTensor<U>& from,
                               const LocalTensor<Scale>& scales, const Params& params) {
  shmsim::ascendc::fixpipe<config.format>(to, from, shmsim::ascendc::operand(scales), params);
}

template <typename T, typename U, template <typename> class Tensor>
__aicore__ inline void DataCopy(const Tensor<T>& to, const LocalTensor<U>& from,
                                const DataCopyCO12DstParams& params) {
  using namespace shmsim::ascendc;
  FixpipeCall call = {
      {operand(to), shmsim::element_type_of<T>},
      matrix_in(AscendC::TPosition::CO1, from),
      params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ,
      {params.nSize, params.mSize, params.srcStride, params.dstStride, params.reluPre != 0,
       params.quantPre, 0, params.unitFlag, params.channelSplit}};
  call.nz_stride_in_blocks = true;
  move_results_as_set(call);
}

__aicore__ inline void SetFixpipePreQuantFlag(uint64_t word) {
  shmsim::ascendc::set_result_scale(word);
}
__aicore__ inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t sourceStride,
                                           uint32_t targetStride) {
  shmsim::ascendc::set_result_batch(matrices, sourceStride, targetStride);
}
template <typename T, bool setRelu = false>
__aicore__ inline void SetFixPipeConfig(const LocalTensor<T>& scales, bool clearUnitFlags = false) {
  static_assert(!setRelu, "the hardware takes no tensor of ReLU factors");
  shmsim::ascendc::set_result_scales(shmsim::ascendc::operand(scales), clearUnitFlags);
}
template <typename T>
__aicore__ inline void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& scales,
                                        bool clearUnitFlags = false) {
  SetFixPipeConfig(scales, clearUnitFlags);
}

// The oldest form. Programs keep it in the code for vector cores, where a Fixpipe does nothing.
template <typename T = int32_t>
struct FixpipeParams {
  __aicore__ FixpipeParams(uint16_t = 0, uint16_t = 0, uint16_t = 0, uint32_t = 0) {}

  struct {
    bool nz2ndEn;
    uint16_t ndNum, srcNdStride, dstNdStride, originalNSize;
  } nz2ndParams{};
  struct {
    QuantMode_t preQuantMode;
    uint64_t deqScalar;
  } quantParams{};
  bool reluEn = false;
  uint8_t unitFlag = 0;
};

template <typename To, typename From, typename T>
__aicore__ void Fixpipe(const GlobalTensor<To>&, const LocalTensor<From>&,
                        const FixpipeParams<T>&) {
#if !defined(SHMSIM_VECTOR_PASS) || SHMSIM_ARCH == 2002
  static_assert(sizeof(T) == 0, "shmsim lacks Fixpipe with FixpipeParams; use FixpipeParamsV220");
#else
  static_assert(sizeof(T) != 0 * g_coreType);  // The cube core needs a pass of its own.
#endif
}

}  // namespace AscendC
