// Starting and ending, errors, devices and contexts; and all other aclrt calls by inclusion.
// A call that is not declared in these headers is not simulated.
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_mdl.h"
#include "acl/acl_rt_binary.h"
#include "acl/acl_rt_memory.h"
#include "acl/acl_rt_stream.h"

#define ACL_MAJOR_VERSION 1
#define ACL_MINOR_VERSION 17
#define ACL_PATCH_VERSION 0

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclrtRunMode { ACL_DEVICE, ACL_HOST } aclrtRunMode;
typedef enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL } aclrtLastErrLevel;

typedef enum aclrtDevAttr {
  ACL_DEV_ATTR_AICORE_CORE_NUM = 101,
  ACL_DEV_ATTR_CUBE_CORE_NUM = 102,
  ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
  ACL_DEV_ATTR_WARP_SIZE = 202,
  ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE = 203,
  ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE = 204,
  ACL_DEV_ATTR_LOCAL_MEM_PER_VECTOR_CORE = 204,
  ACL_DEV_ATTR_MAX_THREADS_PER_BLOCK = 209,
  ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE = 301,
  ACL_DEV_ATTR_L2_CACHE_SIZE = 302,
  ACL_DEV_ATTR_PHY_CHIP_ID = 402,
  ACL_DEV_ATTR_IS_VIRTUAL = 501,
  ACL_DEV_ATTR_NPU_ARCH = 601,
} aclrtDevAttr;

typedef enum aclrtDevResLimitType {
  ACL_RT_DEV_RES_CUBE_CORE,
  ACL_RT_DEV_RES_VECTOR_CORE,
} aclrtDevResLimitType;

typedef enum aclrtFloatOverflowMode {
  ACL_RT_OVERFLOW_MODE_SATURATION,
  ACL_RT_OVERFLOW_MODE_INFNAN,
  ACL_RT_OVERFLOW_MODE_UNDEF,
} aclrtFloatOverflowMode;

typedef enum aclrtDeviceLimit {
  ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE,
  ACL_RT_DEV_LIMIT_SIMT_DVG_WARP_STACK_SIZE,
  ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE,
  ACL_RT_DEV_LIMIT_SIMD_PRINTF_FIFO_SIZE_PER_CORE,
  ACL_RT_DEV_LIMIT_SIMT_PRINTF_FIFO_SIZE,
} aclrtDeviceLimit;

aclError aclInit(const char* config_path);
aclError aclFinalize(void);
aclError aclFinalizeReference(uint64_t* references_left);
aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch);
aclError aclrtGetRunMode(aclrtRunMode* mode);

// Each thread has its own last error. Reading the message or getting the code clears it.
const char* aclGetRecentErrMsg(void);
aclError aclrtGetLastError(aclrtLastErrLevel level);
aclError aclrtPeekAtLastError(aclrtLastErrLevel level);

aclError aclrtSetDevice(int32_t device);
aclError aclrtGetDevice(int32_t* device);
aclError aclrtResetDevice(int32_t device);
aclError aclrtResetDeviceForce(int32_t device);
aclError aclrtSynchronizeDevice(void);
aclError aclrtSynchronizeDeviceWithTimeout(int32_t milliseconds);

// For the streams that are made afterwards on the current device.
aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode);
aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode);
// For the devices that are opened afterwards. The stack of SIMT threads is set for one thread, and
// read back for a warp.
aclError aclrtDeviceSetLimit(aclrtDeviceLimit limit, size_t bytes);
aclError aclrtDeviceGetLimit(aclrtDeviceLimit limit, size_t* bytes);

aclError aclrtGetDeviceCount(uint32_t* count);
aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr what, int64_t* value);
aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType what, uint32_t* value);
aclError aclrtGetResInCurrentThread(aclrtDevResLimitType what, uint32_t* value);
aclError aclrtGetLogicDevIdByUserDevId(int32_t user_device, int32_t* logical_device);
aclError aclrtGetUserDevIdByLogicDevId(int32_t logical_device, int32_t* user_device);
aclError aclrtGetLogicDevIdByPhyDevId(int32_t physical_device, int32_t* logical_device);
aclError aclrtGetPhyDevIdByLogicDevId(int32_t logical_device, int32_t* physical_device);
aclError aclrtGetHardwareSyncAddr(void** address);

aclError aclrtDeviceCanAccessPeer(int32_t* can_access, int32_t device, int32_t peer);
aclError aclrtDeviceEnablePeerAccess(int32_t peer, uint32_t flags);
aclError aclrtDeviceDisablePeerAccess(int32_t peer);
aclError aclrtDevicePeerAccessStatus(int32_t device, int32_t peer, int32_t* enabled);

aclError aclrtCreateContext(aclrtContext* context, int32_t device);
aclError aclrtDestroyContext(aclrtContext context);
aclError aclrtSetCurrentContext(aclrtContext context);
aclError aclrtGetCurrentContext(aclrtContext* context);

#ifdef __cplusplus
}
#endif
