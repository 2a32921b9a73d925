// The tensors and arrays that a program makes for aclnn calls.
#pragma once

#include <vector>

#include "aclnn/acl_meta.h"
#include "exe_graph/runtime/tensor.h"

struct aclTensor {
  gert::Tensor described;
  void* data;  // Of its first element.
  bool is_contiguous;
};
struct aclTensorList {
  std::vector<const aclTensor*> tensors;
};
struct aclScalar {
  aclDataType type;
  std::vector<std::uint8_t> value;
};
struct aclIntArray {
  std::vector<std::int64_t> values;
};
struct aclFloatArray {
  std::vector<float> values;
};
struct aclBoolArray {
  std::vector<std::uint8_t> values;
};
