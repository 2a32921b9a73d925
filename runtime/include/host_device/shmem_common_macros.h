// The types and widths for which the API has a function. A list calls `X(name, type)` or `X(bits)`
// for each, with a semicolon in between.
#pragma once

#include <stdint.h>

// clang-format off
#define SHMSIM_WORD_TYPES(X) \
  X(int32, int32_t); X(int64, int64_t); X(uint32, uint32_t); X(uint64, uint64_t)

#define ACLSHMEM_P2P_SYNC_TYPE_FUNC(X) \
  SHMSIM_WORD_TYPES(X); X(int8, int8_t); X(int16, int16_t); X(uint8, uint8_t); \
  X(uint16, uint16_t); X(char, char); X(float, float)

#define ACLSHMEM_TYPE_FUNC(X) ACLSHMEM_P2P_SYNC_TYPE_FUNC(X); X(double, double)

#define SHMSIM_16_BIT_FLOAT_TYPES(X) X(half, half); X(bfloat16, bfloat16_t)

#define SHMSIM_DEVICE_RMA_TYPES(X) ACLSHMEM_TYPE_FUNC(X); SHMSIM_16_BIT_FLOAT_TYPES(X)

#define SHMSIM_ATOMIC_SWAP_TYPES(X) SHMSIM_WORD_TYPES(X); X(float, float)

#define SHMSIM_ATOMIC_ADD_TYPES(X) \
  SHMSIM_ATOMIC_SWAP_TYPES(X); X(int8, int8_t); X(int16, int16_t); SHMSIM_16_BIT_FLOAT_TYPES(X)

#define ACLSHMEM_SIZE_FUNC(X) X(8); X(16); X(32); X(64); X(128)
// clang-format on
