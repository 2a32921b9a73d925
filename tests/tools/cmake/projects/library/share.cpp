// PE 0 exports a number, which PE 1 counts up. Named pipes carry the key and the turns.
#include <cstdio>
#include <fstream>
#include <string>

#include "acl/acl.h"
#include "aclrtlaunch_count_up.h"

static std::string hear(const char* pipe) {
  std::string word;
  std::ifstream(pipe) >> word;
  return word;
}

int main(int, char** words) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  void* number = nullptr;
  if (words[1] == std::string("0")) {
    long value = 41;
    char key[64];
    aclrtMalloc(&number, 8, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(number, 8, &value, 8, ACL_MEMCPY_HOST_TO_DEVICE);
    aclrtIpcMemGetExportKey(number, 8, key, sizeof key, 0);
    std::ofstream("down") << key;
    int32_t importer = std::stoi(hear("up"));
    aclrtIpcMemSetImportPid(key, &importer, 1);
    std::ofstream("admitted") << "yes";
    hear("done");
    aclrtMemcpy(&value, 8, number, 8, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("shared %ld\n", value);
    return 0;
  }
  const std::string key = hear("down");
  const bool is_refused = aclrtIpcMemImportByKey(&number, key.c_str(), 0) != ACL_SUCCESS;
  int32_t self = 0;
  aclrtDeviceGetBareTgid(&self);
  std::ofstream("up") << self;
  hear("admitted");
  aclrtIpcMemImportByKey(&number, key.c_str(), 0);
  ACLRT_LAUNCH_KERNEL(count_up)(1, nullptr, number);
  aclrtSynchronizeDevice();
  std::ofstream("done") << "yes";
  return is_refused ? 0 : 1;
}
