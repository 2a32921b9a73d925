// A `__simd_vf__` function runs on the vector pipe however it is called: libraries call theirs by
// name, without asc_vf_call.
#pragma once

#include <llvm/IR/Module.h>

namespace shmsim::compiler {

// Before inlining.
void move_simd_functions_to_vector_pipe(llvm::Module& module);

}  // namespace shmsim::compiler
