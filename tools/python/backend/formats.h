#pragma once

#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace shmsim::pytorch {

// The tensor itself, or a copy if its storage is in FRACTAL_NZ.
at::Tensor in_base_format(const at::Tensor& tensor);
void require_base_format(const at::Tensor& written, std::string_view by);

}  // namespace shmsim::pytorch
