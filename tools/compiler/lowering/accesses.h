// Sends the scalar unit's loads and stores to the simulator.
#pragma once

#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {

// A load, store, copy or fill that may leave the core's private memory.
bool is_shared_access(const llvm::Instruction& instruction);

// Replaces such an access with a test for the stack or for UB, and a hook for all the rest.
void lower_access(llvm::Instruction& access, Sites& sites, Registers& registers,
                  Problems& problems);

}  // namespace shmsim::compiler
