// Puts and gets between GM and a peer's heap. Contiguous ones go by the first of SDMA, UDMA, MTE
// and RDMA that reaches the peer, and an `_nbi` call is completed by that engine's quiet. Strided
// ones go by MTE, and none of them blocks. Counts are of elements.
#pragma once

#include "device/gm2gm/shmem_device_mo.h"
#include "shmsim/shmem/arguments.h"

#define SHMSIM_CALL(name, how, direction, bytes, To, From, Size)                  \
  ACLSHMEM_DEVICE void aclshmem_##name(To dst, From src, Size size, int32_t pe) { \
    shmsim::shmem::how(SHMSIM_TRANSFER(direction, bytes));                        \
  }
#define SHMSIM_CONTIGUOUS(name, direction, bytes, T)                                     \
  SHMSIM_CALL(name, complete_transfer, direction, bytes, __gm__ T*, __gm__ T*, uint32_t) \
  SHMSIM_CALL(name##_nbi, start_transfer, direction, bytes, __gm__ T*, __gm__ T*, uint32_t)
#define SHMSIM_ELEMENTS(name, direction, bytes, T)                                          \
  ACLSHMEM_DEVICE void aclshmem_##name(__gm__ T* dst, __gm__ T* src, ptrdiff_t dst_stride,  \
                                       ptrdiff_t src_stride, size_t count, int pe) {        \
    shmsim::shmem::start_element_transfer({shmsim::shmem::Direction::direction,             \
                                           shmsim::shmem::side(dst),                        \
                                           shmsim::shmem::side(src),                        \
                                           {bytes, 1, true, count, dst_stride, src_stride}, \
                                           pe});                                            \
  }
#define SHMSIM_OVERLOADS(name, direction, T)                                    \
  SHMSIM_CALL(name, start_transfer, direction, sizeof(T), __gm__ T*, __gm__ T*, \
              shmsim::shmem::Rows)                                              \
  SHMSIM_CALL(name, start_transfer, direction, sizeof(T), shmsim::shmem::Gm<T>, \
              shmsim::shmem::Gm<T>, uint32_t)                                   \
  SHMSIM_CALL(name, start_transfer, direction, sizeof(T), shmsim::shmem::Gm<T>, \
              shmsim::shmem::Gm<T>, shmsim::shmem::Rows)

#define SHMSIM_TYPED(name, T)                                                         \
  SHMSIM_CONTIGUOUS(name##_put, put, sizeof(T), T)                                    \
  SHMSIM_CONTIGUOUS(name##_get, get, sizeof(T), T)                                    \
  SHMSIM_OVERLOADS(name##_put_nbi, put, T)                                            \
  SHMSIM_OVERLOADS(name##_get_nbi, get, T)                                            \
  SHMSIM_ELEMENTS(name##_iput, put, sizeof(T), T)                                     \
  SHMSIM_ELEMENTS(name##_iget, get, sizeof(T), T)                                     \
  ACLSHMEM_DEVICE void aclshmem_##name##_p(__gm__ T* dst, T value, int pe) {          \
    shmsim::shmem::put_value(dst, shmsim::shmem::to_bits(value), sizeof(T), pe);      \
  }                                                                                   \
  ACLSHMEM_DEVICE T aclshmem_##name##_g(__gm__ T* src, int32_t pe) {                  \
    return shmsim::shmem::from_bits<T>(shmsim::shmem::get_value(src, sizeof(T), pe)); \
  }
#define SHMSIM_SIZED(bits)                          \
  SHMSIM_CONTIGUOUS(put##bits, put, bits / 8, void) \
  SHMSIM_CONTIGUOUS(get##bits, get, bits / 8, void) \
  SHMSIM_ELEMENTS(iput##bits, put, bits / 8, void)  \
  SHMSIM_ELEMENTS(iget##bits, get, bits / 8, void)

SHMSIM_DEVICE_RMA_TYPES(SHMSIM_TYPED)
ACLSHMEM_SIZE_FUNC(SHMSIM_SIZED)
SHMSIM_CONTIGUOUS(putmem, put, 1, void)
SHMSIM_CONTIGUOUS(getmem, get, 1, void)

#undef SHMSIM_CALL
#undef SHMSIM_CONTIGUOUS
#undef SHMSIM_ELEMENTS
#undef SHMSIM_OVERLOADS
#undef SHMSIM_TYPED
#undef SHMSIM_SIZED

// These hold for the calling block, and for blocks that set nothing themselves.
ACLSHMEM_DEVICE void aclshmemx_set_mte_config(uint64_t offset, uint32_t ub_size, uint32_t sync_id) {
  shmsim::shmem::configure_staging(shmsim::shmem::Engine::mte, {offset, ub_size, sync_id});
}
ACLSHMEM_DEVICE void aclshmemx_set_udma_config(uint64_t offset, uint32_t ub_size,
                                               uint32_t sync_id) {
  shmsim::shmem::configure_staging(shmsim::shmem::Engine::udma, {offset, ub_size, sync_id});
}
