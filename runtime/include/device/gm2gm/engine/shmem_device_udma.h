// Transfers and atomics by UDMA, on dav-3510. Each peer has a queue, which one core at a time may
// use and whose work may outlive the kernel. One request moves up to 256 MiB.
#pragma once

#include "shmsim/shmem/arguments.h"

namespace shmsim::shmem {

// A request that the scalar unit posts itself takes no buffer.
template <pipe_t kPipe, typename Buffer>
ACLSHMEM_DEVICE Staging udma_staging(const Buffer& buffer, uint32_t event) {
  static_assert(kPipe == PIPE_MTE3 || kPipe == PIPE_S, "UDMA posts by PIPE_MTE3 or PIPE_S");
  return kPipe == PIPE_S ? Staging{} : staging(buffer, event);
}

}  // namespace shmsim::shmem

#define SHMSIM_CALLS(direction, InGm, InUb)                                                        \
  template <typename T, pipe_t kPipe = PIPE_MTE3>                                                  \
  ACLSHMEM_DEVICE void aclshmemx_udma_##direction##_nbi(                                           \
      InGm dst, InGm src, InUb buffer, uint32_t size, int pe, uint32_t sync_id = 0) {              \
    shmsim::shmem::start_transfer_by(shmsim::shmem::Engine::udma,                                  \
                                     SHMSIM_TRANSFER(direction, sizeof(T)),                        \
                                     shmsim::shmem::udma_staging<kPipe>(buffer, sync_id));         \
  }                                                                                                \
  template <typename T, pipe_t kPipe = PIPE_MTE3>                                                  \
  ACLSHMEM_DEVICE void aclshmemx_udma_relay_##direction##_nbi(InGm dst, InGm src, InUb buffer,     \
                                                              uint32_t size, int pe, int relay_pe, \
                                                              uint32_t sync_id = 0) {              \
    shmsim::shmem::start_relayed_transfer(SHMSIM_TRANSFER(direction, sizeof(T)), relay_pe,         \
                                          shmsim::shmem::udma_staging<kPipe>(buffer, sync_id));    \
  }

SHMSIM_CALLS(put, __gm__ T*, __ubuf__ T*)
SHMSIM_CALLS(get, __gm__ T*, __ubuf__ T*)
SHMSIM_CALLS(put, shmsim::shmem::Gm<T>, shmsim::shmem::Ub<T>)
SHMSIM_CALLS(get, shmsim::shmem::Gm<T>, shmsim::shmem::Ub<T>)

#undef SHMSIM_CALLS

// Sets the signal once the data has arrived.
template <typename T, pipe_t kPipe = PIPE_MTE3>
ACLSHMEM_DEVICE void aclshmemx_udma_put_signal_nbi(__gm__ T* dst, __gm__ T* src, uint32_t size,
                                                   __gm__ uint64_t* sig_addr, uint64_t signal,
                                                   int pe, __ubuf__ uint8_t* buffer,
                                                   uint32_t sync_id = 0) {
  shmsim::shmem::start_udma_put_with_signal(SHMSIM_TRANSFER(put, sizeof(T)), sig_addr, signal,
                                            shmsim::shmem::udma_staging<kPipe>(buffer, sync_id));
}
template <typename T>
ACLSHMEM_DEVICE void aclshmemx_udma_put_signal_nbi(__gm__ T* dst, __gm__ T* src, uint32_t size,
                                                   __gm__ uint64_t* sig_addr, uint64_t signal,
                                                   int pe) {
  shmsim::shmem::start_udma_put_with_signal(SHMSIM_TRANSFER(put, sizeof(T)), sig_addr, signal, {});
}

ACLSHMEM_DEVICE void aclshmemx_udma_quiet(int pe) {
  shmsim::shmem::quiet_peer(shmsim::shmem::Engine::udma, pe);
}

SHMSIM_ENGINE_ATOMICS(aclshmemx_udma_atomic, udma)
SHMSIM_ATOMIC_BITWISE(SHMSIM_TEMPLATE, aclshmemx_udma_atomic, udma, T)
