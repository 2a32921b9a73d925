// Local variables that are used before anything has set them.
//
// Each number in a new variable starts as a marker. Inlining and promotion leave only the markers
// that can be read, and those are followed as divisions by zero are. One is reported when it
// decides a branch, or when an address or something computed from it reaches the simulator; merely
// to pass it on is common. Arrays, and objects that stay in memory, are not followed.
#pragma once

#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {

// `fill` gives the whole variable its default contents.
void mark_unset(llvm::Instruction& fill, llvm::AllocaInst& variable);
bool is_unset_value(const llvm::Value& value);

// After all hooks are in place. The markers become values with all bits set.
void guard_unset_values(llvm::Function& function, Sites& sites, Registers& registers);

}  // namespace shmsim::compiler
