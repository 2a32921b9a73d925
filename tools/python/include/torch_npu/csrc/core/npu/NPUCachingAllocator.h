#pragma once

#include <c10/core/CachingDeviceAllocator.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace c10_npu::NPUCachingAllocator {

inline c10::DeviceAllocator* get() { return c10::getDeviceAllocator(c10::kPrivateUse1); }
inline void recordStream(const c10::DataPtr& data, NPUStream stream) {
  get()->recordStream(data, stream);
}
inline void emptyCache(bool /*check_error*/ = true) { get()->emptyCache(); }

}  // namespace c10_npu::NPUCachingAllocator
