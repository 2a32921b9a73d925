// Waits and tests from the host. A kernel carries them out, so every pointer, `result` included,
// is to device memory. The results are those of the kernels' calls of the same names.
#pragma once

#include "acl/acl.h"
#include "host/shmem_host_def.h"

#define SHMSIM_DECLARE_SET(name, suffix, T, Wanted)                                        \
  void aclshmem_##name##_wait_until_all##suffix(T* ivars, size_t count, const int* status, \
                                                int cmp, Wanted wanted);                   \
  SHMSIM_DECLARE_SEARCH(aclshmem_##name##_wait_until, suffix, T, Wanted);                  \
  SHMSIM_DECLARE_SEARCH(aclshmem_##name##_test, suffix, T, Wanted)
#define SHMSIM_DECLARE_SEARCH(stem, suffix, T, Wanted)                                          \
  void stem##_any##suffix(T* ivars, size_t count, const int* status, int cmp, Wanted wanted,    \
                          size_t* result);                                                      \
  void stem##_some##suffix(T* ivars, size_t count, size_t* indices, const int* status, int cmp, \
                           Wanted wanted, size_t* result)
#define SHMSIM_DECLARE_TYPED(name, T)                                                        \
  void aclshmem_##name##_wait(T* ivar, T unwanted);                                          \
  void aclshmem_##name##_wait_until(T* ivar, int cmp, T wanted);                             \
  void aclshmem_##name##_test(T* ivar, int cmp, T wanted, int* result);                      \
  void aclshmem_##name##_test_all_vector(T* ivars, size_t count, const int* status, int cmp, \
                                         T* wanted, int* result);                            \
  SHMSIM_DECLARE_SET(name, , T, T);                                                          \
  SHMSIM_DECLARE_SET(name, _vector, T, T*)

extern "C" {

ACLSHMEM_P2P_SYNC_TYPE_FUNC(SHMSIM_DECLARE_TYPED);

void aclshmem_signal_wait_until(int32_t* sig_addr, int cmp, int32_t wanted);
// Only queues the wait. A null stream is the library's.
void aclshmemx_signal_wait_until_on_stream(int32_t* sig_addr, int cmp, int32_t wanted,
                                           aclrtStream stream);

// Collective over the handle's team. Later work on the stream comes after every member's RDMA.
void aclshmemx_handle_wait(aclshmem_handle_t handle, aclrtStream stream);

// What a kernel with barriers hands to util_set_ffts_config.
uint64_t util_get_ffts_config();

}  // extern "C"

#undef SHMSIM_DECLARE_SET
#undef SHMSIM_DECLARE_SEARCH
#undef SHMSIM_DECLARE_TYPED
