// Template libraries do their arithmetic on coordinates in loops of two or three turns. A compiler
// for the card leaves nothing of such a loop, while a hook in each would double a kernel's code.
#pragma once

#include <llvm/IR/PassManager.h>

namespace shmsim::compiler {

// Writes out each small loop that calls nothing and has a few turns, whose number is a constant.
// Every access stays, in its order.
struct ShortLoopUnroller : llvm::PassInfoMixin<ShortLoopUnroller> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

}  // namespace shmsim::compiler
