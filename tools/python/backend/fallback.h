// PyTorch's own operators run on the CPU, as commands of the current stream.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

namespace shmsim::pytorch {

void run_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack);

}  // namespace shmsim::pytorch
