// Signals, waits and tests. A wait or a test refreshes only the cache lines that it reads. A
// nonzero `status[i]` leaves word i out; with no match, `any` gives SIZE_MAX and `some` gives 0.
#pragma once

#include "shmsim/shmem/arguments.h"

// SET is a scalar store that waits for no earlier transfer. ADD is atomic, and waits for the pipes.
ACLSHMEM_DEVICE void aclshmemx_signal_op(__gm__ int32_t* sig_addr, int32_t signal, int sig_op,
                                         int pe) {
  shmsim::shmem::send_signal(sig_addr, signal, sig_op, pe);
}

// Returns the value that ended the wait.
ACLSHMEM_DEVICE int32_t aclshmem_signal_wait_until(__gm__ int32_t* sig_addr, int cmp,
                                                   int32_t wanted) {
  return shmsim::shmem::use_signal(sig_addr, shmsim::shmem::wait_for_signal(sig_addr, cmp, wanted));
}

#define SHMSIM_ONE(T, cmp, wanted) \
  {shmsim::element_type_of<T>, cmp, ivar, shmsim::shmem::to_bits(wanted)}
#define SHMSIM_SAME shmsim::shmem::to_bits(wanted), nullptr
#define SHMSIM_EACH 0, wanted
#define SHMSIM_SET(T, values, quorum, indices)                                   \
  {shmsim::element_type_of<T>,    cmp,    ivars, SHMSIM_##values, count, status, \
   shmsim::shmem::Quorum::quorum, indices}

#define SHMSIM_SEARCHES(stem, how, suffix, T, Wanted, values)                                   \
  ACLSHMEM_DEVICE size_t stem##_any##suffix(__gm__ T* ivars, size_t count,                      \
                                            __gm__ const int* status, int cmp, Wanted wanted) { \
    return shmsim::shmem::how(SHMSIM_SET(T, values, any, nullptr));                             \
  }                                                                                             \
  ACLSHMEM_DEVICE size_t stem##_some##suffix(__gm__ T* ivars, size_t count,                     \
                                             __gm__ size_t* indices, __gm__ const int* status,  \
                                             int cmp, Wanted wanted) {                          \
    return shmsim::shmem::how(SHMSIM_SET(T, values, some, indices));                            \
  }
#define SHMSIM_SETS(stem, suffix, T, Wanted, values)                                     \
  SHMSIM_SEARCHES(stem##_wait_until, wait_for, suffix, T, Wanted, values)                \
  SHMSIM_SEARCHES(stem##_test, test_for, suffix, T, Wanted, values)                      \
  ACLSHMEM_DEVICE void stem##_wait_until_all##suffix(                                    \
      __gm__ T* ivars, size_t count, __gm__ const int* status, int cmp, Wanted wanted) { \
    shmsim::shmem::wait_for(SHMSIM_SET(T, values, all, nullptr));                        \
  }
#define SHMSIM_TYPED(name, T)                                                               \
  SHMSIM_SETS(aclshmem_##name, , T, T, SAME)                                                \
  SHMSIM_SETS(aclshmem_##name, _vector, T, __gm__ T*, EACH)                                 \
  ACLSHMEM_DEVICE void aclshmem_##name##_wait(__gm__ T* ivar, T unwanted) {                 \
    shmsim::shmem::wait_for(SHMSIM_ONE(T, ACLSHMEM_CMP_NE, unwanted));                      \
  }                                                                                         \
  ACLSHMEM_DEVICE void aclshmem_##name##_wait_until(__gm__ T* ivar, int cmp, T wanted) {    \
    shmsim::shmem::wait_for(SHMSIM_ONE(T, cmp, wanted));                                    \
  }                                                                                         \
  ACLSHMEM_DEVICE int aclshmem_##name##_test(__gm__ T* ivar, int cmp, T wanted) {           \
    return shmsim::shmem::test_for(SHMSIM_ONE(T, cmp, wanted));                             \
  }                                                                                         \
  ACLSHMEM_DEVICE int aclshmem_##name##_test_all_vector(                                    \
      __gm__ T* ivars, size_t count, __gm__ const int* status, int cmp, __gm__ T* wanted) { \
    return shmsim::shmem::test_for(SHMSIM_SET(T, EACH, all, nullptr));                      \
  }

ACLSHMEM_P2P_SYNC_TYPE_FUNC(SHMSIM_TYPED)

#undef SHMSIM_ONE
#undef SHMSIM_SAME
#undef SHMSIM_EACH
#undef SHMSIM_SET
#undef SHMSIM_SEARCHES
#undef SHMSIM_SETS
#undef SHMSIM_TYPED
