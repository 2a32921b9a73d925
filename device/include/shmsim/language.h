// The Ascend C language: its qualifiers, built-in names and launch syntax. shmsim-c++ includes this
// ahead of every file. Under any other compiler the qualifiers mean nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "shmsim/abi.h"
#include "shmsim/numbers.h"

// ---- Qualifiers ----

#if defined(SHMSIM_KERNEL_LANGUAGE) && __has_attribute(shmsim_kernel)

#define __host__ __attribute__((host))
#define __global__ __attribute__((shmsim_kernel))
#define __aicore__ __attribute__((shmsim_device))
#define SHMSIM_MARK(name) __attribute__((shmsim_##name))

#define __gm__ __attribute__((shmsim_gm))
#define SHMSIM_BUFFER(space) __attribute__((address_space(space), shmsim_buffer))

#elif defined(SHMSIM_KERNEL_LANGUAGE)

#include "shmsim/editor_qualifiers.h"

#else

#define __host__
#define __global__
#define __aicore__
#define SHMSIM_MARK(name)
#define __gm__
#define SHMSIM_BUFFER(space)

#endif

// The numbers are those of abi::AddressSpace.
#ifdef SHMSIM_PURE_SIMT
#define __ubuf__ SHMSIM_MARK(buffer)  // Pointers of pure SIMT code are generic.
#elif defined(SHMSIM_UB)
#define __ubuf__ SHMSIM_UB
#else
#define __ubuf__ SHMSIM_BUFFER(1)
#endif
#define __cbuf__ SHMSIM_BUFFER(2)
#define __ca__ SHMSIM_BUFFER(3)
#define __cb__ SHMSIM_BUFFER(4)
#define __cc__ SHMSIM_BUFFER(5)
#define __biasbuf__ SHMSIM_BUFFER(6)
#define __fbuf__ SHMSIM_BUFFER(7)
#define __ssbuf__ SHMSIM_BUFFER(8)
#define __kfc_workspace__ SHMSIM_NOTE("shmsim_workspace")
#define GM_ADDR __gm__ uint8_t*

#define __host_aicore__ __host__ __aicore__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __BLOCK_LOCAL__ SHMSIM_MARK(block_local)

// Unlike a plugin's attributes, this one can take a value that depends on a template's parameters.
#if defined(SHMSIM_VECTOR_PASS) || defined(SHMSIM_CUBE_PASS)
#define SHMSIM_NOTE(...) __attribute__((annotate(__VA_ARGS__)))
#else
#define SHMSIM_NOTE(...)
#endif

#define __simd_vf__ __aicore__ SHMSIM_NOTE("shmsim_simd_entry")
#define __simd_callee__ __aicore__
#define __simt_vf__ __aicore__ SHMSIM_NOTE("shmsim_thread_entry")
#define __simt_callee__ __aicore__
#define __launch_bounds__(...) SHMSIM_NOTE("shmsim_most_threads", __VA_ARGS__)
#define __maxnreg__(...) SHMSIM_NOTE("shmsim_most_registers", __VA_ARGS__)

// ---- Kernel types ----

// A plugin's attributes get no arguments, so the arguments become part of their names.
#define SHMSIM_PASTE_RATIO(cubes, vectors) shmsim_mix_##cubes##_##vectors
#define SHMSIM_PASTE_MODE(mode) SHMSIM_MARK(schedmode_##mode)
#define __vector__ SHMSIM_MARK(vector_only) __aicore__
#define __cube__ SHMSIM_MARK(cube_only) __aicore__
#define __schedmode__(mode) SHMSIM_PASTE_MODE(mode)
#ifdef SHMSIM_KERNEL_LANGUAGE
#define __mix__(cubes, vectors) __attribute__((SHMSIM_PASTE_RATIO(cubes, vectors))) __aicore__
#define core_ratio(cubes, vectors) SHMSIM_PASTE_RATIO(cubes, vectors)
#else
#define __mix__(cubes, vectors)
#endif

// The first six are in the order of abi::KernelType.
enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

#ifdef SHMSIM_KERNEL_LANGUAGE
// The compiler reads the call and removes it.
extern "C" __aicore__ void shmsim_declare_kernel_type(int type);
extern "C" __aicore__ void shmsim_declare_type_for_key(int type);
#define KERNEL_TASK_TYPE_DEFAULT(type) shmsim_declare_kernel_type(type)
#else
#define KERNEL_TASK_TYPE_DEFAULT(type) static_cast<void>(type)
#endif

// ---- The core type of this pass ----

#ifdef SHMSIM_KERNEL_LANGUAGE
#include "shmsim/pass_macros.h"
#endif

namespace AscendC {
constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;
}  // namespace AscendC

#if defined(__DAV_VEC__)
constexpr int32_t g_coreType = AscendC::AIV;
#elif defined(__DAV_CUBE__)
constexpr int32_t g_coreType = AscendC::AIC;
#else
constexpr int32_t g_coreType = AscendC::MIX;
#endif
// A macro too, so that the compiler sees whether a file differs between the core types.
#define g_coreType g_coreType

#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)

// ---- Built-in names ----

enum pipe_t {
  PIPE_S = 0,
  PIPE_V = 1,
  PIPE_M = 2,
  PIPE_MTE1 = 3,
  PIPE_MTE2 = 4,
  PIPE_MTE3 = 5,
  PIPE_ALL = 6,
  PIPE_FIX = 10,
};

enum event_t : int {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7,
};

struct dim3 {
  constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}

  uint32_t x;
  uint32_t y;
  uint32_t z;
};

#ifdef SHMSIM_KERNEL_LANGUAGE

// For the vendor's compiler this is `half`. clang's own cannot be passed to a function.
#define __fp16 _Float16
using float16_t = half;
using float32_t = float;

// These have no storage: the compiler reads them from abi::CoreRegisters.
extern SHMSIM_MARK(device) const int64_t block_idx;
extern SHMSIM_MARK(device) const int64_t block_num;
extern SHMSIM_MARK(device) const dim3 threadIdx;
extern SHMSIM_MARK(device) const dim3 blockDim;
extern SHMSIM_MARK(device) const dim3 blockIdx;
extern SHMSIM_MARK(device) const dim3 gridDim;

// ---- Launches ----

namespace shmsim {

// Programs write a number here, or the null pointer that once stood for an L2 descriptor.
struct DynamicUb {
  template <typename Number, typename = decltype(Number() * 1)>
  constexpr DynamicUb(Number bytes) : bytes(static_cast<uint64_t>(bytes)) {}
  constexpr DynamicUb(decltype(nullptr)) {}
  constexpr DynamicUb(void* /*l2_descriptor*/) {}

  uint64_t bytes = 0;
};

}  // namespace shmsim

// clang turns what stands between <<< and >>> into a call of this name.
#ifdef SHMSIM_PURE_SIMT
__attribute__((always_inline)) static inline int cudaConfigureCall(dim3 grid, dim3 threads,
                                                                   shmsim::DynamicUb ub = 0,
                                                                   void* stream = nullptr) {
  shmsim_configure_launch(
      {{grid.x, grid.y, grid.z}, {threads.x, threads.y, threads.z}, ub.bytes, stream});
  return 0;
}
#else
__attribute__((always_inline)) static inline int cudaConfigureCall(uint32_t blocks,
                                                                   shmsim::DynamicUb ub = 0,
                                                                   void* stream = nullptr) {
  shmsim_configure_launch({{blocks, 1, 1}, {0, 0, 0}, ub.bytes, stream});
  return 0;
}
#endif

#endif  // SHMSIM_KERNEL_LANGUAGE
