// Turns the typed arguments of SHMEM's calls into the untyped ones of the compiled functions.
#pragma once

#include "device/shmem_def.h"
#include "kernel_operator.h"
#include "shmsim/shmem/calls.h"

namespace shmsim::shmem {

using ascendc::from_bits;
using ascendc::to_bits;

template <typename T>
using Gm = const AscendC::GlobalTensor<T>&;
template <typename T>
using Ub = const AscendC::LocalTensor<T>&;
using Rows = const non_contiguous_copy_param&;

ACLSHMEM_DEVICE Side side(__gm__ const void* pointer) {
  return {reinterpret_cast<uint64_t>(pointer)};
}
ACLSHMEM_DEVICE Side side(__ubuf__ const void* pointer) {
  return {reinterpret_cast<uint64_t>(pointer), true};
}
template <typename T>
ACLSHMEM_DEVICE Side side(Gm<T> tensor) {
  const ascendc::Operand operand = ascendc::operand(tensor);
  return {operand.address, false, true, operand.uncached};
}
template <typename T>
ACLSHMEM_DEVICE Side side(Ub<T> tensor) {
  return {tensor.address_.bufferAddr, true, true};
}

ACLSHMEM_DEVICE Shape shape(uint32_t element_bytes, uint64_t count) {
  return {element_bytes, count};
}
ACLSHMEM_DEVICE Shape shape(uint32_t element_bytes, Rows rows) {
  return {element_bytes, rows.length, true, rows.repeat, rows.dst_ld, rows.src_ld};
}

ACLSHMEM_DEVICE Staging staging(__ubuf__ const void* buffer, uint32_t bytes, uint32_t event) {
  return {reinterpret_cast<uint64_t>(buffer), bytes, event};
}
template <typename T>
ACLSHMEM_DEVICE Staging staging(Ub<T> buffer, uint32_t event) {
  return {buffer.address_.bufferAddr, buffer.address_.dataLen, event};
}
// For the calls of RDMA and UDMA, which take a buffer to be as large as they need.
ACLSHMEM_DEVICE Staging staging(__ubuf__ const void* buffer, uint32_t event) {
  return staging(buffer, ACLSHMEM_RDMA_MTE_STAGING_UB_SIZE, event);
}

template <typename T>
ACLSHMEM_DEVICE T atomic(Engine engine, Update update, bool fetches, __gm__ const T* target, int pe,
                         T operand = T(), T expected = T()) {
  return from_bits<T>(update_atomically({engine, update, fetches, element_type_of<T>}, target, pe,
                                        to_bits(operand), to_bits(expected)));
}

}  // namespace shmsim::shmem

// In a function whose parameters are named `dst`, `src`, `size` (a count or rows) and `pe`.
#define SHMSIM_TRANSFER(direction, element_bytes)                                            \
  shmsim::shmem::Transfer {                                                                  \
    shmsim::shmem::Direction::direction, shmsim::shmem::side(dst), shmsim::shmem::side(src), \
        shmsim::shmem::shape(element_bytes, size), pe                                        \
  }

// The families of atomics. `head` precedes each function, and `stem` begins its name.
#define SHMSIM_ATOMIC(engine, update, fetches, T, ...)                                            \
  shmsim::shmem::atomic<T>(shmsim::shmem::Engine::engine, shmsim::shmem::Update::update, fetches, \
                           dst, pe, ##__VA_ARGS__)
#define SHMSIM_ATOMIC_VOID(head, function, engine, update, T) \
  head void function(__gm__ T* dst, T value, int32_t pe) {    \
    SHMSIM_ATOMIC(engine, update, false, T, value);           \
  }
#define SHMSIM_ATOMIC_FETCHING(head, function, engine, update, T) \
  head T function(__gm__ T* dst, T value, int32_t pe) {           \
    return SHMSIM_ATOMIC(engine, update, true, T, value);         \
  }
#define SHMSIM_ATOMIC_ADD(head, stem, engine, T) \
  SHMSIM_ATOMIC_VOID(head, stem##_add, engine, add, T)
#define SHMSIM_ATOMIC_SWAPS(head, stem, engine, T)     \
  SHMSIM_ATOMIC_VOID(head, stem##_set, engine, set, T) \
  SHMSIM_ATOMIC_FETCHING(head, stem##_swap, engine, set, T)
#define SHMSIM_ATOMIC_COUNTERS(head, stem, engine, T)                                             \
  SHMSIM_ATOMIC_FETCHING(head, stem##_fetch_add, engine, add, T)                                  \
  head void stem##_inc(__gm__ T* dst, int32_t pe) { SHMSIM_ATOMIC(engine, increment, false, T); } \
  head T stem##_fetch_inc(__gm__ T* dst, int32_t pe) {                                            \
    return SHMSIM_ATOMIC(engine, increment, true, T);                                             \
  }                                                                                               \
  head T stem##_fetch(__gm__ const T* dst, int32_t pe) {                                          \
    return SHMSIM_ATOMIC(engine, none, true, T);                                                  \
  }                                                                                               \
  head T stem##_compare_swap(__gm__ T* dst, T expected, T value, int32_t pe) {                    \
    return SHMSIM_ATOMIC(engine, compare_swap, true, T, value, expected);                         \
  }
#define SHMSIM_ATOMIC_BITWISE(head, stem, engine, T)                 \
  SHMSIM_ATOMIC_VOID(head, stem##_and, engine, bit_and, T)           \
  SHMSIM_ATOMIC_VOID(head, stem##_or, engine, bit_or, T)             \
  SHMSIM_ATOMIC_VOID(head, stem##_xor, engine, bit_xor, T)           \
  SHMSIM_ATOMIC_FETCHING(head, stem##_fetch_and, engine, bit_and, T) \
  SHMSIM_ATOMIC_FETCHING(head, stem##_fetch_or, engine, bit_or, T)   \
  SHMSIM_ATOMIC_FETCHING(head, stem##_fetch_xor, engine, bit_xor, T)

#define SHMSIM_TEMPLATE \
  template <typename T> \
  ACLSHMEM_DEVICE
#define SHMSIM_ENGINE_ATOMICS(stem, engine)             \
  SHMSIM_ATOMIC_ADD(SHMSIM_TEMPLATE, stem, engine, T)   \
  SHMSIM_ATOMIC_SWAPS(SHMSIM_TEMPLATE, stem, engine, T) \
  SHMSIM_ATOMIC_COUNTERS(SHMSIM_TEMPLATE, stem, engine, T)
