// Lets the lanes of a warp, which run one after another, meet again after they have diverged.
//
// Each call that involves the whole warp gets a position, and the simulator always lets the lanes
// at the lowest one go first. Positions follow the control flow, with all of a loop before its
// exits, and a loop's back-edge is such a call too. Lanes that can still reach a place therefore
// do so before the others leave it. Positions compare only within a function, so all functions that
// lead to such a call are inlined; across recursion, pointers and files the order is arbitrary.
#pragma once

#include <llvm/IR/Module.h>

namespace shmsim::compiler {

bool is_warp_call(const llvm::Instruction& instruction);

// Marks them for inlining, and returns whether there are any.
bool mark_warp_callers(llvm::Module& module);

void number_warp_calls(llvm::Function& function);

}  // namespace shmsim::compiler
