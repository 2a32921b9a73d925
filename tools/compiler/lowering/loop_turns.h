// An address register of the C API moves on with the hardware's loop counters, which the program
// does not name. Its header asks for them, and this gives each loop that is asked a counter.
#pragma once

#include <llvm/IR/Module.h>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

// Must come before inlining, after which the loops would differ with the level of optimisation.
void lower_loop_turns(llvm::Module& module, Problems& problems);

}  // namespace shmsim::compiler
