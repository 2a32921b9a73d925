// Strides and masks as programs give them, and their way into the engines' records.
#pragma once

#include "shmsim/ascendc/chip_table/vector.h"
#include "shmsim/ascendc/control.h"
#include "shmsim/ascendc/tensor.h"
#include "shmsim/ascendc/vector/engine.h"

namespace shmsim::ascendc {

// A `mask` parameter: a number of leading lanes, or two words with a bit for each lane.
struct MaskArgument {
  __aicore__ MaskArgument(uint64_t lanes) : repeats{Repeats::Mask::leading, 1, lanes} {}
  template <typename Word>
  __aicore__ MaskArgument(Word* words) : repeats{Repeats::Mask::bits, 1, words[0], words[1]} {}

  Repeats repeats;
};

template <bool kSetsMask = true>
__aicore__ inline Repeats masked(const MaskArgument& mask, uint32_t times) {
  return {kSetsMask ? mask.repeats.mask : Repeats::Mask::current, times, mask.repeats.low,
          mask.repeats.high};
}

// On dav-3510 a count always holds.
template <bool kSetsMask = true>
__aicore__ inline Repeats counted(uint32_t count) {
  return {kSetsMask || kArch == 3510 ? Repeats::Mask::count : Repeats::Mask::current, 1, count};
}

template <typename T>
__aicore__ inline Vector lanes_of(const AscendC::LocalTensor<T>& tensor, uint32_t block_stride = 1,
                                  uint32_t repeat_stride = 8) {
  return {operand(tensor), element_type_of<T>, Vector::Kind::tensor,
          block_stride,    repeat_stride,      tensor.GetLength()};
}

template <typename T, typename Value>
__aicore__ inline Vector scalar_of(const Value& value) {
  Vector scalar{{}, element_type_of<T>, Vector::Kind::scalar};
  scalar.at.address = to_bits(static_cast<T>(value));
  return scalar;
}

template <typename>
inline constexpr bool kIsTensor = false;
template <typename T>
inline constexpr bool kIsTensor<AscendC::LocalTensor<T>> = true;

// An operand that may be a tensor or a scalar. Of a `kSingle` tensor only one element counts.
template <typename T, bool kSingle = false, typename Value>
__aicore__ inline Vector either(const Value& value, uint32_t block_stride = 1,
                                uint32_t repeat_stride = 8) {
  if constexpr (kIsTensor<Value>) {
    Vector tensor = lanes_of(value, block_stride, repeat_stride);
    tensor.kind = kSingle ? Vector::Kind::first_element : Vector::Kind::tensor;
    return tensor;
  } else {
    return scalar_of<T>(value);
  }
}

// The element type of whichever operand is a tensor.
template <typename First, typename Second>
struct ElementOfEither {
  using Type = typename Second::PrimType;
};
template <typename T, typename Second>
struct ElementOfEither<AscendC::LocalTensor<T>, Second> {
  using Type = T;
};

template <typename First, typename Second>
__aicore__ __forceinline__ void require_scalar_second() {
  if constexpr (!kIsTensor<First> || kIsTensor<Second>) {
    SHMSIM_REQUIRE(ScalarFirstOrFromTensor, typename ElementOfEither<First, Second>::Type);
  }
}

// One side of an operation between a tensor and a scalar. Between two tensors, `kSingleSide` says
// which stands for the scalar.
template <int kSide, int kSingleSide, typename First, typename Second>
__aicore__ inline Vector side_of(const First& first, const Second& second,
                                 uint32_t block_stride = 1, uint32_t repeat_stride = 8) {
  using T = typename ElementOfEither<First, Second>::Type;
  constexpr bool kSingle = kIsTensor<First> && kIsTensor<Second> && kSide == kSingleSide;
  if constexpr (kSide == 0) {
    return either<T, kSingle>(first, block_stride, repeat_stride);
  } else {
    return either<T, kSingle>(second, block_stride, repeat_stride);
  }
}

template <typename Algorithm>
__aicore__ constexpr uint8_t flags_of(Algorithm algorithm) {
  return kArch == 3510 && algorithm < Algorithm::kKeepsSubnormals ? kFlushesSubnormals : 0;
}

}  // namespace shmsim::ascendc

namespace AscendC {

inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};
inline constexpr uint64_t FULL_MASK = ~uint64_t{0};
inline constexpr int32_t ONE_REPEAT_HALF_SIZE = 128;
inline constexpr int32_t ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr int32_t HALF_DEFAULT_REPEAT_STRIDE = 4;

struct UnaryRepeatParams {
  __aicore__ UnaryRepeatParams() {}
  __aicore__ UnaryRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat,
                               uint8_t srcRepeat, bool upperHalf = false)
      : dstBlkStride(dstBlock),
        srcBlkStride(srcBlock),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat),
        halfBlock(upperHalf) {}

  uint32_t blockNumber = 8;
  uint16_t dstBlkStride = 1;
  uint16_t srcBlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t srcRepStride = 8;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  __aicore__ BinaryRepeatParams() {}
  __aicore__ BinaryRepeatParams(uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block,
                                uint8_t dstRepeat, uint8_t src0Repeat, uint8_t src1Repeat)
      : dstBlkStride(dstBlock),
        src0BlkStride(src0Block),
        src1BlkStride(src1Block),
        dstRepStride(dstRepeat),
        src0RepStride(src0Repeat),
        src1RepStride(src1Repeat) {}

  uint32_t blockNumber = 8;
  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t src0RepStride = 8;
  uint8_t src1RepStride = 8;
};

struct BinaryDefaultType {};
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};

__aicore__ inline void SetMaskCount() { shmsim::ascendc::set_mask_mode(MaskMode::COUNTER); }
__aicore__ inline void SetMaskNorm() { shmsim::ascendc::set_mask_mode(MaskMode::NORMAL); }

template <typename T, MaskMode = MaskMode::NORMAL>
__aicore__ inline void SetVectorMask(uint64_t high, uint64_t low) {
  shmsim::ascendc::set_mask({shmsim::ascendc::Repeats::Mask::bits, 1, low, high});
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
__aicore__ inline void SetVectorMask(int32_t length) {
  using shmsim::ascendc::Repeats;
  shmsim::ascendc::set_mask(
      {mode == MaskMode::COUNTER ? Repeats::Mask::bits : Repeats::Mask::leading, 1,
       static_cast<uint32_t>(length)});
}

__aicore__ inline void ResetMask() { SetVectorMask<uint8_t>(FULL_MASK, FULL_MASK); }

// Internal to the vendor's library, yet programs call it.
struct AscendCUtils {
  template <typename T, bool isSetMask = true, typename... Mask>
  __aicore__ static void SetMask(Mask... mask) {
    if constexpr (isSetMask) {
      SetVectorMask<T>(mask...);
    }
  }
  __aicore__ static void ResetMask() { AscendC::ResetMask(); }
  // 1 is the INF/NaN mode, and 0 saturation.
  __aicore__ static void SetOverflow(uint64_t mode) {
    constexpr auto kBit = static_cast<uint32_t>(SaturationMode::FLOAT);
    shmsim::ascendc::set_control_bits(kBit, kBit, mode);
  }
};

template <SpecialPurposeReg>
__aicore__ inline int64_t GetSpr() {
  return shmsim::ascendc::read_outcome(shmsim::ascendc::VectorOutcome::squeezed_bytes);
}

template <SpecialPurposeReg>
__aicore__ inline void ClearSpr() {
  shmsim::ascendc::clear_squeezed_bytes();
}

}  // namespace AscendC

// The compiler's own spellings.
__aicore__ inline void set_mask_count() { AscendC::SetMaskCount(); }
__aicore__ inline void set_mask_norm() { AscendC::SetMaskNorm(); }
__aicore__ inline void set_vector_mask(uint64_t high, uint64_t low) {
  AscendC::SetVectorMask<uint8_t>(high, low);
}
