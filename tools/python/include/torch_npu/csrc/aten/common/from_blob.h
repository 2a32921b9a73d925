// Tensors over device memory that they do not own, such as the symmetric heap's.
#pragma once

#include <ATen/ATen.h>

#include <functional>
#include <optional>

#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace at_npu::native {

// On the current device, whatever device the options name.
inline at::TensorMaker for_blob(void* data, at::IntArrayRef sizes,
                                const at::TensorOptions& options = {},
                                std::optional<c10::Device> target = std::nullopt) {
  const c10::Device device = target && target->has_index()
                                 ? *target
                                 : c10::Device(c10::kPrivateUse1, c10_npu::current_device());
  return std::move(at::for_blob(data, sizes).options(options.device(device)).target_device(device));
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides,
                            int64_t storage_offset, const std::function<void(void*)>& deleter,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target = std::nullopt) {
  return for_blob(data, sizes, options, target)
      .strides(strides)
      .storage_offset(storage_offset)
      .deleter(deleter)
      .make_tensor();
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides,
                            const std::function<void(void*)>& deleter,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target = std::nullopt) {
  return native::from_blob(data, sizes, strides, 0, deleter, options, target);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides,
                            int64_t storage_offset, const at::TensorOptions& options = {},
                            std::optional<c10::Device> target = std::nullopt) {
  return native::from_blob(data, sizes, strides, storage_offset, nullptr, options, target);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target = std::nullopt) {
  return native::from_blob(data, sizes, strides, 0, nullptr, options, target);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes,
                            const std::function<void(void*)>& deleter,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target = std::nullopt) {
  return for_blob(data, sizes, options, target).deleter(deleter).make_tensor();
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target = std::nullopt) {
  return for_blob(data, sizes, options, target).make_tensor();
}

}  // namespace at_npu::native
