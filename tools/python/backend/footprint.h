// The bytes of a tensor, as the checker and the model of time take them.
#pragma once

#include <ATen/core/Tensor.h>

#include "shmsim/framework.h"

namespace shmsim::pytorch {

// Exact, unless the tensor has more steps than a region, or very many rows. It must have elements.
framework::Region footprint_of(const at::Tensor& tensor);

}  // namespace shmsim::pytorch
