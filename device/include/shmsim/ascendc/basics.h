// What every Ascend C header builds on: the language, elements and their bits, and unit sizes.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "shmsim/ascendc/operand.h"
#include "shmsim/ascendc/sizes.h"
#include "shmsim/language.h"
#include "shmsim/numbers.h"

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

namespace shmsim::ascendc {

// Counts and offsets of tensors are in elements, and a 4-bit element takes half a byte.
template <typename T>
inline constexpr uint32_t kElementBits = 8 * sizeof(T);
template <ElementType kType, typename Bits>
inline constexpr uint32_t kElementBits<StoredNumber<kType, Bits>> = bits_of(kType);

template <typename T>
constexpr uint64_t bytes_of(uint64_t count) {
  return kElementBits<T> < 8 ? count * kElementBits<T> / 8 : count * sizeof(T);
}

template <typename T>
__aicore__ inline uint64_t to_bits(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "an element has at most 8 bytes");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, static_cast<const void*>(&value), sizeof(T));
  return bits;
}

template <typename T>
__aicore__ inline T from_bits(uint64_t bits) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "an element has at most 8 bytes");
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

template <typename T>
struct Identity {
  using Type = T;
};
// A parameter that takes its type from the others, so that a literal converts to it.
template <typename T>
using Like = typename Identity<T>::Type;

// The arch that the file is compiled for; 0 under a host compiler.
#ifdef SHMSIM_ARCH
constexpr int kArch = SHMSIM_ARCH;
#else
constexpr int kArch = 0;
#endif

// False, but only once a template is used: for refusing what is not simulated.
template <typename...>
inline constexpr bool kSimulated = false;

}  // namespace shmsim::ascendc

namespace AscendC {

inline constexpr int32_t ONE_BLOCK_SIZE = 32;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr int32_t CUBE_MAX_SIZE = 256;
inline constexpr int32_t BYTE_PER_FRACTAL = 512;
inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr int32_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr int32_t MAX_REPEAT_TIMES = 255;
inline constexpr int32_t DEFAULT_DATA_COPY_NBURST = 1;
inline constexpr int32_t DEFAULT_DATA_COPY_STRIDE = 0;

template <typename T>
using PrimT = T;

template <typename T>
struct SizeOfBits {
  static constexpr int value = shmsim::ascendc::kElementBits<T>;
};
template <typename T>
struct SizeOfBits<const T> : SizeOfBits<T> {};

constexpr Hardware GetPhyType(TPosition position) {
  return shmsim::ascendc::hardware_of(position, shmsim::ascendc::kArch == 2002);
}

}  // namespace AscendC
