// An array in the device's private memory.
#pragma once

#include <vector>

#include "acl/acl.h"
#include "examples/require.h"

namespace shmsim::bench {

template <typename T>
class DeviceCopy {
 public:
  explicit DeviceCopy(const std::vector<T>& values) : bytes_(values.size() * sizeof(T)) {
    require(aclrtMalloc(&data_, bytes_, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS, "aclrtMalloc");
    aclrtMemcpy(data_, bytes_, values.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE);
  }
  DeviceCopy(const DeviceCopy&) = delete;
  ~DeviceCopy() { aclrtFree(data_); }

  T* data() const { return static_cast<T*>(data_); }
  std::vector<T> values() const {
    std::vector<T> values(bytes_ / sizeof(T));
    aclrtMemcpy(values.data(), bytes_, data_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST);
    return values;
  }

 private:
  void* data_ = nullptr;
  size_t bytes_;
};

}  // namespace shmsim::bench
