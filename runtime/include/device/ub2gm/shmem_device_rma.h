// Puts from UB and gets into it. Each is one MTE copy, which the caller orders like any other.
#pragma once

#include "shmsim/shmem/arguments.h"

#define SHMSIM_CALL(name, direction, T, To, From, Size)                                 \
  ACLSHMEM_DEVICE void aclshmem_##name##_##direction##_nbi(To dst, From src, Size size, \
                                                           int32_t pe) {                \
    shmsim::shmem::start_transfer(SHMSIM_TRANSFER(direction, sizeof(T)));               \
  }
#define SHMSIM_BOTH_WAYS(name, T, InUb, InGm, Size) \
  SHMSIM_CALL(name, put, T, InGm, InUb, Size)       \
  SHMSIM_CALL(name, get, T, InUb, InGm, Size)
#define SHMSIM_TYPED(name, T)                                                     \
  SHMSIM_BOTH_WAYS(name, T, __ubuf__ T*, __gm__ T*, uint32_t)                     \
  SHMSIM_BOTH_WAYS(name, T, __ubuf__ T*, __gm__ T*, shmsim::shmem::Rows)          \
  SHMSIM_BOTH_WAYS(name, T, shmsim::shmem::Ub<T>, shmsim::shmem::Gm<T>, uint32_t) \
  SHMSIM_BOTH_WAYS(name, T, shmsim::shmem::Ub<T>, shmsim::shmem::Gm<T>, shmsim::shmem::Rows)

SHMSIM_DEVICE_RMA_TYPES(SHMSIM_TYPED)

#undef SHMSIM_CALL
#undef SHMSIM_BOTH_WAYS
#undef SHMSIM_TYPED
