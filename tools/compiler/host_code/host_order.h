// The order between host threads that needs no call of the C library: atomics, the guards of static
// variables, and OpenMP.
#pragma once

#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {

bool has_fences(const llvm::Module& module);
// In a file with fences, relaxed atomics give order too.
void show_host_order(llvm::Function& function, bool fences);

// A builder for code that runs, if the process is watched, just before an instruction, or once it
// has ended without an exception.
struct Watching : Builder {
  enum When : std::uint8_t { before, after };
  Watching(llvm::Instruction& instruction, When when);
};

}  // namespace shmsim::compiler
