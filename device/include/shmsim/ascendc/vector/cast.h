// Conversions between element types, of tensors and of scalars.
#pragma once

#include "shmsim/ascendc/vector/arithmetic.h"

namespace shmsim::ascendc {

template <bool kPerLane, bool kUpperHalf, typename T, typename U>
__aicore__ inline void dequantize(const Repeats& repeats, const AscendC::LocalTensor<T>& dst,
                                  const AscendC::LocalTensor<U>& src,
                                  const AscendC::UnaryRepeatParams& strides = {}) {
  SHMSIM_REQUIRE_WHEN_RUN(CastDequant, U, T);
  if constexpr (sizeof(T) == 1) {
    requantize(repeats, lanes_of(dst, strides.dstBlkStride, strides.dstRepStride),
               lanes_of(src, strides.srcBlkStride, strides.srcRepStride), kPerLane, kUpperHalf);
  } else {
    compute({"CastDequant", ElementOp::copy, kDequantizes}, repeats, dst, src, strides);
  }
}

__aicore__ inline uint64_t quantization_word(float scale, int16_t offset, bool is_signed) {
  return to_bits(scale) | (static_cast<uint64_t>(offset) & 0x1FF) << 37 | uint64_t{is_signed} << 46;
}

}  // namespace shmsim::ascendc

namespace AscendC {

template <typename T, typename U>
__aicore__ void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                     uint32_t count) {
  using namespace shmsim::ascendc;
  compute({"Cast", ElementOp::cast, 0, mode}, counted(count), dst, src);
}

template <typename T, typename U, bool isSetMask = true>
__aicore__ void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                     shmsim::ascendc::MaskArgument mask, uint8_t repeatTime,
                     const UnaryRepeatParams& strides) {
  using namespace shmsim::ascendc;
  compute({"Cast", ElementOp::cast, 0, mode}, masked<isSetMask>(mask, repeatTime), dst, src,
          strides);
}

template <typename T, RoundMode mode>
__aicore__ void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(Truncate, T);
  compute({"Truncate", ElementOp::round_to_integer, 0, mode}, counted(count), dst, src);
}

#define SHMSIM_DEQUANTIZING_CAST(Name)                                                           \
  template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                 \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {   \
    shmsim::ascendc::dequantize<isVecDeq, halfBlock>(shmsim::ascendc::counted(count), dst, src); \
  }                                                                                              \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true,                 \
            bool halfBlock = true>                                                               \
  __aicore__ void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src,                     \
                       shmsim::ascendc::MaskArgument mask, uint8_t repeatTime,                   \
                       const UnaryRepeatParams& strides) {                                       \
    shmsim::ascendc::dequantize<isVecDeq, halfBlock>(                                            \
        shmsim::ascendc::masked<isSetMask>(mask, repeatTime), dst, src, strides);                \
  }
SHMSIM_DEQUANTIZING_CAST(CastDequant)
SHMSIM_DEQUANTIZING_CAST(CastDeq)
#undef SHMSIM_DEQUANTIZING_CAST

inline constexpr int32_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
  __aicore__ VdeqInfo() {}
  __aicore__ VdeqInfo(const float* scales, const int16_t* offsets, const bool* signModes) {
    for (int32_t lane = 0; lane < VDEQ_TENSOR_SIZE; ++lane) {
      vdeqScale[lane] = scales[lane];
      vdeqOffset[lane] = offsets[lane];
      vdeqSignMode[lane] = signModes[lane];
    }
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

__aicore__ inline void SetDeqScale(half scale) {
  shmsim::ascendc::set_dequantization(shmsim::ascendc::to_bits(scale));
}

__aicore__ inline void SetDeqScale(float scale, int16_t offset, bool signMode) {
  shmsim::ascendc::set_dequantization(shmsim::ascendc::quantization_word(scale, offset, signMode));
}

template <typename T>
__aicore__ void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info) {
  for (int32_t lane = 0; lane < VDEQ_TENSOR_SIZE; ++lane) {
    table.SetValue(lane, shmsim::ascendc::quantization_word(
                             info.vdeqScale[lane], info.vdeqOffset[lane], info.vdeqSignMode[lane]));
  }
  shmsim::ascendc::set_dequantization(table.GetPhyAddr() / ONE_BLK_SIZE);
}

// ---- Scalars ----

template <typename From, typename To, RoundMode mode>
__aicore__ To ScalarCast(From value) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(ScalarCast, From, To, shmsim::chip_table::mode(mode));
  return from_bits<To>(cast_scalar(shmsim::element_type_of<To>, shmsim::element_type_of<From>, mode,
                                   to_bits(value)));
}

template <typename From, typename To, RoundMode mode>
__aicore__ To Cast(From value) {
  return ScalarCast<From, To, mode>(value);
}

template <typename T>
__aicore__ float ToFloat(const T& value) {
  return static_cast<float>(value);
}
__aicore__ inline bfloat16_t ToBfloat16(float value) { return static_cast<bfloat16_t>(value); }

__aicore__ inline bfloat16_t Cast(float value) { return ToBfloat16(value); }
template <typename From, typename To = float>
__aicore__ To Cast(const From& value) {
  return static_cast<float>(value);
}

}  // namespace AscendC
