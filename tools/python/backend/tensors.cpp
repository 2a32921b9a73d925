// The operators that make tensors, or change which memory they have.
#include "backend/tensors.h"

#include <ATen/ATen.h>
#include <ATen/EmptyTensor.h>
#include <torch/library.h>

#include "backend/blocks.h"
#include "backend/devices.h"

namespace shmsim::pytorch {
namespace {

constexpr c10::DispatchKeySet kNpuKeys(c10::DispatchKey::PrivateUse1);

c10::Allocator* device_allocator() { return c10::GetAllocator(c10::kPrivateUse1); }

void require_plain(std::optional<c10::Layout> layout, std::optional<bool> pinned) {
  TORCH_CHECK(layout.value_or(c10::kStrided) == c10::kStrided, "an NPU has only strided tensors");
  TORCH_CHECK(!pinned.value_or(false), "only a CPU's tensor can be pinned");
}

at::Tensor empty(c10::IntArrayRef sizes, std::optional<c10::ScalarType> type,
                 std::optional<c10::Layout> layout, std::optional<c10::Device> device,
                 std::optional<bool> pinned, std::optional<c10::MemoryFormat> format) {
  require_plain(layout, pinned);
  const c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_generic(sizes, device_allocator(), kNpuKeys, c10::dtype_or_default(type),
                                   format);
}

at::Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides,
                         std::optional<c10::ScalarType> type, std::optional<c10::Layout> layout,
                         std::optional<c10::Device> device, std::optional<bool> pinned) {
  require_plain(layout, pinned);
  const c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_strided_generic(sizes, strides, device_allocator(), kNpuKeys,
                                           c10::dtype_or_default(type));
}

// Contiguous unless a format is named, as on a card up to torch_npu 26.0: extensions write their
// results densely into the like of a transposed input.
at::Tensor empty_like(const at::Tensor& tensor, std::optional<c10::ScalarType> type,
                      std::optional<c10::Layout> layout, std::optional<c10::Device> device,
                      std::optional<bool> pinned, std::optional<c10::MemoryFormat> format) {
  const bool is_named = format && *format != c10::MemoryFormat::Preserve;
  const bool stays = device.value_or(tensor.device()).is_privateuseone();
  return at::native::empty_like(tensor, type, layout, device, pinned,
                                is_named || !stays ? format : c10::MemoryFormat::Contiguous);
}

void make_room(const c10::Storage& storage, std::size_t bytes) {
  if (bytes > storage.nbytes()) {
    resize_storage(storage, bytes);
  }
}

const at::Tensor& resize(const at::Tensor& tensor, c10::IntArrayRef sizes,
                         std::optional<c10::MemoryFormat> format) {
  if (tensor.sizes() != sizes) {
    if (c10::multiply_integers(sizes) != 0) {
      make_room(tensor.storage(), at::detail::computeStorageNbytesContiguous(
                                      sizes, tensor.element_size(), tensor.storage_offset()));
    }
    tensor.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  }
  if (format) {
    tensor.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  }
  return tensor;
}

at::Tensor& set_storage(at::Tensor& tensor, c10::Storage storage, std::int64_t offset,
                        c10::IntArrayRef sizes, c10::IntArrayRef strides) {
  if (storage.device() == tensor.device() && c10::multiply_integers(sizes) != 0) {
    make_room(
        storage,
        strides.size() != sizes.size()
            ? at::detail::computeStorageNbytesContiguous(sizes, tensor.element_size(), offset)
            : at::detail::computeStorageNbytes(sizes, strides, tensor.element_size(), offset));
  }
  return at::native::set_storage_cpu_(tensor, std::move(storage), offset, sizes, strides);
}

at::Tensor& set_empty(at::Tensor& tensor) { return tensor.set_(at::empty({0}, tensor.options())); }

void record_stream(at::Tensor& tensor, c10::Stream stream) {
  record_use(tensor.storage().data_ptr(), c10_npu::NPUStream(stream));
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("empty_like", empty_like);
  library.impl("resize_", resize);
  library.impl("set_.source_Storage_storage_offset", set_storage);
  library.impl("set_", set_empty);
  library.impl("record_stream", record_stream);
}

}  // namespace

void resize_storage(const c10::Storage& storage, std::size_t bytes) {
  TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
  const c10::DeviceGuard guard(storage.device());
  c10::DataPtr fresh = device_allocator()->allocate(bytes);
  if (const std::size_t kept = std::min(bytes, storage.nbytes()); kept != 0) {
    device_allocator()->copy_data(fresh.get(), storage.data(), kept);
  }
  storage.set_data_ptr_noswap(std::move(fresh));
  storage.set_nbytes(bytes);
}

}  // namespace shmsim::pytorch
