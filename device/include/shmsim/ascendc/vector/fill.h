// Filling tensors with one value, with rising values, or from another tensor.
#pragma once

#include "shmsim/ascendc/vector/arithmetic.h"

namespace AscendC {

template <typename T, typename Value>
__aicore__ void Duplicate(const LocalTensor<T>& dst, const Value& value, int32_t count) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(Duplicate, T);
  require_scalar_second<LocalTensor<T>, Value>();
  compute({"Duplicate", ElementOp::copy}, counted(count), lanes_of(dst), either<T, true>(value));
}

template <typename T, bool isSetMask = true, typename Value>
__aicore__ void Duplicate(const LocalTensor<T>& dst, const Value& value,
                          shmsim::ascendc::MaskArgument mask, uint8_t repeatTime,
                          uint16_t dstBlockStride, uint8_t dstRepeatStride) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(Duplicate, T);
  SHMSIM_REQUIRE(CallWithMask, T);
  compute({"Duplicate", ElementOp::copy}, masked<isSetMask>(mask, repeatTime),
          lanes_of(dst, dstBlockStride, dstRepeatStride), scalar_of<T>(value));
}

template <typename T, typename Value>
__aicore__ void CreateVecIndex(const LocalTensor<T>& dst, const Value& first, uint32_t count) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(CreateVecIndex, T);
  number_elements(counted(count), lanes_of(dst), scalar_of<T>(first));
}

template <typename T, typename Value>
__aicore__ void CreateVecIndex(const LocalTensor<T>& dst, const Value& first,
                               shmsim::ascendc::MaskArgument mask, uint8_t repeatTime,
                               uint16_t dstBlkStride, uint8_t dstRepStride) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE(CreateVecIndex, T);
  SHMSIM_REQUIRE(CallWithMask, T);
  number_elements(masked(mask, repeatTime), lanes_of(dst, dstBlkStride, dstRepStride),
                  scalar_of<T>(first));
}

struct CopyRepeatParams {
  __aicore__ CopyRepeatParams() {}
  __aicore__ CopyRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat,
                              uint16_t srcRepeat)
      : dstStride(dstBlock),
        srcStride(srcBlock),
        dstRepeatSize(dstRepeat),
        srcRepeatSize(srcRepeat) {}

  uint16_t dstStride = 0;
  uint16_t srcStride = 0;
  uint16_t dstRepeatSize = 8;
  uint16_t srcRepeatSize = 8;
};

// Programs for the chips that lack this form define their own. The empty pack lets theirs win.
template <typename T, bool isSetMask = true, typename... None,
          std::enable_if_t<sizeof...(None) == 0, int> = 0>
__aicore__ void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
                     None...) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(CopyWithCount, T);
  compute({"Copy", ElementOp::copy}, counted<isSetMask>(count), dst, src);
}

template <typename T, bool isSetMask = true>
__aicore__ void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                     shmsim::ascendc::MaskArgument mask, uint8_t repeatTime,
                     const CopyRepeatParams& strides) {
  using namespace shmsim::ascendc;
  SHMSIM_REQUIRE_WHEN_RUN(Copy, T);
  copy_repeats(masked<isSetMask>(mask, repeatTime),
               lanes_of(dst, strides.dstStride, strides.dstRepeatSize),
               lanes_of(src, strides.srcStride, strides.srcRepeatSize));
}

template <typename T>
__aicore__ void InitOutput(const GlobalTensor<T>& dst, uint32_t count,
                           shmsim::ascendc::Like<T> value = 0) {
  using namespace shmsim::ascendc;
  fill_global("InitOutput", operand(dst), scalar_of<T>(value), count);
}

template <typename T>
__aicore__ void Fill(const GlobalTensor<T>& dst, uint64_t count, shmsim::ascendc::Like<T> value) {
  using namespace shmsim::ascendc;
  fill_global("Fill", operand(dst), scalar_of<T>(value), count);
}

template <typename T>
__aicore__ void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count,
                                 shmsim::ascendc::Like<T> value) {
  Fill(dst, count, value);
}

}  // namespace AscendC
