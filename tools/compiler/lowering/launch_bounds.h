// __launch_bounds__ and __maxnreg__, which trade a block's threads against each one's registers.
#pragma once

#include <llvm/IR/Module.h>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

// The most bytes that a thread has in registers while it runs a function.
class RegisterFiles {
 public:
  void add(const llvm::Function& entry, std::uint64_t most_threads);
  std::uint64_t bytes_in(const llvm::Function& function) const;

 private:
  llvm::DenseMap<const llvm::GlobalObject*, std::uint64_t> above_default_;
};

// Makes each function that SIMT threads start in check their number.
RegisterFiles enforce_launch_bounds(llvm::Module& module, const Options& options,
                                    Problems& problems);

}  // namespace shmsim::compiler
