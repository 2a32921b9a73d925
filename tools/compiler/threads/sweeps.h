// Gives an element-wise thread function its second form: see shmsim/sweep_abi.h.
#pragma once

#include "tools/compiler/lowering/loops.h"
#include "tools/compiler/threads/thread_steps.h"

namespace shmsim::compiler {

// Before the function is instrumented. Returns its abi::Sweep, or null if it cannot have one.
llvm::Constant* write_sweep(llvm::Function& function, const ThreadSteps& steps,
                            llvm::ArrayRef<LoopPlan> loops, Sites& sites);

// Afterwards, so that the offer comes ahead of all that is counted.
void offer_sweep(llvm::Function& function, llvm::Constant* sweep);

}  // namespace shmsim::compiler
