// A card's compiler keeps what a thread has loaded in a register, so `x[i] > 0 ? x[i] : 0` is one
// load there. Here each access of the source would be priced.
#pragma once

#include <llvm/IR/Function.h>

namespace shmsim::compiler {

// Removes each load that repeats an earlier one on the only way to it, with nothing between them
// that may write. The earlier one has any race or fault that it would have had.
void remove_repeated_loads(llvm::Function& function);

}  // namespace shmsim::compiler
