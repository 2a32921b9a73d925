// Signals from the host, queued like its puts. However its pointer is typed, a signal is an
// int32_t.
#pragma once

#include "host/data_plane/shmem_host_rma.h"

#define SHMSIM_DECLARE(name, T, Signal)                                                          \
  void name(T* dst, T* src, size_t count, Signal* sig_addr, int32_t signal, int sig_op, int pe); \
  void name##_nbi(T* dst, T* src, size_t count, Signal* sig_addr, int32_t signal, int sig_op,    \
                  int pe)
#define SHMSIM_DECLARE_TYPED(name, T) SHMSIM_DECLARE(aclshmem_##name##_put_signal, T, uint8_t)
#define SHMSIM_DECLARE_SIZED(bits) SHMSIM_DECLARE(aclshmem_put##bits##_signal, void, int32_t)

extern "C" {

ACLSHMEM_TYPE_FUNC(SHMSIM_DECLARE_TYPED);
ACLSHMEM_SIZE_FUNC(SHMSIM_DECLARE_SIZED);
SHMSIM_DECLARE(aclshmemx_putmem_signal, void, void);

// A null stream is the library's.
void aclshmemx_signal_op_on_stream(int32_t* sig_addr, int32_t signal, int sig_op, int pe,
                                   aclrtStream stream);

}  // extern "C"

#undef SHMSIM_DECLARE
#undef SHMSIM_DECLARE_TYPED
#undef SHMSIM_DECLARE_SIZED
