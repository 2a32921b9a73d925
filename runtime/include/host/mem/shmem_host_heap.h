// The symmetric heaps. Every PE makes the same calls, with the same sizes, in the same order. The
// calls are barriers between the hosts, and wait for no device work.
#pragma once

#include "host/shmem_host_def.h"

extern "C" {

// Null for size 0, a full heap, or an alignment that is no power of two. Blocks start at multiples
// of 16 bytes, so two small ones can share a cache line.
void* aclshmem_malloc(size_t size);
void* aclshmem_calloc(size_t count, size_t size);
void* aclshmem_align(size_t alignment, size_t size);
void aclshmem_free(void* block);

// HOST_SIDE is a second heap of the same size, in the host's memory.
void* aclshmemx_malloc(size_t size, aclshmem_mem_type_t side = DEVICE_SIDE);
void* aclshmemx_calloc(size_t count, size_t size, aclshmem_mem_type_t side = DEVICE_SIDE);
void* aclshmemx_align(size_t alignment, size_t size, aclshmem_mem_type_t side = DEVICE_SIDE);
void aclshmemx_free(void* block, aclshmem_mem_type_t side = DEVICE_SIDE);

// Not collective. Null for HOST_SIDE until its first allocation.
void* aclshmemx_get_heap_base(aclshmem_mem_type_t side = DEVICE_SIDE);

}  // extern "C"
