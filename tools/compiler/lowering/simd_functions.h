// What functions of register code need from the compiler. Both steps come before inlining.
#pragma once

#include <llvm/IR/Module.h>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

// A `__simd_vf__` function runs on the vector pipe however it is called: libraries call theirs by
// name, without asc_vf_call. The user's loops in it tell that pipe when they start.
void move_simd_functions_to_vector_pipe(llvm::Module& module);

// An address register of the C API moves on with the hardware's loop counters, which the program
// does not name. Its header asks for them, and this gives each loop that is asked a counter. After
// inlining, the loops would differ with the level of optimisation.
void lower_loop_turns(llvm::Module& module, Problems& problems);

}  // namespace shmsim::compiler
