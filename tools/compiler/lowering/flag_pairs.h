// A SetFlag with its WaitFlag right behind it is how most kernels order two pipes. One call for
// both saves the simulator the record of the flag, and takes the same simulated time.
#pragma once

#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {

// After all hooks are in place. The wait's line is left with no code for a debugger to stop at.
void join_flag_pairs(llvm::Function& function, Sites& sites);

}  // namespace shmsim::compiler
