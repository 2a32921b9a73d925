// UB for tests of the C API.
#pragma once

#include "c_api/asc_simd.h"
#include "tests/device/ascendc/checks.h"

namespace shmsim::test {

// One of the slots of 2 KiB that UB is cut into.
template <typename T>
__aicore__ __ubuf__ T* slot(uint32_t number) {
  return reinterpret_cast<__ubuf__ T*>(asc_get_phy_buf_addr(2048 * uint64_t{number}));
}

// A slot whose elements are first + step * index.
template <typename T>
__aicore__ __ubuf__ T* ramp(uint32_t number, float first, float step = 1) {
  __ubuf__ T* elements = slot<T>(number);
  asc_sync();
  for (uint32_t index = 0; index < 2048 / sizeof(T); ++index) {
    elements[index] = static_cast<T>(first + step * static_cast<float>(index));
  }
  asc_sync();
  return elements;
}

}  // namespace shmsim::test

// Makes the call, and checks an element that it has written.
#define CHECK_AFTER(call, found, expected) \
  call;                                    \
  asc_sync();                              \
  CHECK(found, expected);                  \
  asc_sync()
