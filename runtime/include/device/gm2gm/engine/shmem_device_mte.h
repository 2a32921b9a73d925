// Transfers and atomics by the core's own MTE pipes. A transfer passes through the caller's buffer
// in UB, which stays in use until the transfer is complete.
#pragma once

#include "shmsim/shmem/arguments.h"

// The address of a PE's copy, which loads, stores and copies may use like any other.
ACLSHMEM_DEVICE __gm__ void* aclshmem_ptr(__gm__ void* symmetric, int pe) {
  return shmsim::shmem::peer_pointer(shmsim::shmem::Engine::mte, symmetric, pe);
}

#define SHMSIM_CALLS(direction, Size)                                                             \
  SHMSIM_TEMPLATE void aclshmemx_mte_##direction##_nbi(__gm__ T* dst, __gm__ T* src,              \
                                                       __ubuf__ T* buffer, uint32_t ub_size,      \
                                                       Size size, int pe, uint32_t sync_id) {     \
    shmsim::shmem::start_transfer_by(shmsim::shmem::Engine::mte,                                  \
                                     SHMSIM_TRANSFER(direction, sizeof(T)),                       \
                                     shmsim::shmem::staging(buffer, ub_size, sync_id));           \
  }                                                                                               \
  SHMSIM_TEMPLATE void aclshmemx_mte_##direction##_nbi(                                           \
      shmsim::shmem::Gm<T> dst, shmsim::shmem::Gm<T> src, shmsim::shmem::Ub<T> buffer, Size size, \
      int pe, uint32_t sync_id) {                                                                 \
    shmsim::shmem::start_transfer_by(shmsim::shmem::Engine::mte,                                  \
                                     SHMSIM_TRANSFER(direction, sizeof(T)),                       \
                                     shmsim::shmem::staging(buffer, sync_id));                    \
  }

SHMSIM_CALLS(put, uint32_t)
SHMSIM_CALLS(get, uint32_t)
SHMSIM_CALLS(put, shmsim::shmem::Rows)
SHMSIM_CALLS(get, shmsim::shmem::Rows)

#undef SHMSIM_CALLS

ACLSHMEM_DEVICE void aclshmemx_mte_quiet() { shmsim::shmem::quiet(); }

SHMSIM_ENGINE_ATOMICS(aclshmemx_mte_atomic, mte)
