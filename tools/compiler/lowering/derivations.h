// Tells the checker from which pointer an address in GM was computed, so that one which has left
// its block is found even where it lands in another.
#pragma once

#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {

// After the accesses have become calls. Only arithmetic inside the function is seen.
void show_derivations(llvm::Function& function);

}  // namespace shmsim::compiler
