// Integer division by zero. A card does not trap on it, and pipelined loops rely on that: they work
// out the next block's position before they know that there is one.
//
// The result is therefore all ones, and is followed through the function's arithmetic and scalar
// variables. It is reported once it reaches the simulator, as an address or as an argument.
#pragma once

#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {

// Before inlining, which may reveal a divisor to be zero: LLVM would drop the code that follows.
void freeze_quotients(llvm::Function& function);

// After all hooks are in place.
void guard_divisions(llvm::Function& function, Sites& sites);

}  // namespace shmsim::compiler
