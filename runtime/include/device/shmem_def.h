// The constants and types of SHMEM's calls in kernels.
#pragma once

#include "host/shmem_host_def.h"
#include "kernel_operator.h"

constexpr uint64_t ACLSHMEM_INTERNAL_UB_BUF_START_ADDR = 188 * 1024;
constexpr uint32_t UB_ALIGN_SIZE = 32;
constexpr uint32_t UB_ALIGN_SIZE_64 = 64;

// `repeat` rows of `length` elements. The `ld`s are elements from one row's start to the next's.
struct non_contiguous_copy_param {
  uint32_t repeat;
  uint32_t length;
  uint32_t src_ld;
  uint32_t dst_ld;
};

// The cards carry out only the prefetch.
enum class ACLSHMEMCMOTYPE : uint32_t {
  CMO_TYPE_PREFETCH = 6,
  CMO_TYPE_WRITEBACK,
  CMO_TYPE_INVALID,
  CMO_TYPE_FLUSH,
  CMO_TYPE_MAX,
};
