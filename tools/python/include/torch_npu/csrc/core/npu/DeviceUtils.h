#pragma once

#include <ATen/ATen.h>

#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() { return c10::kPrivateUse1; }

inline bool is_npu(const at::Device& device) { return device.is_privateuseone(); }
inline bool is_npu(const at::TensorOptions& options) { return is_npu(options.device()); }
inline bool is_npu(const at::Tensor& tensor) { return tensor.defined() && is_npu(tensor.device()); }

template <typename Placed>
void torch_check_npu(const Placed& placed) {
  TORCH_CHECK(is_npu(placed), "this must be on an NPU");
}

}  // namespace torch_npu::utils
