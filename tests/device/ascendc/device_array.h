// Device memory for tests of kernels, and data to put in it.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

#include "acl/acl.h"
#include "device/settings/settings.h"
#include "kernel_operator.h"
#include "tests/support/process.h"

namespace shmsim::test {

inline void open_device() { ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS); }

template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values) : count_(values.size()) {
    open_device();
    EXPECT_EQ(aclrtMalloc(&data_, bytes(), ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemcpy(data_, bytes(), values.data(), bytes(), ACL_MEMCPY_HOST_TO_DEVICE),
              ACL_SUCCESS);
  }
  explicit DeviceArray(std::size_t count) : DeviceArray(std::vector<T>(count)) {}
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() {
    aclrtSynchronizeDevice();
    aclrtFree(data_);
  }

  T* data() const { return static_cast<T*>(data_); }

  // Once all kernels have ended.
  std::vector<T> read() const {
    std::vector<T> values(count_);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemcpy(values.data(), bytes(), data_, bytes(), ACL_MEMCPY_DEVICE_TO_HOST),
              ACL_SUCCESS);
    return values;
  }

 private:
  std::size_t bytes() const { return count_ * sizeof(T); }

  void* data_ = nullptr;
  std::size_t count_;
};

// Calls `launch` with the numbers 0 to 63 in GM, in a process of its own. That ends with 1 if the
// kernel trapped, and as a program does, so with 66 after an error.
inline Result run_alone(const std::function<void(int32_t*)>& launch, bool check = false) {
  return Process([&]() -> int {
           if (check) {
             setenv("SHMSIM_CHECK", "1", 1);
             reload_settings();
           }
           std::vector<int32_t> values(64);
           std::iota(values.begin(), values.end(), 0);
           DeviceArray gm(values);
           launch(gm.data());
           std::exit(aclrtSynchronizeDevice() == ACL_SUCCESS ? 0 : 1);
         })
      .finish();
}

// Whole numbers from `low` to `high`, the same in every run.
template <typename T>
std::vector<T> random_values(std::size_t count, int low, int high, unsigned seed = 1) {
  std::mt19937 generator(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(low + static_cast<int>(generator() % (high - low + 1)));
  }
  return values;
}

// GoogleTest can print these, whatever the element type was.
template <typename T>
std::vector<double> as_doubles(const std::vector<T>& values) {
  std::vector<double> doubles;
  for (const T value : values) {
    doubles.push_back(static_cast<float>(value));
  }
  return doubles;
}

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> global(T* address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(address);
  return tensor;
}

__aicore__ inline void drain() { AscendC::PipeBarrier<PIPE_ALL>(); }

}  // namespace shmsim::test
