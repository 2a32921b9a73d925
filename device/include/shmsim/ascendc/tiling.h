// What the vendor's operator framework gives a kernel: its tiling data, its key and its workspace.
#pragma once

#include "shmsim/ascendc/basics.h"
#include "shmsim/ascendc/data_type_codes.h"

namespace shmsim::ascendc {

// The key of kernels that were compiled without one. It holds for every kernel that runs later.
void set_tiling_key(uint64_t key);
__aicore__ uint64_t tiling_key();

__aicore__ void set_system_workspace(uint8_t* workspace);
__aicore__ uint8_t* system_workspace();
__aicore__ uint8_t* user_workspace(uint8_t* whole);

__aicore__ void set_hccl_context(uint32_t group, uint8_t* context);
__aicore__ uint8_t* hccl_context(uint32_t group);

template <typename T>
__aicore__ inline void read_tiling(T& into, const __gm__ void* from) {
  __builtin_memcpy(static_cast<void*>(&into), from, sizeof(T));
}

}  // namespace shmsim::ascendc

// The framework compiles a kernel once for each key, as -DTILING_KEY_VAR=<key>.
#ifdef TILING_KEY_VAR
#define KERNEL_TASK_TYPE(key, type) \
  ((TILING_KEY_VAR == (key)) ? shmsim_declare_type_for_key(type) : void())
#else
#define TILING_KEY_VAR (::shmsim::ascendc::tiling_key())
#define KERNEL_TASK_TYPE(key, type) static_cast<void>(type)
#endif
#define ICPU_SET_TILING_KEY(key) ::shmsim::ascendc::set_tiling_key(key)
#ifndef TILING_KEY_IS
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

#define REGISTER_TILING_DEFAULT(...) using ShmsimDefaultTiling [[maybe_unused]] = __VA_ARGS__
// These tell the framework how large a tiling may be. Here the host allocates it.
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING

#define __tiling_data_ptr__ __gm__
#define GET_TILING_DATA_WITH_STRUCT(Type, name, from) \
  Type name;                                          \
  ::shmsim::ascendc::read_tiling(name, from)
#define GET_TILING_DATA(name, from) GET_TILING_DATA_WITH_STRUCT(ShmsimDefaultTiling, name, from)
#define GET_TILING_DATA_MEMBER(Type, member, name, from) \
  GET_TILING_DATA_WITH_STRUCT(decltype(Type::member), name, &((__gm__ Type*)(from))->member)
#define GET_TILING_DATA_PTR_WITH_STRUCT(Type, name, from) __gm__ Type* name = (__gm__ Type*)(from)
#define COPY_TILING_WITH_STRUCT(Type, from, name)       \
  GET_TILING_DATA_WITH_STRUCT(Type, name##_copy, from); \
  const Type* name = &name##_copy
#define COPY_TILING_WITH_ARRAY(Type, count, from, name) \
  Type name##_copy[count];                              \
  ::shmsim::ascendc::read_tiling(name##_copy, from);    \
  const Type(*name)[count] = &name##_copy

// Makes a constant of a tiling whose bytes are known at compile time.
template <typename T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  uint8_t copy[sizeof(T)] = {};
  for (size_t i = 0; i < sizeof(T); ++i) {
    copy[i] = bytes[i];
  }
  return __builtin_bit_cast(T, copy);
}

// With L2_CACHE_HINT, a program defines `g_opSystemRunCfg`, where a card's runtime notes how far
// the uncached view of GM is from the cached one. Here a tensor carries its hint itself.
struct OpSystemRunCfg {
  uint64_t l2Cacheoffset;
};

__aicore__ inline __gm__ uint8_t* GetSysWorkSpacePtr() {
  return shmsim::ascendc::system_workspace();
}

namespace AscendC {

using ::GetSysWorkSpacePtr;

// The system's share of a workspace comes first.
inline constexpr uint64_t RESERVED_WORKSPACE = 16 * 1024 * 1024;

__aicore__ inline void SetSysWorkspace(__gm__ uint8_t* workspace) {
  shmsim::ascendc::set_system_workspace(workspace);
}
__aicore__ inline void SetSysWorkSpace(__gm__ uint8_t* workspace) { SetSysWorkspace(workspace); }
__aicore__ inline void SetSysWorkspaceForce(__gm__ uint8_t* workspace) {
  SetSysWorkspace(workspace);
}
__aicore__ inline __gm__ uint8_t* GetUserWorkspace(__gm__ uint8_t* workspace) {
  return shmsim::ascendc::user_workspace(workspace);
}

template <uint32_t group>
__aicore__ inline void SetHcclContext(__gm__ uint8_t* context) {
  static_assert(group < 2, "a kernel has at most two HCCL contexts");
  shmsim::ascendc::set_hccl_context(group, context);
}
// Tells the vendor's bounds checker of a valid range. shmsim knows every block already.
__aicore__ inline void OOMCheckAddrRange(__gm__ void*, uint64_t) {}

template <uint32_t group>
__aicore__ inline __gm__ uint8_t* GetHcclContext() {
  static_assert(group < 2, "a kernel has at most two HCCL contexts");
  return shmsim::ascendc::hccl_context(group);
}

}  // namespace AscendC
