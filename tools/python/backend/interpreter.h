// What the backend needs of Python, which it does not link: extensions load it too.
#pragma once

#include <c10/util/FunctionRef.h>

#include "shmsim/abi.h"
#include "torch_npu/csrc/core/npu/NPUException.h"

namespace shmsim::pytorch {

struct Python {
  const abi::CallChain* (*find_callers)();
  void (*without_lock)(c10::function_ref<void()> wait);  // Its other threads run meanwhile.
};
// Null once Python begins to end.
C10_NPU_API void use_python(const Python* python);

// The Python lines that have led here. It takes Python's lock, as does every call of ACL, so no
// other lock may be held then.
const abi::CallChain* python_callers();

// For a call that may wait for the device or for peers.
void blocking(c10::function_ref<void()> wait);

}  // namespace shmsim::pytorch
