// The headers are C as well.
#include "acl/acl.h"
#include "runtime/rt_ffts.h"
#include "securec.h"

int round_trip_from_c(int value) {
  void* block = NULL;
  int result = 0;
  if (aclrtMalloc(&block, sizeof value, ACL_MEM_MALLOC_NORMAL_ONLY) != ACL_SUCCESS) {
    return -1;
  }
  aclrtMemcpy(block, sizeof value, &value, sizeof value, ACL_MEMCPY_HOST_TO_DEVICE);
  aclrtMemcpy(&result, sizeof result, block, sizeof result, ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(block);
  return result;
}
