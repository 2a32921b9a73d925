// Measures the stack that the program's own objects would take on a card.
//
// The host's frames say nothing about that, so the measure is taken from the source: the arrays in
// scope that are too large for registers, and a least frame for each recursive call. It is a lower
// bound, as spills and the frames of other calls are left out, and it is checked as the code runs,
// since the host chooses the limit. Code with neither such arrays nor recursion is left as it is.
#pragma once

#include "tools/compiler/lowering/launch_bounds.h"
#include "tools/compiler/lowering/locals.h"
#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {

// Before inlining. It leaves marks, which cost nothing and which no analysis minds.
void mark_stack_use(llvm::Module& module, const std::vector<LocalArrays>& locals,
                    const RegisterFiles& registers, const Sites& sites, Problems& problems);

bool is_stack_mark(const llvm::Instruction& instruction);

void lower_stack_mark(llvm::Instruction& mark, Sites& sites, Registers& registers);

}  // namespace shmsim::compiler
