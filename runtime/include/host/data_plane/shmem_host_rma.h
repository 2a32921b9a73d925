// Puts and gets from the host, between device addresses. Except for `g`, each call only queues its
// work on the library's stream, blocking or not; a host barrier, wait or test completes it.
#pragma once

#include "acl/acl.h"
#include "host/shmem_host_def.h"

enum aclshmem_block_mode_t { NO_NBI, NBI };

#define SHMSIM_DECLARE_COPIES(name, T, Count)                \
  void aclshmem_##name(T* dst, T* src, Count count, int pe); \
  void aclshmem_##name##_nbi(T* dst, T* src, Count count, int pe)
#define SHMSIM_DECLARE_STRIDED(name, T)                                                          \
  void aclshmem_##name(T* dst, T* src, ptrdiff_t dst_stride, ptrdiff_t src_stride, size_t count, \
                       int pe)

#define SHMSIM_DECLARE_TYPED(name, T)                \
  SHMSIM_DECLARE_COPIES(name##_put, T, size_t);      \
  SHMSIM_DECLARE_COPIES(name##_get, T, size_t);      \
  SHMSIM_DECLARE_STRIDED(name##_iput, T);            \
  SHMSIM_DECLARE_STRIDED(name##_iget, T);            \
  void aclshmem_##name##_p(T* dst, T value, int pe); \
  T aclshmem_##name##_g(T* src, int pe)
#define SHMSIM_DECLARE_SIZED(bits)                  \
  SHMSIM_DECLARE_COPIES(put##bits, void, uint32_t); \
  SHMSIM_DECLARE_COPIES(get##bits, void, uint32_t); \
  SHMSIM_DECLARE_STRIDED(iput##bits, void);         \
  SHMSIM_DECLARE_STRIDED(iget##bits, void)

extern "C" {

ACLSHMEM_TYPE_FUNC(SHMSIM_DECLARE_TYPED);
ACLSHMEM_SIZE_FUNC(SHMSIM_DECLARE_SIZED);
SHMSIM_DECLARE_COPIES(putmem, void, size_t);
SHMSIM_DECLARE_COPIES(getmem, void, size_t);

// A null stream is the library's.
void aclshmemx_putmem_on_stream(void* dst, void* src, size_t bytes, int pe, aclrtStream stream);
void aclshmemx_getmem_on_stream(void* dst, void* src, size_t bytes, int pe, aclrtStream stream);
void aclshmemx_quiet_on_stream(aclrtStream stream);

// The device address of a PE's copy. Null for a bad PE or address, or a PE on another server.
void* aclshmem_ptr(void* symmetric, int pe);

// Where in UB, and with which event id, the calls of later kernels stage their work.
SHMSIM_HOST_TWIN int aclshmemx_set_mte_config(uint64_t offset, uint32_t ub_size, uint32_t sync_id);
SHMSIM_HOST_TWIN int aclshmemx_set_sdma_config(uint64_t offset, uint32_t ub_size, uint32_t sync_id);
SHMSIM_HOST_TWIN int aclshmemx_set_rdma_config(uint64_t offset, uint32_t ub_size, uint32_t sync_id);
SHMSIM_HOST_TWIN int aclshmemx_set_udma_config(uint64_t offset, uint32_t ub_size, uint32_t sync_id);

}  // extern "C"

#undef SHMSIM_DECLARE_COPIES
#undef SHMSIM_DECLARE_STRIDED
#undef SHMSIM_DECLARE_TYPED
#undef SHMSIM_DECLARE_SIZED
