// Finds the reads of GM whose value is only compared with a bound, to choose a branch. The checker
// can then tell which other writes would have had the same effect.
#pragma once

#include <vector>

#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {

struct ComparedRead {
  llvm::Instruction* read;
  abi::Comparison comparison;  // Without its bound.
  llvm::Value* bound;
  bool bound_is_signed;
};

// Before any code changes.
std::vector<ComparedRead> find_compared_reads(llvm::Function& function);
void show_comparison(const ComparedRead& compared, Registers& registers);

}  // namespace shmsim::compiler
