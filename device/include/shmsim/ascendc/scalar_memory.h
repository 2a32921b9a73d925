// The scalar unit and GM: its cache, accesses that bypass the cache, and atomics.
#pragma once

#include "shmsim/ascendc/atomic.h"
#include "shmsim/ascendc/chip_table/scalar.h"
#include "shmsim/ascendc/tensor.h"

namespace shmsim::ascendc {

__aicore__ void flush_cache_line(const void* address);
__aicore__ void flush_whole_cache();

}  // namespace shmsim::ascendc

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

__aicore__ inline void dcci(const volatile __gm__ void* address, uint64_t lines,
                            uint64_t memory = CACHELINE_OUT) {
  if (memory == CACHELINE_UB) {
    return;  // Scalar accesses to UB are never cached.
  }
  if (lines == ENTIRE_DATA_CACHE) {
    shmsim::ascendc::flush_whole_cache();
  } else {
    shmsim::ascendc::flush_cache_line(const_cast<const __gm__ void*>(address));
  }
}

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine lines, DcciDst memory = DcciDst::CACHELINE_OUT>
__aicore__ inline void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
  dcci(tensor.GetPhyAddr(), static_cast<uint64_t>(lines), static_cast<uint64_t>(memory));
}

template <typename T, CacheLine lines, DcciDst memory>
__aicore__ inline void DataCacheCleanAndInvalid(const LocalTensor<T>&) {
  if constexpr (lines == CacheLine::ENTIRE_DATA_CACHE) {
    dcci(nullptr, ::ENTIRE_DATA_CACHE, static_cast<uint64_t>(memory));
  }
}

// Hints to the scalar unit's caches. They change no result, and their gain is not modelled.
template <typename Offset>
__aicore__ inline void DataCachePreload(const GlobalTensor<uint64_t>&, Offset) {}
__aicore__ inline void ICachePreLoad(int64_t) {}
__aicore__ inline int64_t GetICachePreloadStatus() { return 0; }

template <typename T>
__aicore__ inline T ReadGmByPassDCache(const __gm__ T* address) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::ReadGmByPassDCache, T>();
  return shmsim::ascendc::from_bits<T>(shmsim_load(address, sizeof(T), shmsim::abi::kBypassCache));
}

template <typename T>
__aicore__ inline void WriteGmByPassDCache(__gm__ T* address, shmsim::ascendc::Like<T> value) {
  shmsim::chip_table::require_when_run<shmsim::chip_table::WriteGmByPassDCache, T>();
  shmsim_store(address, shmsim::ascendc::to_bits(value), sizeof(T), shmsim::abi::kBypassCache);
}

#define SHMSIM_SCALAR_ATOMIC(Name, kind)                                               \
  template <typename T>                                                                \
  __aicore__ inline T Name(__gm__ T* address, shmsim::ascendc::Like<T> value) {        \
    shmsim::chip_table::require<shmsim::chip_table::Name, T>();                        \
    return shmsim::ascendc::update(shmsim::ascendc::AtomicKind::kind, address, value); \
  }
SHMSIM_SCALAR_ATOMIC(AtomicAdd, add)
SHMSIM_SCALAR_ATOMIC(AtomicMax, max)
SHMSIM_SCALAR_ATOMIC(AtomicMin, min)
SHMSIM_SCALAR_ATOMIC(AtomicExch, exchange)
#undef SHMSIM_SCALAR_ATOMIC

template <typename T>
__aicore__ inline T AtomicCas(__gm__ T* address, shmsim::ascendc::Like<T> expected,
                              shmsim::ascendc::Like<T> value) {
  shmsim::chip_table::require<shmsim::chip_table::AtomicCas, T>();
  return shmsim::ascendc::update(shmsim::ascendc::AtomicKind::compare_exchange, address, value,
                                 expected);
}

}  // namespace AscendC

template <typename T>
__aicore__ inline T ld_dev(const __gm__ T* address, int16_t offset) {
  return AscendC::ReadGmByPassDCache(
      reinterpret_cast<const __gm__ T*>(reinterpret_cast<uintptr_t>(address) + offset));
}

template <typename T>
__aicore__ inline void st_dev(shmsim::ascendc::Like<T> value, __gm__ T* address, int16_t offset) {
  AscendC::WriteGmByPassDCache(
      reinterpret_cast<__gm__ T*>(reinterpret_cast<uintptr_t>(address) + offset), value);
}
