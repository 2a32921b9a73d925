// For the frameworks that launch a kernel in a way of their own.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "device/base/function_ref.h"
#include "shmsim/abi.h"

namespace shmsim {

struct KernelCall {
  const abi::Kernel* kernel;
  std::vector<std::byte> arguments;
};

// Runs `call`, and returns the kernel that it calls in place of launching it. Empty if what it
// calls is no kernel.
std::optional<KernelCall> intercept_kernel(FunctionRef<void()> call);

}  // namespace shmsim
