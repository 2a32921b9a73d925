// Atomics of threads, in GM or UB. Each returns the value that was there.
#pragma once

#include "simt_api/device_types.h"

namespace shmsim::simt {

template <typename Pointer, typename T = Pointee<Pointer>>
__aicore__ inline T update(ascendc::AtomicKind kind, Pointer address, T value, T expected = {}) {
  return ascendc::update<T, kLaneType<T>>(kind, generic(address), value, expected);
}

}  // namespace shmsim::simt

#define SHMSIM_SIMT_ATOMIC(name, kind, operand)                                              \
  template <typename Pointer>                                                                \
  __aicore__ inline auto name(Pointer address, shmsim::simt::Pointee<Pointer> value) {       \
    return shmsim::simt::update<Pointer, decltype(value)>(shmsim::ascendc::AtomicKind::kind, \
                                                          address, operand);                 \
  }
SHMSIM_SIMT_ATOMIC(asc_atomic_add, add, value)
SHMSIM_SIMT_ATOMIC(asc_atomic_sub, add, -value)
SHMSIM_SIMT_ATOMIC(asc_atomic_max, max, value)
SHMSIM_SIMT_ATOMIC(asc_atomic_min, min, value)
SHMSIM_SIMT_ATOMIC(asc_atomic_exch, exchange, value)
SHMSIM_SIMT_ATOMIC(asc_atomic_inc, increment, value)
SHMSIM_SIMT_ATOMIC(asc_atomic_dec, decrement, value)
SHMSIM_SIMT_ATOMIC(asc_atomic_and, bit_and, value)
SHMSIM_SIMT_ATOMIC(asc_atomic_or, bit_or, value)
SHMSIM_SIMT_ATOMIC(asc_atomic_xor, bit_xor, value)
#undef SHMSIM_SIMT_ATOMIC

template <typename Pointer>
__aicore__ inline auto asc_atomic_cas(Pointer address, shmsim::simt::Pointee<Pointer> expected,
                                      shmsim::simt::Pointee<Pointer> value) {
  return shmsim::simt::update(shmsim::ascendc::AtomicKind::compare_exchange, address, value,
                              expected);
}
