// Puts and gets of SIMT threads, between GM and another PE's heap.
#pragma once

#include "device_simt/gm2gm/engine/shmem_device_simt_mte.h"

namespace simt {

#define SHMSIM_TYPED(name, T)                                                      \
  SHMSIM_SIMT_RMA(name##_put, name##_get, __gm__, T, sizeof(T))                    \
  ACLSHMEM_DEVICE void aclshmem_##name##_p(__gm__ T* dst, T value, int pe) {       \
    using namespace shmsim::shmem;                                                 \
    *static_cast<T*>(word_for_thread(Direction::put, dst, sizeof(T), pe)) = value; \
  }                                                                                \
  ACLSHMEM_DEVICE T aclshmem_##name##_g(__gm__ T* src, int32_t pe) {               \
    using namespace shmsim::shmem;                                                 \
    return *static_cast<T*>(word_for_thread(Direction::get, src, sizeof(T), pe));  \
  }
SHMSIM_SIMT_RMA_TYPES(SHMSIM_TYPED);
#undef SHMSIM_TYPED

#define SHMSIM_SIZED(bits) SHMSIM_SIMT_RMA(put##bits, get##bits, __gm__, void, bits / 8)
ACLSHMEM_SIZE_FUNC(SHMSIM_SIZED);
#undef SHMSIM_SIZED

SHMSIM_SIMT_RMA(putmem, getmem, __gm__, void, 1)

}  // namespace simt
