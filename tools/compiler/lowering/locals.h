// What the front end has noted about the local variables of the user's code.
#pragma once

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <utility>
#include <vector>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

using Position = std::pair<unsigned, unsigned>;  // A line and a column.
Position position_of(const llvm::DebugLoc& location);

// A variable that holds arrays, and that no optimiser could do without.
struct LocalArrays {
  llvm::Instruction* declaration;  // The first instruction in its scope.
  llvm::DebugLoc location;
  Position scope_end;
  llvm::SmallVector<std::uint64_t> sizes;  // In bytes, on a card.
};

// Removes the notes. It also fills the user's uninitialised variables with ones, which are NaN in
// every float type, where clang has filled them with zeros.
std::vector<LocalArrays> take_locals(llvm::Module& module, const Options& options);

}  // namespace shmsim::compiler
