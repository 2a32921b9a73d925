// Internals of the vendor's library that real kernels call.
#pragma once

#include "gm2gm/shmemi_device_cc.h"
#include "shmsim/shmem/arguments.h"

ACLSHMEM_DEVICE __gm__ aclshmem_device_host_state_t* aclshmemi_get_state() {
  return shmsim::shmem::published_state();
}

// Plain scalar accesses, through the cache.
template <typename T>
ACLSHMEM_DEVICE T aclshmemi_load(__gm__ T* address) {
  return *static_cast<__gm__ volatile T*>(address);
}
template <typename T>
ACLSHMEM_DEVICE void aclshmemi_store(__gm__ T* address, T value) {
  *static_cast<__gm__ volatile T*>(address) = value;
}

// These write lines of the scalar cache back and drop them.
ACLSHMEM_DEVICE void dcci_cachelines(__gm__ uint8_t* start, uint64_t bytes) {
  shmsim::shmem::flush_lines(start, bytes);
}
ACLSHMEM_DEVICE void dcci_cacheline(__gm__ uint8_t* address) { dcci_cachelines(address, 1); }
ACLSHMEM_DEVICE void dcci_entire_cache() { shmsim::shmem::flush_whole_cache(); }

// Writes one value to GM by MTE3, from the start of `buffer`.
template <typename T>
ACLSHMEM_DEVICE void aclshmemi_set_value(__gm__ uint8_t* address, T value,
                                         shmsim::shmem::Ub<T> buffer, uint32_t sync_id) {
  shmsim::shmem::copy_value_out(address, shmsim::shmem::to_bits(value), sizeof(T),
                                shmsim::shmem::staging(buffer, sync_id));
}

// `on_peer` comes from aclshmem_roce_ptr.
template <typename T>
ACLSHMEM_DEVICE void aclshmemi_roce_write(__gm__ T* on_peer, __gm__ T* src, uint32_t pe,
                                          uint32_t /*queue*/, uint64_t bytes,
                                          shmsim::shmem::Ub<uint64_t> /*doorbell*/,
                                          shmsim::shmem::Ub<uint32_t> /*head*/,
                                          uint32_t /*sync_id*/) {
  shmsim::shmem::start_rdma_write(on_peer, src, bytes, pe);
}

// Transfers of bytes through the configured buffer, which may keep the GM sides out of L2.
#define SHMSIM_CALL(direction)                                                             \
  ACLSHMEM_DEVICE void aclshmemx_mte_##direction##_nbi(                                    \
      __gm__ int8_t* dst, __gm__ int8_t* src, uint32_t size, int32_t pe, bool enable_l2) { \
    shmsim::shmem::Transfer transfer = SHMSIM_TRANSFER(direction, 1);                      \
    transfer.to.uncached = transfer.from.uncached = !enable_l2;                            \
    shmsim::shmem::start_transfer_by(                                                      \
        shmsim::shmem::Engine::mte, transfer,                                              \
        shmsim::shmem::configured_staging(shmsim::shmem::Engine::mte));                    \
  }

SHMSIM_CALL(put)
SHMSIM_CALL(get)

#undef SHMSIM_CALL
