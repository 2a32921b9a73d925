// The registers of the C API, which are those of AscendC::Reg under other names.
#pragma once

#include "shmsim/ascendc/reg/masks.h"
#include "shmsim/c_api/calls.h"

#if defined(SHMSIM_KERNEL_LANGUAGE) && SHMSIM_ARCH == 3510
#include "simt_api/common_functions.h"
#endif

namespace shmsim::ascendc::c_api {

using AscendC::Reg::AddrReg;
using AscendC::Reg::MaskReg;
using AscendC::Reg::RegTensor;
using AscendC::Reg::UnalignReg;
using reg::view;

// A cast between two of these keeps the bits, as it does between built-in vectors.
template <typename T>
struct VectorOf : RegTensor<T> {
  __aicore__ VectorOf() {}
  __aicore__ VectorOf(const RegTensor<T>& other) : RegTensor<T>(other) {}
  template <typename Other>
  __aicore__ explicit VectorOf(const RegTensor<Other>& other) {
    __builtin_memcpy(this->words, other.words, sizeof other.words);
  }
};

// What a pointer to the elements of a register points to.
template <typename T>
using Stored = std::conditional_t<__is_same(T, int4x2_t), int4b_t, T>;

// A number of elements, or an address register.
struct Offset {
  __aicore__ Offset(int32_t elements = 0) : elements(elements) {}
  __aicore__ Offset(AddrReg address) : bytes(address.bytes) {}

  int32_t elements = 0;
  uint32_t bytes = 0;
};

template <typename T>
__aicore__ inline uint64_t address_of(__ubuf__ T* start, Offset offset = {},
                                      int64_t unit = sizeof(T)) {
  return ub(start).address + offset.elements * unit + offset.bytes;
}

// Gives the address that the pointer had.
template <typename T>
__aicore__ inline uint64_t advance(__ubuf__ T*& pointer, int32_t count, int64_t unit = sizeof(T)) {
  const uint64_t address = address_of(pointer);
  pointer = reinterpret_cast<__ubuf__ T*>(address + count * unit);
  return address;
}

// Distributions for one width of element follow each other, from the narrowest on.
template <typename T, typename Distribution>
constexpr Distribution for_width(Distribution narrowest, uint32_t its_bytes) {
  return Distribution(static_cast<int>(narrowest) + __builtin_ctz(sizeof(T)) -
                      __builtin_ctz(its_bytes));
}

}  // namespace shmsim::ascendc::c_api

#define SHMSIM_VECTOR_OF(T) using vector_##T = shmsim::ascendc::c_api::VectorOf<T>;
SHMSIM_VECTOR_OF(int4x2_t)
SHMSIM_VECTOR_OF(int8_t)
SHMSIM_VECTOR_OF(uint8_t)
SHMSIM_VECTOR_OF(int16_t)
SHMSIM_VECTOR_OF(uint16_t)
SHMSIM_VECTOR_OF(int32_t)
SHMSIM_VECTOR_OF(uint32_t)
SHMSIM_VECTOR_OF(int64_t)
SHMSIM_VECTOR_OF(uint64_t)
SHMSIM_VECTOR_OF(fp4x2_e2m1_t)
SHMSIM_VECTOR_OF(fp4x2_e1m2_t)
SHMSIM_VECTOR_OF(fp8_e4m3fn_t)
SHMSIM_VECTOR_OF(fp8_e5m2_t)
SHMSIM_VECTOR_OF(fp8_e8m0_t)
SHMSIM_VECTOR_OF(hifloat8_t)
SHMSIM_VECTOR_OF(half)
SHMSIM_VECTOR_OF(bfloat16_t)
SHMSIM_VECTOR_OF(float)
#undef SHMSIM_VECTOR_OF

using vector_bool = AscendC::Reg::MaskReg;
using vector_load_unalign = AscendC::Reg::UnalignRegForLoad;
using vector_store_unalign = AscendC::Reg::UnalignRegForStore;
using addr_reg = AscendC::Reg::AddrReg;
using iter_reg = addr_reg;
