#pragma once

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace c10_npu {

C10_NPU_API c10::DeviceIndex device_count() noexcept;
C10_NPU_API c10::DeviceIndex current_device();
C10_NPU_API void set_device(c10::DeviceIndex device);

inline aclError GetDevice(int32_t* device) {
  *device = current_device();
  return ACL_SUCCESS;
}
inline aclError SetDevice(c10::DeviceIndex device) {
  set_device(device);
  return ACL_SUCCESS;
}
inline void device_synchronize() { npuSynchronizeDevice(); }

}  // namespace c10_npu
