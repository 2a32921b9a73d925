// One call of a PyTorch operator, made ready for the CPU: each tensor of the device has become a
// CPU tensor over the same bytes. It holds nothing of Python's, so any thread may run or destroy
// it.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include <map>
#include <vector>

#include "shmsim/framework.h"

namespace shmsim::pytorch {

using Values = torch::jit::Stack;

// The value with each of its tensors changed, be it one or a list.
c10::IValue map_tensors(const c10::IValue& value,
                        c10::function_ref<at::Tensor(const at::Tensor&)> change);
std::vector<at::Tensor> tensors_in(c10::ArrayRef<c10::IValue> values);  // The defined ones.

bool is_written(const c10::Argument& argument);

class CpuCall {
 public:
  // `seed` is for the operator's generator, if it has one.
  CpuCall(const c10::OperatorHandle& op, const Values& arguments, std::uint64_t seed);

  // For a further tensor that will be written.
  at::Tensor add_result(const at::Tensor& tensor);
  // All but how to compute it.
  const framework::Work& work() const { return work_; }

  // ---- On the simulator's thread ----
  Values run();

  // The CPU's tensors for the arguments that the operator writes, in their order.
  const std::vector<at::Tensor>& written() const { return written_; }
  // Whether the operator has given that one another shape, and so perhaps other memory.
  bool has_resized(std::size_t index) const;

 private:
  struct SharedStorage {
    c10::Storage on_cpu;
    const void* on_device;
  };

  at::Tensor take(const at::Tensor& tensor, const c10::Argument& argument);
  at::Tensor alias_of(const at::Tensor& tensor);

  c10::OperatorHandle op_;
  framework::Work work_;
  Values arguments_;
  std::vector<at::Tensor> written_;
  std::vector<std::vector<std::int64_t>> written_sizes_;
  // Operators tell by identity whether they work in place. The keys are only compared.
  std::map<const c10::TensorImpl*, at::Tensor> aliases_;
  std::map<const c10::StorageImpl*, SharedStorage> storages_;
  std::uint64_t seed_;
  int threads_;
};

bool is_generator(const c10::Argument& argument);

}  // namespace shmsim::pytorch
