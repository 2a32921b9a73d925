// Puts from UB and gets into it, for any type. They use no event.
#pragma once

#include "shmsim/shmem/arguments.h"

#define SHMSIM_CALL(direction, To, From, Size)                                              \
  SHMSIM_TEMPLATE void aclshmemx_mte_##direction##_nbi(To dst, From src, Size size, int pe, \
                                                       uint32_t /*sync_id*/) {              \
    shmsim::shmem::start_transfer(SHMSIM_TRANSFER(direction, sizeof(T)));                   \
  }
#define SHMSIM_BOTH_WAYS(InUb, InGm, Size) \
  SHMSIM_CALL(put, InGm, InUb, Size)       \
  SHMSIM_CALL(get, InUb, InGm, Size)

SHMSIM_BOTH_WAYS(__ubuf__ T*, __gm__ T*, uint32_t)
SHMSIM_BOTH_WAYS(__ubuf__ T*, __gm__ T*, shmsim::shmem::Rows)
SHMSIM_BOTH_WAYS(shmsim::shmem::Ub<T>, shmsim::shmem::Gm<T>, uint32_t)
SHMSIM_BOTH_WAYS(shmsim::shmem::Ub<T>, shmsim::shmem::Gm<T>, shmsim::shmem::Rows)

#undef SHMSIM_CALL
#undef SHMSIM_BOTH_WAYS
