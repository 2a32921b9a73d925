#include <stdio.h>

#include "acl/acl.h"

void launch_arch(int* word);
void launch_threads(int* word);

int main() {
  void* word = nullptr;
  int result = 0;
  aclrtSetDevice(0);
  aclrtMalloc(&word, sizeof(result), ACL_MEM_MALLOC_HUGE_FIRST);
  launch_arch(static_cast<int*>(word));
  launch_threads(static_cast<int*>(word));
  aclrtSynchronizeDevice();
  aclrtMemcpy(&result, sizeof(result), word, sizeof(result), ACL_MEMCPY_DEVICE_TO_HOST);
  printf("result %d\n", result);
}
