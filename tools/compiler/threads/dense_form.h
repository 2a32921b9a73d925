// What lets the optimiser run the lanes of a warp in the host's vectors: see abi::Sweep::dense.
#pragma once

#include <llvm/Transforms/Utils/ValueMapper.h>

#include "tools/compiler/threads/plan_writer.h"

namespace shmsim::compiler {

class DenseForm {
 public:
  // Values of the function that loops over the lanes, around its copy of the thread's code.
  struct Lanes {
    llvm::Value* is_dense;  // A constant, once the function is inlined.
    llvm::Instruction* rows;
    llvm::Value* thread_number;
  };

  explicit DenseForm(llvm::LLVMContext& context)
      : lanes_own_(llvm::MDNode::getDistinct(context, {})) {}

  static bool can_be_had_of(const llvm::Function& lanes);

  // Takes the addresses from the rows, and leaves out the test of the room.
  void add(const Outline& outline, PlanWriter& plan, llvm::ValueToValueMapTy& copies,
           const Lanes& lanes) const;

  // No other lane writes these bytes, or reads them if this one writes. The optimiser trusts that
  // only if it is told so of every access in the loop.
  void mark_as_lanes_own(llvm::Value* access) const;
  void mark_loop_over_lanes(llvm::Instruction* latch) const;

 private:
  llvm::MDNode* lanes_own_;
};

}  // namespace shmsim::compiler
