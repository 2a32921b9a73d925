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
  shmsim::shmem::start_rdma(shmsim::shmem::Direction::put, on_peer, src, bytes, pe);
}
template <typename T>
ACLSHMEM_DEVICE void aclshmemi_roce_read(__gm__ T* dst, __gm__ T* on_peer, uint32_t pe,
                                         uint32_t /*queue*/, uint64_t bytes,
                                         shmsim::shmem::Ub<uint64_t> /*doorbell*/,
                                         shmsim::shmem::Ub<uint32_t> /*head*/,
                                         uint32_t /*sync_id*/) {
  shmsim::shmem::start_rdma(shmsim::shmem::Direction::get, on_peer, dst, bytes, pe);
}
ACLSHMEM_DEVICE void aclshmemi_roce_quiet(uint32_t pe, uint32_t /*queue*/,
                                          shmsim::shmem::Ub<uint64_t> /*doorbell*/,
                                          shmsim::shmem::Ub<uint32_t> /*head*/,
                                          uint32_t /*sync_id*/) {
  shmsim::shmem::quiet_peer(shmsim::shmem::Engine::rdma, pe);
}

// Copies between UB and any PE's GM, of rows or of so many bytes.
template <typename T>
ACLSHMEM_DEVICE void aclshmemi_copy_gm2ub(shmsim::shmem::Ub<T> dst, shmsim::shmem::Gm<T> src,
                                          const AscendC::DataCopyExtParams& rows) {
  AscendC::DataCopyPad(dst, src, rows, AscendC::DataCopyPadExtParams<T>());
}
template <typename T>
ACLSHMEM_DEVICE void aclshmemi_copy_ub2gm(shmsim::shmem::Gm<T> dst, shmsim::shmem::Ub<T> src,
                                          const AscendC::DataCopyExtParams& rows) {
  AscendC::DataCopyPad(dst, src, rows);
}
template <typename T>
ACLSHMEM_DEVICE void aclshmemi_copy_gm2ub(shmsim::shmem::Ub<T> dst, shmsim::shmem::Gm<T> src,
                                          uint32_t bytes) {
  aclshmemi_copy_gm2ub(dst, src, AscendC::DataCopyExtParams(1, bytes, 0, 0, 0));
}
template <typename T>
ACLSHMEM_DEVICE void aclshmemi_copy_ub2gm(shmsim::shmem::Gm<T> dst, shmsim::shmem::Ub<T> src,
                                          uint32_t bytes) {
  aclshmemi_copy_ub2gm(dst, src, AscendC::DataCopyExtParams(1, bytes, 0, 0, 0));
}
template <typename T, typename Size>
ACLSHMEM_DEVICE void aclshmemi_copy_gm2ub(__ubuf__ T* dst, __gm__ T* src, const Size& size) {
  AscendC::GlobalTensor<T> global;
  global.SetGlobalBuffer(src);
  const uint32_t offset = reinterpret_cast<uint64_t>(dst);
  aclshmemi_copy_gm2ub(AscendC::LocalTensor<T>(AscendC::TPosition::VECIN, offset, 0), global, size);
}
template <typename T, typename Size>
ACLSHMEM_DEVICE void aclshmemi_copy_ub2gm(__gm__ T* dst, __ubuf__ T* src, const Size& size) {
  AscendC::GlobalTensor<T> global;
  global.SetGlobalBuffer(dst);
  const uint32_t offset = reinterpret_cast<uint64_t>(src);
  aclshmemi_copy_ub2gm(global, AscendC::LocalTensor<T>(AscendC::TPosition::VECOUT, offset, 0),
                       size);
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
