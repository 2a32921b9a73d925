// The instructions of a thread, apart from those for mathematics.
#pragma once

#include "shmsim/simt/conversions.h"
#include "shmsim/simt/integers.h"
#include "shmsim/simt/line_flush.h"
#include "simt_api/device_atomic_functions.h"
#include "simt_api/device_sync_functions.h"
#include "simt_api/device_warp_functions.h"

// ---- Floats ----

SHMSIM_INTEGER_CONVERSIONS(float, float)

__aicore__ inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__aicore__ inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__aicore__ inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__aicore__ inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__aicore__ inline float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
__aicore__ inline float __fdividef(float x, float y) { return x / y; }

// ---- Memory ----

// The threads' data cache holds no data here, so every policy reaches memory at once.
template <typename T>
__aicore__ inline auto asc_ldcg(__gm__ T* address) {
  return *address;
}
template <typename T>
__aicore__ inline auto asc_ldca(__gm__ T* address) {
  return *address;
}
template <typename T>
__aicore__ inline void asc_stcg(__gm__ T* address, shmsim::simt::Pointee<T*> value) {
  *address = value;
}
template <typename T>
__aicore__ inline void asc_stwt(__gm__ T* address, shmsim::simt::Pointee<T*> value) {
  *address = value;
}
__aicore__ inline void asc_dcci_entire(__gm__ void*) {}

__aicore__ inline unsigned __isGlobal(const void* pointer) {
  return shmsim::simt::space_of(pointer) == shmsim::simt::Memory::global;
}
__aicore__ inline unsigned __isUbuf(const void* pointer) {
  return shmsim::simt::space_of(pointer) == shmsim::simt::Memory::ub;
}
__aicore__ inline unsigned __isLocal(const void* pointer) {
  return shmsim::simt::space_of(pointer) == shmsim::simt::Memory::local;
}

#define SHMSIM_ADDRESS_CONVERSIONS(space, start)                            \
  __aicore__ inline size_t __cvta_generic_to_##space(const void* pointer) { \
    return reinterpret_cast<size_t>(pointer) - (start);                     \
  }                                                                         \
  __aicore__ inline void* __cvta_##space##_to_generic(size_t address) {     \
    return reinterpret_cast<void*>(address + (start));                      \
  }
SHMSIM_ADDRESS_CONVERSIONS(global, 0)
SHMSIM_ADDRESS_CONVERSIONS(ubuf, shmsim::abi::kUbWindow)
SHMSIM_ADDRESS_CONVERSIONS(local, shmsim_core->stack_low)
#undef SHMSIM_ADDRESS_CONVERSIONS

// ---- Time ----

__aicore__ inline void asc_nop() { --shmsim_core->budget; }
