// From `kernel<<<shape>>>(arguments)` to a launch.
#include "device/kernel/launch_syntax.h"

#include <utility>

namespace {

// A stack, because a kernel's arguments are evaluated after its shape, and may launch others.
thread_local std::vector<shmsim::abi::LaunchShape> pending_shapes;
thread_local std::optional<shmsim::KernelCall>* interception = nullptr;

}  // namespace

std::optional<shmsim::KernelCall> shmsim::intercept_kernel(FunctionRef<void()> call) {
  std::optional<KernelCall> intercepted;
  interception = &intercepted;
  call();
  interception = nullptr;
  return intercepted;
}

void shmsim_configure_launch(const shmsim::abi::LaunchShape& shape) {
  pending_shapes.push_back(shape);
}

void shmsim_call_kernel(const shmsim::abi::Kernel* kernel, const void* arguments,
                        size_t argument_bytes, const void* caller) {
  if (auto* intercepted = std::exchange(interception, nullptr)) {
    const auto* bytes = static_cast<const std::byte*>(arguments);
    *intercepted = {kernel, {bytes, bytes + argument_bytes}};
    return;
  }
  if (pending_shapes.empty()) {
    shmsim_launch(kernel, nullptr, arguments, argument_bytes, caller);
    return;
  }
  const shmsim::abi::LaunchShape shape = pending_shapes.back();
  pending_shapes.pop_back();
  shmsim_launch(kernel, &shape, arguments, argument_bytes, caller);
}
