// The vendor's CPU mode, in which a unit test runs a kernel without any call of ACL.
#pragma once

// Programs count on the vendor's header to bring these along.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

#include "kernel_operator.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

// What GetHcclContext gives the kernels that are run from here on.
extern "C" uint8_t* g_hcclContextReserved[2];

namespace AscendC {

// Memory that both the host and kernels read and write.
void* GmAlloc(size_t bytes);
void GmFree(void* block);

// The type of the kernels that declare none.
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

namespace shmsim {

// `call(state)` calls the kernel. Returns when that has ended.
void run_in_cpu_mode(uint32_t blocks, void (*call)(void*), void* state);

template <typename Call>
__attribute__((always_inline, nodebug)) inline void run_in_cpu_mode(uint32_t blocks, Call call) {
  run_in_cpu_mode(blocks, [](void* state) { (*static_cast<Call*>(state))(); }, &call);
}

}  // namespace shmsim

#define ICPU_RUN_KF(kernel, blocks, ...)  \
  ::shmsim::run_in_cpu_mode(blocks, [&] { \
    const auto shmsim_function = kernel;  \
    shmsim_function(__VA_ARGS__);         \
  })
