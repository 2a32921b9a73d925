// The one call of the driver-level runtime that kernels with cross-core flags need.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t rtError_t;
#define RT_ERROR_NONE 0

// The address that a kernel gives to SetSyncBaseAddr.
rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes);

#ifdef __cplusplus
}
#endif
