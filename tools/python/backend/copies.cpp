// Copies and clears go through ACL's calls, and wait where the vendor's do.
#include <ATen/ATen.h>
#include <ATen/MemoryOverlap.h>
#include <torch/library.h>

#include "backend/blocks.h"
#include "backend/devices.h"
#include "backend/fallback.h"
#include "backend/formats.h"

namespace shmsim::pytorch {
namespace {

// Whether their bytes mean the same, one for one.
bool are_alike(const at::Tensor& one, const at::Tensor& other) {
  return one.dtype() == other.dtype() && one.sizes() == other.sizes() &&
         one.is_conj() == other.is_conj() && one.is_neg() == other.is_neg() &&
         (one.is_contiguous()
              ? other.is_contiguous()
              : one.is_non_overlapping_and_dense() && one.strides() == other.strides());
}

void copy_on_stream(const at::Tensor& to, const at::Tensor& from, aclrtMemcpyKind kind) {
  const c10_npu::NPUStream stream = c10_npu::getCurrentNPUStream();
  NPU_CHECK_ERROR(aclrtMemcpyAsync(to.data_ptr(), to.nbytes(), from.const_data_ptr(), to.nbytes(),
                                   kind, stream));
  if (kind != ACL_MEMCPY_DEVICE_TO_DEVICE) {
    record_use_of_pinned((to.is_cpu() ? to : from).const_data_ptr(), stream);
  }
}

void copy_after_stream(const at::Tensor& to, const at::Tensor& from, aclrtMemcpyKind kind) {
  c10_npu::getCurrentNPUStream().synchronize();
  NPU_CHECK_ERROR(
      aclrtMemcpy(to.data_ptr(), to.nbytes(), from.const_data_ptr(), to.nbytes(), kind));
}

void run_named_on_cpu(const char* name, torch::jit::Stack arguments) {
  run_on_cpu(c10::Dispatcher::singleton().findSchemaOrThrow(name, ""), &arguments);
}

void copy_within_device(const at::Tensor& to, const at::Tensor& from) {
  if (are_alike(to, from) && at::get_overlap_status(to, from) == at::MemOverlapStatus::No) {
    copy_on_stream(to, from, ACL_MEMCPY_DEVICE_TO_DEVICE);
  } else {
    run_named_on_cpu("aten::copy_", {to, from, false});
  }
}

void upload(const at::Tensor& to, at::Tensor from, bool non_blocking) {
  if (!to.is_non_overlapping_and_dense() || to.is_conj() || to.is_neg()) {
    const at::Tensor dense = at::empty(to.sizes(), to.options());
    upload(dense, from, non_blocking);
    return copy_within_device(to, dense);
  }
  if (!are_alike(to, from) || (non_blocking && !is_pinned(from.const_data_ptr()))) {
    from = at::empty_strided(to.sizes(), to.strides(),
                             to.options().device(c10::kCPU).pinned_memory(non_blocking))
               .copy_(from);
  }
  (non_blocking ? copy_on_stream : copy_after_stream)(to, from, ACL_MEMCPY_HOST_TO_DEVICE);
}

void download(const at::Tensor& to, at::Tensor from, bool non_blocking) {
  if (!to.is_non_overlapping_and_dense() || to.is_conj() || to.is_neg()) {
    const at::Tensor dense = at::empty(to.sizes(), to.options());
    download(dense, from, false);
    to.copy_(dense);
    return;
  }
  if (!are_alike(to, from)) {
    from =
        at::empty_strided(to.sizes(), to.strides(), to.options().device(from.device())).copy_(from);
  }
  (non_blocking && is_pinned(to.const_data_ptr()) ? copy_on_stream : copy_after_stream)(
      to, from, ACL_MEMCPY_DEVICE_TO_HOST);
}

at::Tensor copy_from(const at::Tensor& given, const at::Tensor& to, bool non_blocking) {
  TORCH_CHECK(at::is_expandable_to(given.sizes(), to.sizes()), "a tensor of shape ", given.sizes(),
              " cannot be copied into one of shape ", to.sizes());
  if (to.numel() == 0) {
    return to;
  }
  require_base_format(to, "aten::copy_");
  const at::Tensor from = in_base_format(given);
  const c10::DeviceGuard guard(to.is_cpu() ? from.device() : to.device());
  if (to.device() == from.device()) {
    copy_within_device(to, from);
  } else if (to.is_cpu()) {
    download(to, from, non_blocking);
  } else {
    upload(to, from.cpu(), non_blocking);
  }
  return to;
}

at::Tensor copy_from_and_resize(const at::Tensor& from, const at::Tensor& to) {
  return to.resize_(from.sizes()).copy_(from);
}

at::Scalar item(const at::Tensor& tensor) {
  TORCH_CHECK(tensor.numel() != 0, "a Tensor with 0 elements cannot be converted to Scalar");
  return tensor.cpu().item();
}

// ACL's fill costs no memory where it clears a large block.
at::Tensor& zero(at::Tensor& tensor) {
  if (!tensor.is_non_overlapping_and_dense()) {
    run_named_on_cpu("aten::zero_", {tensor});
  } else if (tensor.numel() != 0) {
    require_base_format(tensor, "aten::zero_");
    const c10::DeviceGuard guard(tensor.device());
    NPU_CHECK_ERROR(aclrtMemsetAsync(tensor.data_ptr(), tensor.nbytes(), 0, tensor.nbytes(),
                                     c10_npu::getCurrentNPUStream()));
  }
  return tensor;
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("_copy_from", copy_from);
  library.impl("_copy_from_and_resize", copy_from_and_resize);
  library.impl("_local_scalar_dense", item);
  library.impl("zero_", zero);
}

// Else PyTorch would resolve these by the very copy.
TORCH_LIBRARY_IMPL(aten, Conjugate, library) {
  library.impl("_copy_from", torch::CppFunction::makeFallthrough());
}
TORCH_LIBRARY_IMPL(aten, Negative, library) {
  library.impl("_copy_from", torch::CppFunction::makeFallthrough());
}

}  // namespace
}  // namespace shmsim::pytorch
