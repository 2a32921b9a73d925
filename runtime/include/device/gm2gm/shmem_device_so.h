// Put with signal: a put by MTE, a quiet, then the signal. The `_nbi` forms block just the same.
#pragma once

#include "shmsim/shmem/arguments.h"

#define SHMSIM_CALL(function, bytes, InGm, Size)                                           \
  ACLSHMEM_DEVICE void function(InGm dst, InGm src, Size size, __gm__ int32_t* sig_addr,   \
                                int32_t signal, int sig_op, int pe) {                      \
    shmsim::shmem::put_with_signal(SHMSIM_TRANSFER(put, bytes), sig_addr, signal, sig_op); \
  }
#define SHMSIM_CALLS(name, bytes, InGm, Size)              \
  SHMSIM_CALL(aclshmem_##name##_signal, bytes, InGm, Size) \
  SHMSIM_CALL(aclshmem_##name##_signal_nbi, bytes, InGm, Size)
#define SHMSIM_TYPED(name, T)                                                                    \
  SHMSIM_CALLS(name##_put, sizeof(T), __gm__ T*, size_t)                                         \
  SHMSIM_CALLS(name##_put, sizeof(T), __gm__ T*, shmsim::shmem::Rows)                            \
  SHMSIM_CALLS(name##_put, sizeof(T), shmsim::shmem::Gm<T>, size_t)                              \
  SHMSIM_CALL(aclshmem_##name##_put_signal_nbi, sizeof(T), shmsim::shmem::Gm<T>,                 \
              shmsim::shmem::Rows)                                                               \
  ACLSHMEM_DEVICE void aclshmem_##name##_put_signal(                                             \
      shmsim::shmem::Gm<T>, shmsim::shmem::Gm<T>, shmsim::shmem::Rows, __gm__ int32_t*, int32_t, \
      int, int) SHMSIM_ONLY_DECLARED("the _nbi form, which blocks too");
#define SHMSIM_SIZED(bits) SHMSIM_CALLS(put##bits, bits / 8, __gm__ void*, size_t)

SHMSIM_DEVICE_RMA_TYPES(SHMSIM_TYPED)
ACLSHMEM_SIZE_FUNC(SHMSIM_SIZED)
SHMSIM_CALLS(putmem, 1, __gm__ void*, size_t)
// What the legacy name stands for, on the host as well.
SHMSIM_CALL(aclshmemx_putmem_signal, 1, __gm__ void*, size_t)

#undef SHMSIM_CALL
#undef SHMSIM_CALLS
#undef SHMSIM_TYPED
#undef SHMSIM_SIZED
