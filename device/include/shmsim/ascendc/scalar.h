// Integer helpers of the scalar unit.
#pragma once

#include "shmsim/ascendc/tensor.h"

namespace AscendC {

template <typename T, typename = decltype(T() % T())>
constexpr T Ceil(T value, T unit) {
  return unit == 0 ? 0 : (value + unit - 1) / unit;
}
constexpr uint32_t Ceil(uint32_t value, uint32_t unit) { return Ceil<uint32_t>(value, unit); }
constexpr int32_t ALIGN_SIZE = 32;
constexpr uint32_t CACHE_LINE_SIZE = 64;
constexpr int32_t CeilDivision(int32_t value, int32_t unit) { return Ceil(value, unit); }
constexpr uint32_t DivCeil(uint32_t value, uint32_t unit) { return Ceil(value, unit); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t unit) { return Ceil(value, unit) * unit; }

template <int bit>
__aicore__ inline int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(bit != 0 ? value : ~value);
}
template <int bit>
__aicore__ inline int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(static_cast<int64_t>(bit != 0 ? value : ~value)) - 1;
}
__aicore__ inline int64_t CountLeadingZero(uint64_t value) {
  return value == 0 ? 64 : __builtin_clzll(value);
}
__aicore__ inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <int bit>
__aicore__ inline int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}
template <int bit>
__aicore__ inline int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}
__aicore__ inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

// So that x / divisor is (x + the high word of x * magic) >> shift.
template <typename T>
__aicore__ inline void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  __extension__ using Wide = unsigned __int128;
  shift = 64 - CountLeadingZero(divisor - 1);
  magic = (((Wide{1} << shift) - divisor) << 8 * sizeof(T)) / divisor + 1;
}

template <typename T>
__aicore__ inline uint64_t GetScalarBitcodeValue(T value) {
  return shmsim::ascendc::to_bits(value);
}
template <typename T, typename U>
__aicore__ inline U GetScalarBitcodeValue(T value) {
  return shmsim::ascendc::from_bits<U>(shmsim::ascendc::to_bits(value));
}

}  // namespace AscendC

// The compiler's own spellings.
__aicore__ inline int64_t bcnt0(uint64_t value) { return AscendC::GetBitCount<0>(value); }
__aicore__ inline int64_t bcnt1(uint64_t value) { return AscendC::GetBitCount<1>(value); }
__aicore__ inline int64_t sff0(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
__aicore__ inline int64_t sff1(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
__aicore__ inline int64_t clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
__aicore__ inline int64_t sflbits(int64_t value) {
  return AscendC::CountBitsCntSameAsSignBit(value);
}
