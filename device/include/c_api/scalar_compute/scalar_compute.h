// What the scalar unit computes by itself.
#pragma once

#include "shmsim/ascendc/scalar.h"
#include "shmsim/ascendc/scalar_memory.h"
#include "shmsim/c_api/calls.h"

#if defined(SHMSIM_KERNEL_LANGUAGE) && SHMSIM_ARCH == 3510
// Its atomics have the names and the effects of those of threads.
#include "simt_api/device_atomic_functions.h"
#endif

namespace shmsim::ascendc::c_api::calls {

__aicore__ inline int64_t asc_popc(uint64_t value) { return bcnt1(value); }
__aicore__ inline int64_t asc_zero_bits_cnt(uint64_t value) { return bcnt0(value); }
__aicore__ inline int64_t asc_ffs(uint64_t value) { return sff1(value); }
__aicore__ inline int64_t asc_ffz(uint64_t value) { return sff0(value); }
__aicore__ inline int64_t asc_clz(uint64_t value) { return clz(value); }
__aicore__ inline int64_t asc_sflbits(int64_t value) { return sflbits(value); }

__aicore__ inline uint64_t asc_set_nthbit(uint64_t bits, int64_t index) {
  return bits | uint64_t{1} << (index & 63);
}
__aicore__ inline uint64_t asc_clear_nthbit(uint64_t bits, int64_t index) {
  return bits & ~asc_set_nthbit(0, index);
}

#define SHMSIM_TO_INTEGER(suffix, mode)                                               \
  SHMSIM_C_CALL int32_t asc_float2int32_##suffix(float value) {                       \
    SHMSIM_C_ON(3510);                                                                \
    return from_bits<int32_t>(cast_scalar(ElementType::int32, ElementType::float32,   \
                                          AscendC::RoundMode::mode, to_bits(value))); \
  }
SHMSIM_TO_INTEGER(rn, CAST_RINT)
SHMSIM_TO_INTEGER(rna, CAST_ROUND)
SHMSIM_TO_INTEGER(rd, CAST_FLOOR)
SHMSIM_TO_INTEGER(ru, CAST_CEIL)
#undef SHMSIM_TO_INTEGER

SHMSIM_C_CALL void asc_store_dev(__gm__ T* address, Like<T> value) {
  SHMSIM_C_ON(3510);
  SHMSIM_REQUIRE(WriteGmByPassDCache, T);
  AscendC::WriteGmByPassDCache(address, value);
}

#if defined(SHMSIM_KERNEL_LANGUAGE) && SHMSIM_ARCH != 3510
#define SHMSIM_ATOMIC(name)                        \
  template <typename T, typename... Values>        \
  __aicore__ inline T name(__gm__ T*, Values...) { \
    SHMSIM_C_ON(3510);                             \
    return {};                                     \
  }
SHMSIM_ATOMIC(asc_atomic_add)
SHMSIM_ATOMIC(asc_atomic_sub)
SHMSIM_ATOMIC(asc_atomic_max)
SHMSIM_ATOMIC(asc_atomic_min)
SHMSIM_ATOMIC(asc_atomic_exch)
SHMSIM_ATOMIC(asc_atomic_cas)
SHMSIM_ATOMIC(asc_atomic_inc)
SHMSIM_ATOMIC(asc_atomic_dec)
SHMSIM_ATOMIC(asc_atomic_and)
SHMSIM_ATOMIC(asc_atomic_or)
SHMSIM_ATOMIC(asc_atomic_xor)
#undef SHMSIM_ATOMIC
#endif

}  // namespace shmsim::ascendc::c_api::calls
