// The qualifiers of shmsim/language.h for clangd, which cannot load the compiler's plugin. No code
// is made from this reading. It aims to accept what shmsim-c++ accepts, and so lets more pass: it
// does not tell host code from device code.
#pragma once

// The vector core's pass is the one that reads the most: the host's code and the kernels' too.
#define SHMSIM_VECTOR_PASS

#define __host__ __attribute__((host))
#define __global__ __attribute__((global))

// clang refuses its own `device` beside `global`, so device functions are host functions here,
// which the flag --hipstdpar lets kernels call. A condition that always holds keeps one apart from
// a host function of the same signature. Of two such twins, the one with more conditions is chosen.
#define __aicore__ __attribute__((enable_if(true, "")))
#define SHMSIM_HOST_TWIN __aicore__ __aicore__

#define SHMSIM_MARK(name)
#define __gm__
#define SHMSIM_BUFFER(space) __attribute__((address_space(space)))

// Functions overload on it as on an address space, and unlike that it can qualify a local array.
#define SHMSIM_UB volatile

// A vector function declares its format as `__ubuf__ const char*`.
template <typename... Arguments>
void printf(const SHMSIM_UB char* format, Arguments... arguments);

// CUDA mode declares these once for each side. Reading back its cache of a file's headers, clangd
// 19 takes the two for one and keeps the device's, so host code needs a third.
#include <new>
#define SHMSIM_ALLOCATION(new_name, delete_name)                          \
  __aicore__ void* operator new_name(std::size_t);                        \
  __aicore__ void* operator new_name(std::size_t, std::align_val_t);      \
  __aicore__ void operator delete_name(void*) noexcept;                   \
  __aicore__ void operator delete_name(void*, std::size_t) noexcept;      \
  __aicore__ void operator delete_name(void*, std::align_val_t) noexcept; \
  __aicore__ void operator delete_name(void*, std::size_t, std::align_val_t) noexcept
SHMSIM_ALLOCATION(new, delete);
SHMSIM_ALLOCATION(new[], delete[]);
#undef SHMSIM_ALLOCATION
