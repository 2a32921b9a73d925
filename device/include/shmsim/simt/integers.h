// Integer instructions of threads.
#pragma once

#include "shmsim/language.h"

namespace shmsim::simt {

__aicore__ inline uint32_t low_24_bits(uint32_t x) { return x & 0xFFFFFF; }
__aicore__ inline int64_t signed_24_bits(int32_t x) {
  return static_cast<int32_t>(static_cast<uint32_t>(x) << 8) >> 8;
}

}  // namespace shmsim::simt

__aicore__ inline long long __mul_i32toi64(int x, int y) { return static_cast<long long>(x) * y; }
__aicore__ inline unsigned long long __mul_i32toi64(unsigned x, unsigned y) {
  return static_cast<unsigned long long>(x) * y;
}
__aicore__ inline int __mulhi(int x, int y) { return __mul_i32toi64(x, y) >> 32; }
__aicore__ inline unsigned __umulhi(unsigned x, unsigned y) { return __mul_i32toi64(x, y) >> 32; }
__aicore__ inline long long __mul64hi(long long x, long long y) {
  return static_cast<__int128_t>(x) * y >> 64;
}
__aicore__ inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<__uint128_t>(x) * y >> 64;
}
__aicore__ inline int __mul24(int x, int y) {
  return static_cast<int>(shmsim::simt::signed_24_bits(x) * shmsim::simt::signed_24_bits(y));
}
__aicore__ inline unsigned __umul24(unsigned x, unsigned y) {
  return shmsim::simt::low_24_bits(x) * shmsim::simt::low_24_bits(y);
}

// Averages, rounded down or up.
__aicore__ inline int __hadd(int x, int y) { return (int64_t{x} + y) >> 1; }
__aicore__ inline int __rhadd(int x, int y) { return (int64_t{x} + y + 1) >> 1; }
__aicore__ inline unsigned __uhadd(unsigned x, unsigned y) { return (uint64_t{x} + y) >> 1; }
__aicore__ inline unsigned __urhadd(unsigned x, unsigned y) { return (uint64_t{x} + y + 1) >> 1; }

__aicore__ inline unsigned __sad(int x, int y, unsigned z) {
  return __builtin_llabs(int64_t{x} - y) + z;
}
__aicore__ inline unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return (x > y ? x - y : y - x) + z;
}

// Each takes a 32-bit or a 64-bit word.
template <typename T>
__aicore__ inline T __brev(T x) {
  return static_cast<T>(__builtin_bitreverse64(x) >> (64 - 8 * sizeof(T)));
}
template <typename T>
__aicore__ inline int __popc(T x) {
  return sizeof(T) == 8 ? __builtin_popcountll(x) : __builtin_popcount(x);
}
template <typename T>
__aicore__ inline int __clz(T x) {
  return sizeof(T) == 8 ? __builtin_clzg(static_cast<uint64_t>(x), 64)
                        : __builtin_clzg(static_cast<uint32_t>(x), 32);
}
template <typename T>
__aicore__ inline int __ffs(T x) {
  return __builtin_ffsll(x);
}

// Each of the four low nibbles of `selector` picks a byte of y:x.
__aicore__ inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  const uint64_t bytes = uint64_t{y} << 32 | x;
  unsigned result = 0;
  for (unsigned index = 0; index < 4; ++index) {
    result |= (bytes >> 8 * (selector >> 4 * index & 7) & 0xFF) << 8 * index;
  }
  return result;
}
