// Calls the installed package. An argument names a mistake to make.
#include <cstdio>
#include <string>

#include "aclnn_fill_all.h"
#include "aclnn_scale_by.h"

static aclTensor* pair_at(void* data, aclDataType type, int64_t offset = 0) {
  const int64_t length = 2;
  return aclCreateTensor(&length, 1, type, nullptr, offset, ACL_FORMAT_ND, &length, 1, data);
}

static void* block_of(size_t bytes) {
  void* block = nullptr;
  aclrtMalloc(&block, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  return block;
}

int main(int count, char** words) {
  const std::string mistake = count > 1 ? words[1] : "";
  aclInit(nullptr);
  aclrtSetDevice(0);
  const int32_t numbers[] = {3, 4};
  void* x = block_of(8);
  void* y = block_of(16);
  aclrtMemcpy(x, 8, numbers, 8, ACL_MEMCPY_HOST_TO_DEVICE);
  aclrtMemset(y, 16, 0, 16);
  const auto print = [&] {
    float results[4];
    aclrtSynchronizeDevice();
    aclrtMemcpy(results, 16, y, 16, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%g %g %g\n", results[0], results[1], results[2]);
  };
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  for (const int key : {1, mistake == "key" ? 3 : 2}) {
    aclTensor* in = pair_at(x, mistake == "type" ? ACL_INT16 : ACL_INT32);
    if (aclnnScaleByGetWorkspaceSize(in, key == 1 ? nullptr : in, 1.5 * key, key,
                                     pair_at(y, ACL_FLOAT), &bytes, &executor) != 0 ||
        aclnnScaleBy(block_of(mistake == "workspace" ? 64 : bytes), bytes, executor, nullptr) !=
            0) {
      return 1;
    }
    print();
  }
  const aclTensor* both[] = {pair_at(y, ACL_FLOAT), pair_at(y, ACL_FLOAT, 2)};
  if (aclnnFillAllGetWorkspaceSize(mistake == "instance" ? 6 : 8, aclCreateTensorList(both, 2),
                                   &bytes, &executor) != 0 ||
      aclnnFillAll(nullptr, bytes, executor, nullptr) != 0) {
    return 1;
  }
  print();
}
