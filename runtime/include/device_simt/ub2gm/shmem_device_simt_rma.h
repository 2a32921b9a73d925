// Puts and gets of SIMT threads, between UB and another PE's heap.
#pragma once

#include "device_simt/ub2gm/engine/shmem_device_simt_mte.h"

namespace simt {

#define SHMSIM_TYPED(name, T) SHMSIM_SIMT_RMA(name##_put, name##_get, __ubuf__, T, sizeof(T))
SHMSIM_SIMT_RMA_TYPES(SHMSIM_TYPED);
#undef SHMSIM_TYPED

#define SHMSIM_SIZED(bits) SHMSIM_SIMT_RMA(put##bits, get##bits, __ubuf__, void, bits / 8)
ACLSHMEM_SIZE_FUNC(SHMSIM_SIZED);
#undef SHMSIM_SIZED

SHMSIM_SIMT_RMA(putmem, getmem, __ubuf__, void, 1)

}  // namespace simt
