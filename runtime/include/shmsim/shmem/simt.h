// What SHMEM's calls for SIMT threads have in common.
#pragma once

#include "host_device/shmem_common_macros.h"
#include "shmsim/shmem/arguments.h"
#include "simt_api/common_functions.h"
#include "simt_api/device_functions.h"

namespace shmsim::shmem {

ACLSHMEM_DEVICE void thread_transfer(const Transfer& transfer) { copy_by_threads(transfer); }

// All members of a group make the call with the same arguments, and one does the work of all.
ACLSHMEM_DEVICE void warp_transfer(const Transfer& transfer) {
  if (laneid() + 1 == __ffs(asc_activemask())) {
    copy_by_threads(transfer);
  }
  shmsim_warp_meet();
}

ACLSHMEM_DEVICE void block_transfer(const Transfer& transfer) {
  asc_syncthreads();
  if (simt::rank_in_block() == 0) {
    copy_by_threads(transfer);
  }
  asc_syncthreads();
}

}  // namespace shmsim::shmem

// clang-format off
#define SHMSIM_SIMT_RMA_TYPES(X) ACLSHMEM_P2P_SYNC_TYPE_FUNC(X); SHMSIM_16_BIT_FLOAT_TYPES(X); \
  X(char, signed char); X(char, unsigned char)
// clang-format on

#define SHMSIM_SIMT_FORM(head, name, group, direction, To, From, element_bytes) \
  head void name(To* dst, From* src, size_t size, int32_t pe) {                 \
    shmsim::shmem::group##_transfer(SHMSIM_TRANSFER(direction, element_bytes)); \
  }

// One call for a thread, one for a warp and one for a block.
#define SHMSIM_SIMT_FORMS(head, prefix, stem, ...)                   \
  SHMSIM_SIMT_FORM(head, prefix##stem, thread, __VA_ARGS__)          \
  SHMSIM_SIMT_FORM(head, aclshmemx_##stem##_warp, warp, __VA_ARGS__) \
  SHMSIM_SIMT_FORM(head, aclshmemx_##stem##_block, block, __VA_ARGS__)

// `local` is the qualifier of this PE's side.
#define SHMSIM_SIMT_RMA(put_stem, get_stem, local, T, element_bytes)                             \
  SHMSIM_SIMT_FORMS(ACLSHMEM_DEVICE, aclshmem_, put_stem, put, __gm__ T, local T, element_bytes) \
  SHMSIM_SIMT_FORMS(ACLSHMEM_DEVICE, aclshmem_, put_stem##_nbi, put, __gm__ T, local T,          \
                    element_bytes)                                                               \
  SHMSIM_SIMT_FORMS(ACLSHMEM_DEVICE, aclshmem_, get_stem, get, local T, __gm__ T, element_bytes) \
  SHMSIM_SIMT_FORMS(ACLSHMEM_DEVICE, aclshmem_, get_stem##_nbi, get, local T, __gm__ T,          \
                    element_bytes)

#define SHMSIM_SIMT_MTE(local)                                                                   \
  SHMSIM_SIMT_FORMS(SHMSIM_TEMPLATE, aclshmemx_, mte_put_nbi, put, __gm__ T, local T, sizeof(T)) \
  SHMSIM_SIMT_FORMS(SHMSIM_TEMPLATE, aclshmemx_, mte_get_nbi, get, local T, __gm__ T, sizeof(T))
