// Atomics, by the first of MTE, RDMA and UDMA that reaches the peer; MTE has no bitwise ones. Those
// that return a value are complete on return, and the others need that engine's quiet. dav-2201
// carries out only `add`, and only for int8, int16, int32, half, bfloat16 and float.
#pragma once

#include "shmsim/shmem/arguments.h"

#define SHMSIM_ADD(name, T) SHMSIM_ATOMIC_ADD(ACLSHMEM_DEVICE, aclshmem_##name##_atomic, chosen, T)
#define SHMSIM_SWAPS(name, T) \
  SHMSIM_ATOMIC_SWAPS(ACLSHMEM_DEVICE, aclshmem_##name##_atomic, chosen, T)
#define SHMSIM_OTHERS(name, T)                                                 \
  SHMSIM_ATOMIC_COUNTERS(ACLSHMEM_DEVICE, aclshmem_##name##_atomic, chosen, T) \
  SHMSIM_ATOMIC_BITWISE(ACLSHMEM_DEVICE, aclshmem_##name##_atomic, chosen, T)

SHMSIM_ATOMIC_ADD_TYPES(SHMSIM_ADD)
SHMSIM_ATOMIC_SWAP_TYPES(SHMSIM_SWAPS)
SHMSIM_WORD_TYPES(SHMSIM_OTHERS)

#undef SHMSIM_ADD
#undef SHMSIM_SWAPS
#undef SHMSIM_OTHERS
