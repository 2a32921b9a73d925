// The two spellings of the calls that share memory between processes.
#include <unistd.h>

#include "device/acl/call.h"
#include "runtime/rt.h"
#include "runtime/sharing/shared_blocks.h"

using namespace shmsim;
using namespace shmsim::sharing;

aclError aclrtDeviceGetBareTgid(int32_t* process) {
  return acl::answer(__func__, [&] { acl::output(process) = ::getpid(); });
}

rtError_t rtDeviceGetBareTgid(uint32_t* process) {
  return acl::answer(__func__, [&] { acl::output(process) = ::getpid(); });
}

aclError aclrtIpcMemGetExportKey(void* block, size_t bytes, char* key, size_t room,
                                 uint64_t flags) {
  return export_block(SHMSIM_HOST_CALL, block, bytes,
                      flags == ACL_RT_IPC_MEM_EXPORT_FLAG_DISABLE_PID_VALIDATION, {key, room});
}

rtError_t rtIpcSetMemoryName(const void* block, uint64_t bytes, char* name, uint32_t room) {
  return export_block(SHMSIM_HOST_CALL, block, bytes, false, {name, room});
}

aclError aclrtIpcMemSetImportPid(const char* key, int32_t* processes, size_t count) {
  return admit(SHMSIM_HOST_CALL, key, {processes, count});
}

rtError_t rtSetIpcMemPid(const char* name, int32_t* processes, int32_t count) {
  return admit(SHMSIM_HOST_CALL, name, {processes, static_cast<uint32_t>(count)});
}

rtError_t rtSetIpcMemorySuperPodPid(const char* name, uint32_t, int32_t* processes, int32_t count) {
  return admit(SHMSIM_HOST_CALL, name, {processes, static_cast<uint32_t>(count)});
}

aclError aclrtIpcMemImportByKey(void** address, const char* key, uint64_t) {
  return import_block(SHMSIM_HOST_CALL, key, address);
}

rtError_t rtIpcOpenMemory(void** address, const char* name) {
  return import_block(SHMSIM_HOST_CALL, name, address);
}

aclError aclrtIpcMemClose(const char* key) { return close_key(SHMSIM_HOST_CALL, key); }
rtError_t rtIpcDestroyMemoryName(const char* name) { return close_key(SHMSIM_HOST_CALL, name); }
rtError_t rtIpcCloseMemory(const void* address) { return close_import(SHMSIM_HOST_CALL, address); }
