// A tensor's storage is in a base format, which is as PyTorch has it, or in FRACTAL_NZ.
#pragma once

#include <ATen/ATen.h>

#include <vector>

#include "torch_npu/csrc/core/npu/NPUException.h"

namespace at_npu::native {

TORCH_NPU_API int64_t get_npu_format(const at::Tensor& tensor);
TORCH_NPU_API std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& tensor);
TORCH_NPU_API at::Tensor npu_format_cast(const at::Tensor& tensor, int64_t format);
TORCH_NPU_API at::Tensor empty_with_format(c10::IntArrayRef sizes,
                                           const c10::TensorOptions& options, int64_t format,
                                           bool keep_format = false);

}  // namespace at_npu::native
