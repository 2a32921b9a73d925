// On a card, torch.matmul and a kernel's Mmad use one unit, so tests expect the same bits of both.
// The CPU's kernels add in other orders, which shows once a sum is rounded to 16 bits.
#pragma once

#include "backend/cpu_call.h"

namespace shmsim::pytorch {

// Does the call on CPU tensors and says so, if it is `mm` or `bmm` of 16-bit floats.
bool multiply_as_cube(const c10::OperatorHandle& op, Values& values);

}  // namespace shmsim::pytorch
