// The code on both sides of a launch. A kernel's arguments travel as one block of bytes, laid out
// as on a card: like the members of a struct, but each at a multiple of 4.
#pragma once

#include <llvm/IR/Function.h>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

// An abi::KernelEntry that unpacks the block and calls the kernel.
llvm::Function* emit_entry(llvm::Function& kernel, abi::KernelType type, const Options& options);

// Gives the stub a body that packs its arguments and launches `record`, an abi::Kernel.
void rewrite_stub(llvm::Function& stub, const llvm::Function& kernel, llvm::Constant* record);

// An exported abi::NamedKernel, by which a loaded binary's kernel is found.
void emit_name(const llvm::Function& kernel, llvm::StringRef symbol, llvm::Constant* record);

// Defines aclrtlaunch_NAME.
void emit_launch_call(const llvm::Function& kernel, llvm::StringRef name, llvm::Constant* record);

}  // namespace shmsim::compiler
