// Variables and pointers whose addresses are not the host's.
#pragma once

#include "tools/compiler/lowering/kernels.h"

namespace shmsim::compiler {

// `block_idx`, `threadIdx` and their kin become reads of the core's registers.
void lower_built_in_variables(llvm::Module& module);

// Each function asks the core for its copy of a `[[block_local]]` variable. Returns whether the
// module has any.
bool lower_block_locals(llvm::Module& module);

// Gives `__ubuf__` arrays and their kin offsets that no other array of the same kernel has.
void place_buffers(llvm::Module& module, Kernels& kernels, Problems& problems);

// A cast to a plain pointer sets abi::kUbWindow, and a cast back clears it.
void lower_address_space_casts(llvm::Module& module);

}  // namespace shmsim::compiler
