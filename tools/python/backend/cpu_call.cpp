#include "backend/cpu_call.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <array>

#include "backend/footprint.h"
#include "backend/products.h"

namespace shmsim::pytorch {
namespace {

using namespace std::string_view_literals;

struct Product {
  std::string_view name;
  std::size_t left_factor;  // The right one is the next argument.
};
constexpr std::array kProducts = {Product{"aten::mm", 0}, Product{"aten::bmm", 0},
                                  Product{"aten::_int_mm", 0}, Product{"aten::addmm", 1},
                                  Product{"aten::baddbmm", 1}};

// These read only some of their first argument, or none of it where a factor is 0.
constexpr std::array kSelecting = {"aten::index"sv,   "aten::index_select"sv,  "aten::gather"sv,
                                   "aten::take"sv,    "aten::masked_select"sv, "aten::addmm"sv,
                                   "aten::baddbmm"sv, "aten::addmv"sv};

bool is_list_of_indices(const c10::Argument& argument) {
  return *argument.type() == *c10::ListType::ofOptionalTensors();
}

// It may change before the stream gets to it.
at::Tensor private_copy_of(const at::Tensor& on_cpu) {
  at::Tensor copy = on_cpu.detach().clone();
  if (on_cpu.unsafeGetTensorImpl()->is_wrapped_number()) {
    copy.unsafeGetTensorImpl()->set_wrapped_number(true);
  }
  return copy;
}

}  // namespace

c10::IValue map_tensors(const c10::IValue& value,
                        c10::function_ref<at::Tensor(const at::Tensor&)> change) {
  if (value.isTensor()) {
    return value.toTensor().defined() ? change(value.toTensor()) : value.toTensor();
  }
  if (!value.isTensorList() && !value.isOptionalTensorList()) {
    return value;
  }
  c10::impl::GenericList changed(value.toList().elementType());
  for (const c10::IValue& element : value.toListRef()) {
    changed.push_back(map_tensors(element, change));
  }
  return changed;
}

std::vector<at::Tensor> tensors_in(c10::ArrayRef<c10::IValue> values) {
  std::vector<at::Tensor> tensors;
  for (const c10::IValue& value : values) {
    map_tensors(value, [&](const at::Tensor& tensor) { return tensors.emplace_back(tensor); });
  }
  return tensors;
}

bool is_written(const c10::Argument& argument) {
  return argument.alias_info() != nullptr && argument.alias_info()->isWrite();
}

bool is_generator(const c10::Argument& argument) {
  const auto optional = argument.type()->cast<c10::OptionalType>();
  return optional && optional->getElementType()->kind() == c10::TypeKind::GeneratorType;
}

CpuCall::CpuCall(const c10::OperatorHandle& op, const Values& arguments, std::uint64_t seed)
    : op_(op), work_{op.schema().name().c_str()}, seed_(seed), threads_(at::get_num_threads()) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const c10::Argument& argument = op.schema().arguments()[index];
    const std::size_t reads_before = work_.reads.size();
    arguments_.push_back(arguments[index].isDevice() ? c10::Device(c10::kCPU)
                         : is_generator(argument)
                             ? c10::IValue()
                             : map_tensors(arguments[index], [&](const at::Tensor& tensor) {
                                 return take(tensor, argument);
                               }));
    if (index == 0 && work_.reads.size() > reads_before &&
        std::ranges::count(kSelecting, work_.name) != 0) {
      work_.reads.back().is_bound = true;
    }
  }
  if (const auto product = std::ranges::find(kProducts, work_.name, &Product::name);
      product != kProducts.end()) {
    const at::Tensor& left = arguments[product->left_factor].toTensor();
    work_.multiply_adds = left.numel() * arguments[product->left_factor + 1].toTensor().size(-1);
    work_.element_bytes = left.element_size();
  }
}

at::Tensor CpuCall::take(const at::Tensor& tensor, const c10::Argument& argument) {
  if (!tensor.is_privateuseone()) {
    TORCH_CHECK(!is_written(argument) && (tensor.dim() == 0 || is_list_of_indices(argument)),
                "Expected all tensors to be on the same device, but ", work_.name, " has got '",
                argument.name(), "' on ", tensor.device(), " and others on an NPU");
    return private_copy_of(tensor);
  }
  if (is_written(argument)) {
    written_sizes_.push_back(tensor.sizes().vec());
    return written_.emplace_back(add_result(tensor));
  }
  if (tensor.numel() != 0) {
    work_.reads.push_back(footprint_of(tensor));
  }
  return alias_of(tensor);
}

at::Tensor CpuCall::add_result(const at::Tensor& tensor) {
  if (tensor.numel() != 0) {
    const framework::Region region = work_.writes.emplace_back(footprint_of(tensor));
    // An operator that works in place may leave much of it alone, written or not.
    for (framework::Region& read : work_.reads) {
      read.is_bound |= read.start == region.start && !op_.hasTag(at::Tag::pointwise);
    }
  }
  return alias_of(tensor);
}

at::Tensor CpuCall::alias_of(const at::Tensor& tensor) {
  at::Tensor& alias = aliases_[tensor.unsafeGetTensorImpl()];
  if (alias.defined()) {
    return alias;
  }
  const c10::Storage& storage = tensor.storage();
  SharedStorage& shared = storages_[storage.unsafeGetStorageImpl()];
  if (!shared.on_cpu) {
    // Until it runs, it has the device's address.
    shared = {c10::Storage(c10::Storage::use_byte_size_t{}, storage.nbytes(),
                           c10::DataPtr(const_cast<void*>(storage.data()), c10::kCPU),
                           c10::GetCPUAllocator(), /*resizable=*/true),
              storage.data()};
  }
  alias = at::detail::make_tensor<c10::TensorImpl>(
      c10::Storage(shared.on_cpu), c10::DispatchKeySet(c10::DispatchKey::CPU), tensor.dtype());
  alias.unsafeGetTensorImpl()->set_sizes_and_strides(tensor.sizes(), tensor.strides(),
                                                     tensor.storage_offset());
  alias._set_conj(tensor.is_conj());
  alias._set_neg(tensor.is_neg());
  return alias;
}

Values CpuCall::run() {
  const c10::InferenceMode no_autograd;
  if (at::get_num_threads() != threads_) {
    at::set_num_threads(threads_);
  }
  for (auto& [key, shared] : storages_) {
    if (shared.on_device != nullptr) {
      shared.on_cpu.set_data_ptr_noswap({framework::bytes_at(shared.on_device), c10::kCPU});
    }
  }
  Values values = arguments_;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (is_generator(op_.schema().arguments()[index])) {
      values[index] = at::detail::createCPUGenerator(seed_++);  // A graph runs it many times.
    }
  }
  if (!multiply_as_cube(op_, values)) {
    op_.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), &values);
  }
  return values;
}

bool CpuCall::has_resized(std::size_t index) const {
  return written_[index].sizes() != written_sizes_[index];
}

}  // namespace shmsim::pytorch
