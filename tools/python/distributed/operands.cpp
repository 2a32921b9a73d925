#include "distributed/operands.h"

#include <ATen/ATen.h>

#include <map>
#include <numeric>

#include "backend/formats.h"

namespace shmsim::pytorch {
namespace {

std::optional<HcclDataType> hccl_type_of(c10::ScalarType type) {
  static const std::map<c10::ScalarType, HcclDataType> kTypes = {
      {c10::kChar, HCCL_DATA_TYPE_INT8},     {c10::kByte, HCCL_DATA_TYPE_UINT8},
      {c10::kShort, HCCL_DATA_TYPE_INT16},   {c10::kInt, HCCL_DATA_TYPE_INT32},
      {c10::kLong, HCCL_DATA_TYPE_INT64},    {c10::kHalf, HCCL_DATA_TYPE_FP16},
      {c10::kFloat, HCCL_DATA_TYPE_FP32},    {c10::kDouble, HCCL_DATA_TYPE_FP64},
      {c10::kBFloat16, HCCL_DATA_TYPE_BFP16}};
  const auto found = kTypes.find(type);
  return found != kTypes.end() ? std::optional(found->second) : std::nullopt;
}

HcclReduceOp hccl_op_of(const c10d::ReduceOp& op) {
  switch (op.op_) {
    case c10d::ReduceOp::SUM:
    case c10d::ReduceOp::AVG:
      return HCCL_REDUCE_SUM;
    case c10d::ReduceOp::PRODUCT:
      return HCCL_REDUCE_PROD;
    case c10d::ReduceOp::MIN:
      return HCCL_REDUCE_MIN;
    case c10d::ReduceOp::MAX:
      return HCCL_REDUCE_MAX;
    default:
      TORCH_CHECK_NOT_IMPLEMENTED(false, "hccl reduces only by SUM, AVG, PRODUCT, MIN and MAX");
  }
}

void require_one_type(const Tensors& tensors, const at::Tensor& like) {
  for (const at::Tensor& tensor : tensors) {
    TORCH_CHECK_TYPE(tensor.dtype() == like.dtype(), "the tensors of a collective have the types ",
                     tensor.dtype(), " and ", like.dtype());
  }
}

}  // namespace

Operand::Operand(const at::Tensor& tensor) {
  TORCH_CHECK_VALUE(tensor.is_non_overlapping_and_dense(), "Tensors must be contiguous");
  require_base_format(tensor, "a collective");
  const std::optional<HcclDataType> known = hccl_type_of(tensor.scalar_type());
  data = tensor.data_ptr();
  type = known.value_or(HCCL_DATA_TYPE_UINT8);
  count_of_element = known ? 1 : tensor.element_size();
  count = tensor.numel() * count_of_element;
}

Parts::Parts(const Operand& whole, const std::vector<std::int64_t>& elements) {
  std::uint64_t offset = 0;
  for (const std::int64_t each : elements) {
    offsets.push_back(offset);
    offset += counts.emplace_back(each * whole.count_of_element);
  }
}

std::vector<std::int64_t> element_counts(const Tensors& tensors) {
  std::vector<std::int64_t> counts;
  std::ranges::transform(tensors, std::back_inserter(counts), &at::Tensor::numel);
  return counts;
}

at::Tensor room_for(const Tensors& tensors, const at::Tensor& like) {
  require_one_type(tensors, like);
  const std::vector<std::int64_t> counts = element_counts(tensors);
  return at::empty({std::reduce(counts.begin(), counts.end())}, like.options());
}

at::Tensor joined(const Tensors& tensors, const at::Tensor& like) {
  const at::Tensor whole = room_for(tensors, like);
  const Tensors parts = whole.split_with_sizes(element_counts(tensors));
  for (std::size_t index = 0; index < parts.size(); ++index) {
    parts[index].view(tensors[index].sizes()).copy_(tensors[index]);
  }
  return whole;
}

void hand_out(const at::Tensor& whole, const Tensors& tensors) {
  const Tensors parts = whole.split_with_sizes(element_counts(tensors));
  for (std::size_t index = 0; index < parts.size(); ++index) {
    tensors[index].copy_(parts[index].view(tensors[index].sizes()));
  }
}

void reduce_with(const at::Tensor& input, const at::Tensor& result, const c10d::ReduceOp& op,
                 int ranks, c10::function_ref<HcclResult(Operand, void*, HcclReduceOp)> reduce) {
  const c10::ScalarType type = input.scalar_type();
  if (type == c10::kBool || type == c10::kByte) {
    const at::Tensor wide = result.defined() ? at::empty_like(result, c10::kInt) : result;
    reduce_with(input.to(c10::kInt), wide, op, ranks, reduce);
    if (result.defined()) {
      result.copy_(wide);
    }
    return;
  }
  TORCH_CHECK_TYPE(hccl_type_of(type), "hccl cannot reduce the type ", type);
  const at::Tensor target = result.defined() ? result : input;
  require_one_type({target}, input);
  check_hccl(reduce(Operand(input), Operand(target).data, hccl_op_of(op)));
  if (op.op_ == c10d::ReduceOp::AVG && result.defined()) {
    result.div_(ranks, result.is_floating_point() ? std::nullopt
                                                  : std::optional<std::string_view>("trunc"));
  }
}

}  // namespace shmsim::pytorch
