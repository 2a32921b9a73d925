// Tensors as HCCL takes them.
#pragma once

#include <torch/csrc/distributed/c10d/Types.hpp>

#include "distributed/channel.h"

namespace shmsim::pytorch {

// A type that HCCL lacks travels as bytes.
struct Operand {
  explicit Operand(const at::Tensor& tensor);  // It must be dense.

  void* data;
  HcclDataType type;
  std::uint64_t count;
  std::uint64_t count_of_element;
};

// The parts of one buffer, in the units of its operand.
struct Parts {
  Parts(const Operand& whole, const std::vector<std::int64_t>& elements);

  std::vector<std::uint64_t> counts;
  std::vector<std::uint64_t> offsets;
};

std::vector<std::int64_t> element_counts(const Tensors& tensors);
at::Tensor joined(const Tensors& tensors, const at::Tensor& like);
at::Tensor room_for(const Tensors& tensors, const at::Tensor& like);
void hand_out(const at::Tensor& whole, const Tensors& tensors);

// Adds to one of HCCL's reductions the types and the average that the vendor's backend adds.
// `result` is undefined in a rank that gets none.
void reduce_with(const at::Tensor& input, const at::Tensor& result, const c10d::ReduceOp& op,
                 int ranks, c10::function_ref<HcclResult(Operand, void*, HcclReduceOp)> reduce);

}  // namespace shmsim::pytorch
