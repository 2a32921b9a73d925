#include "backend/products.h"

#include <ATen/ATen.h>

namespace shmsim::pytorch {

bool multiply_as_cube(const c10::OperatorHandle& op, Values& values) {
  // PyTorch turns the other forms into these, once it has checked the shapes and made the result.
  const c10::OperatorName& name = op.operator_name();
  const bool has_batch = name.name == "aten::bmm";
  if ((!has_batch && name.name != "aten::mm") || name.overload_name != "out") {
    return false;
  }
  const at::Tensor product = values[2].toTensor();
  if (product.scalar_type() != at::kHalf && product.scalar_type() != at::kBFloat16) {
    return false;
  }
  // A caller's own `out` comes unchecked. The CPU's kernel resizes it, or says what is wrong.
  std::vector<at::Tensor> batches;
  for (const at::Tensor& tensor : tensors_in(values)) {
    if (tensor.dim() != (has_batch ? 3 : 2) || tensor.scalar_type() != product.scalar_type()) {
      return false;
    }
    batches.push_back(has_batch ? tensor : tensor.unsqueeze(0));
  }
  const at::Tensor &left = batches[0], &right = batches[1], &out = batches[2];
  if (left.size(0) != right.size(0) || left.size(2) != right.size(1) ||
      out.sizes() != c10::IntArrayRef{left.size(0), left.size(1), right.size(2)}) {
    return false;
  }

  const auto widened = [](const at::Tensor& matrix) {
    return matrix.to(at::kFloat, false, true, c10::MemoryFormat::Contiguous);
  };
  const framework::ProductSizes sizes{static_cast<std::size_t>(left.size(1)),
                                      static_cast<std::size_t>(left.size(2)),
                                      static_cast<std::size_t>(right.size(2))};
  const at::Tensor sums = at::empty({left.size(1), right.size(2)}, at::kFloat);
  for (std::int64_t index = 0; index < out.size(0); ++index) {
    framework::multiply_as_cube(sums.data_ptr<float>(), widened(left[index]).data_ptr<float>(),
                                widened(right[index]).data_ptr<float>(), sizes);
    out[index].copy_(sums);
  }
  values = {product};
  return true;
}

}  // namespace shmsim::pytorch
