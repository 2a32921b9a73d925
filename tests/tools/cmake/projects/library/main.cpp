#include <cstdio>

#include "acl/acl.h"
#include "aclrtlaunch_advance.h"
#include "aclrtlaunch_measure.h"
#include "step.h"

void launch_count_up(void* stream, void* number);

static void print(const char* what, void* number) {
  long value = 0;
  aclrtSynchronizeDevice();
  aclrtMemcpy(&value, 8, number, 8, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%s %ld\n", what, value);
}

int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);

  // The number lives in the second half of a reservation.
  constexpr size_t kPage = 2 << 20;
  void* reserved = nullptr;
  aclrtDrvMemHandle physical = nullptr;
  const aclrtPhysicalMemProp where{{}, {}, ACL_HBM_MEM_HUGE, {0, ACL_MEM_LOCATION_TYPE_DEVICE}, 0};
  aclrtReserveMemAddress(&reserved, 2 * kPage, 0, nullptr, 0);
  aclrtMallocPhysical(&physical, kPage, &where, 0);
  void* number = static_cast<char*>(reserved) + kPage;
  aclrtMapMem(number, kPage, 0, physical, 0);
  aclrtMemset(number, 8, 0, 8);

  const Step step{10, 3};
  ACLRT_LAUNCH_KERNEL(advance)(1, nullptr, number, 2, &step);
  launch_count_up(nullptr, number);
  print("launched", number);

  aclrtUnmapMem(number);
  aclrtMapMem(reserved, kPage, 0, physical, 0);
  number = reserved;
  aclrtBinHandle binary = nullptr;
  aclrtFuncHandle function = nullptr;
  aclrtBinaryLoadFromFile("build/fatbin/by_name/by_name.o", nullptr, &binary);
  std::printf("unknown %d\n", aclrtBinaryGetFunction(binary, "retreat", &function) != ACL_SUCCESS);
  aclrtBinaryGetFunction(binary, "advance", &function);
  struct {
    void* number;
    uint32_t times;
    Step step;
  } arguments{number, 1, {2, 1}};
  aclrtLaunchKernelWithHostArgs(function, 1, nullptr, nullptr, &arguments, sizeof arguments,
                                nullptr, 0);
  print("named", number);

  void* workspace = nullptr;
  aclrtMalloc(&workspace, 17 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
  ACLRT_LAUNCH_KERNEL(measure)(1, nullptr, number, workspace, nullptr);
  print("workspace", number);
}
