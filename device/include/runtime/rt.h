// The driver-level forms of the calls that load kernels and share memory.
#pragma once

#include "runtime/rt_ffts.h"

#define RT_DEV_BINARY_MAGIC_ELF 0x43554245U
#define RT_DEV_BINARY_MAGIC_ELF_AIVEC 0x41415246U
#define RT_DEV_BINARY_MAGIC_ELF_AICUBE 0x41494343U

#ifdef __cplusplus
extern "C" {
#endif

typedef void* rtStream_t;
typedef struct tagRtSmCtrl rtSmDesc_t;

typedef struct tagRtDevBinary {
  uint32_t magic;
  uint32_t version;
  const void* data;
  uint64_t length;
} rtDevBinary_t;

typedef struct tagRtArgsEx {
  void* args;
  void* hostInputInfoPtr;
  uint32_t argsSize;
  uint32_t tilingAddrOffset;
  uint32_t tilingDataOffset;
  uint16_t hostInputInfoNum;
  uint8_t hasTiling;
  uint8_t isNoNeedH2DCopy;
  uint8_t reserved[4];
} rtArgsEx_t;

typedef struct tagRtTaskCfgInfo {
  uint8_t qos;
  uint8_t partId;
  uint8_t schemMode;
  uint8_t reserved[9];
  uint32_t localMemorySize;
} rtTaskCfgInfo_t;

rtError_t rtDevBinaryRegister(const rtDevBinary_t* binary, void** handle);
rtError_t rtDevBinaryUnRegister(void* handle);
// `stub` is any value by which the program will launch the kernel named `name`.
rtError_t rtFunctionRegister(void* handle, const void* stub, const char* stub_name,
                             const void* name, uint32_t mode);
rtError_t rtKernelLaunch(const void* stub, uint32_t blocks, void* arguments, uint32_t bytes,
                         rtSmDesc_t* unused, rtStream_t stream);
rtError_t rtKernelLaunchWithFlagV2(const void* stub, uint32_t blocks, rtArgsEx_t* arguments,
                                   rtSmDesc_t* unused, rtStream_t stream, uint32_t flags,
                                   const rtTaskCfgInfo_t* configuration);

rtError_t rtDeviceGetBareTgid(uint32_t* process);
rtError_t rtIpcSetMemoryName(const void* block, uint64_t bytes, char* name, uint32_t room);
rtError_t rtIpcDestroyMemoryName(const char* name);
rtError_t rtSetIpcMemPid(const char* name, int32_t* processes, int32_t count);
rtError_t rtSetIpcMemorySuperPodPid(const char* name, uint32_t device, int32_t* processes,
                                    int32_t count);
rtError_t rtIpcOpenMemory(void** address, const char* name);
rtError_t rtIpcCloseMemory(const void* address);

rtError_t rtGetSocVersion(char* name, uint32_t room);
// Only the device's number in its super node: module 0, information 26.
rtError_t rtGetDeviceInfo(uint32_t device, int32_t module, int32_t information, int64_t* value);
// Only the kind of their link: information 0.
rtError_t rtGetPairDevicesInfo(uint32_t device, uint32_t other, int32_t information,
                               int64_t* value);

#ifdef __cplusplus
}
#endif
