// What the turns of a loop depend on.
//
// Both questions are backward slices inside the loop. Values flow through registers and through
// memory; a load is taken to see every store of the loop to the same place, whatever their order.
// That serves -O0, where every variable is in memory, as well as optimised code. Two different
// pointers to one object are not recognised as the same place.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace shmsim::compiler {

using Instructions = llvm::SetVector<llvm::Instruction*>;

// The control flow of one function.
class Flow {
 public:
  explicit Flow(llvm::Function& function);

  // The branches that decide whether a block runs.
  llvm::ArrayRef<llvm::Instruction*> controls_of(const llvm::BasicBlock* block) const;

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;

 private:
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<llvm::Instruction*, 2>> controls_;
};

// The shared loads and the calls whose values decide whether the loop goes on. The bound that a
// counter is compared with decides nothing.
Instructions deciding_reads(const llvm::Loop& loop, const Flow& flow);

// The header's phis and the frame's allocas that carry something from turn to turn that can
// influence a branch, a call or a shared access.
Instructions carried_state(const llvm::Loop& loop, const Flow& flow);

}  // namespace shmsim::compiler
