#pragma once

#include <llvm/IR/Function.h>

namespace shmsim::compiler {

// C++ leaves open what a cast to an integer gives for NaN and for a value out of range, and aarch64
// saturates. This makes it what the scalar instructions of x86-64 give.
void convert_floats_as_x86(llvm::Function& function);

}  // namespace shmsim::compiler
