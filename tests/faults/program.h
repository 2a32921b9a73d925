// What the programs of this folder share. Each starts `program NPES PE IPPORT`.
#pragma once

#include <linux/magic.h>
#include <sys/vfs.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "shmem.h"

#define VECTOR_KERNEL [[bisheng::core_ratio(0, 1)]] __global__ __aicore__

#define REQUIRE(condition)                                   \
  if (!(condition)) {                                        \
    std::fprintf(stderr, "this is false: %s\n", #condition); \
    std::exit(kWrongResult);                                 \
  }

inline constexpr int kWrongResult = 4;

inline aclshmemx_init_attr_t attributes_from(char** arguments) {
  aclshmemx_init_attr_t attributes{};
  attributes.n_pes = std::atoi(arguments[1]);
  attributes.my_pe = std::atoi(arguments[2]);
  std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "%s", arguments[3]);
  attributes.local_mem_size = 2 << 20;
  return attributes;
}

// The error of an ACL call is the program's to print.
inline void use_device(int device) {
  if (aclrtSetDevice(device) != ACL_SUCCESS) {
    std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
    std::exit(1);
  }
}

// Leaves out the files of /proc, at which a thread of shmsim looks now and then.
inline int count_descriptors() {
  int open = 0;
  for (int number = 0; number < 256; ++number) {
    struct statfs system{};
    open += ::fstatfs(number, &system) == 0 && system.f_type != PROC_SUPER_MAGIC ? 1 : 0;
  }
  return open;
}

// No PE's kernel can end before its left neighbour's has begun.
VECTOR_KERNEL void pass_on(__gm__ int32_t* signal, int32_t value) {
  aclshmemx_signal_op(signal, value, ACLSHMEM_SIGNAL_SET,
                      (aclshmem_my_pe() + 1) % aclshmem_n_pes());
  aclshmem_signal_wait_until(signal, ACLSHMEM_CMP_EQ, value);
}
