// Transfers and L2 prefetches by SDMA. Each core index has a queue, whose work may outlive the
// kernel; only a quiet or a notify from a core of that index completes it. The buffer is 64 bytes.
#pragma once

#include "shmsim/shmem/arguments.h"

ACLSHMEM_DEVICE void aclshmemx_set_sdma_config(uint64_t offset, uint32_t ub_size,
                                               uint32_t sync_id) {
  shmsim::shmem::configure_staging(shmsim::shmem::Engine::sdma, {offset, ub_size, sync_id});
}

#define SHMSIM_CALLS(direction)                                                                    \
  SHMSIM_TEMPLATE void aclshmemx_sdma_##direction##_nbi(__gm__ T* dst, __gm__ T* src,              \
                                                        __ubuf__ T* buffer, uint32_t ub_size,      \
                                                        uint32_t size, int pe, uint32_t sync_id) { \
    shmsim::shmem::start_transfer_by(shmsim::shmem::Engine::sdma,                                  \
                                     SHMSIM_TRANSFER(direction, sizeof(T)),                        \
                                     shmsim::shmem::staging(buffer, ub_size, sync_id));            \
  }                                                                                                \
  SHMSIM_TEMPLATE void aclshmemx_sdma_##direction##_nbi(                                           \
      shmsim::shmem::Gm<T> dst, shmsim::shmem::Gm<T> src, shmsim::shmem::Ub<T> buffer,             \
      uint32_t size, int pe, uint32_t sync_id) {                                                   \
    shmsim::shmem::start_transfer_by(shmsim::shmem::Engine::sdma,                                  \
                                     SHMSIM_TRANSFER(direction, sizeof(T)),                        \
                                     shmsim::shmem::staging(buffer, sync_id));                     \
  }

SHMSIM_CALLS(put)
SHMSIM_CALLS(get)

#undef SHMSIM_CALLS

template <typename T>
ACLSHMEM_DEVICE void aclshmemx_cmo_nbi(__gm__ T* start, uint32_t count, ACLSHMEMCMOTYPE type,
                                       __ubuf__ T* buffer, uint32_t ub_size, uint32_t sync_id) {
  shmsim::shmem::maintain_l2(start, count * sizeof(T), static_cast<uint32_t>(type),
                             shmsim::shmem::staging(buffer, ub_size, sync_id));
}
template <typename T>
ACLSHMEM_DEVICE void aclshmemx_cmo_nbi(shmsim::shmem::Gm<T> start, uint32_t count,
                                       ACLSHMEMCMOTYPE type, shmsim::shmem::Ub<T> buffer,
                                       uint32_t sync_id) {
  shmsim::shmem::maintain_l2(start.GetPhyAddr(), count * sizeof(T), static_cast<uint32_t>(type),
                             shmsim::shmem::staging(buffer, sync_id));
}

template <typename T>
ACLSHMEM_DEVICE void aclshmemx_sdma_quiet(__ubuf__ T* buffer, uint32_t ub_size, uint32_t sync_id) {
  shmsim::shmem::quiet_sdma(shmsim::shmem::staging(buffer, ub_size, sync_id));
}
template <typename T>
ACLSHMEM_DEVICE void aclshmemx_sdma_quiet(shmsim::shmem::Ub<T> buffer, uint32_t sync_id) {
  shmsim::shmem::quiet_sdma(shmsim::shmem::staging(buffer, sync_id));
}

// Queues the notify `g_state_host.notify_arr[GetBlockIdx()]` behind the transfers.
template <typename T>
ACLSHMEM_DEVICE void aclshmemx_sdma_notify_record(__ubuf__ T* buffer, uint32_t ub_size,
                                                  uint32_t sync_id) {
  shmsim::shmem::record_sdma_notify(shmsim::shmem::staging(buffer, ub_size, sync_id));
}
template <typename T>
ACLSHMEM_DEVICE void aclshmemx_sdma_notify_record(shmsim::shmem::Ub<T> buffer, uint32_t sync_id) {
  shmsim::shmem::record_sdma_notify(shmsim::shmem::staging(buffer, sync_id));
}
