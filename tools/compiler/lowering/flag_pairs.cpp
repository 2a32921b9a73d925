#include "tools/compiler/lowering/flag_pairs.h"

#include <llvm/IR/InstIterator.h>

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kSetFlag = "shmsim::ascendc::set_pipe_flag";
constexpr llvm::StringLiteral kWaitFlag = "shmsim::ascendc::wait_pipe_flag";

llvm::CallInst* as_call_of(llvm::Instruction* instruction, llvm::StringRef name) {
  auto* call = llvm::dyn_cast_or_null<llvm::CallInst>(instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && name_of(*callee) == name ? call : nullptr;
}

// Null at the end of the block.
llvm::Instruction* next_access_after(llvm::Instruction& instruction) {
  llvm::Instruction* next = instruction.getNextNode();
  while (next != nullptr && (!next->mayReadOrWriteMemory() || next->isLifetimeStartOrEnd())) {
    next = next->getNextNode();
  }
  return next;
}

// All that may lie between the two calls is the store that announces the second.
void join_if_paired(llvm::CallInst& set, Sites& sites) {
  auto* announcement = llvm::dyn_cast_or_null<llvm::StoreInst>(next_access_after(set));
  llvm::CallInst* wait =
      announcement != nullptr ? as_call_of(next_access_after(*announcement), kWaitFlag) : nullptr;
  const auto are_same = [](llvm::Value* one, llvm::Value* other) { return one == other; };
  if (wait == nullptr || !std::equal(set.arg_begin(), set.arg_end(), wait->arg_begin(), are_same) ||
      announcement->getValueOperand() != sites.record_of(wait->getDebugLoc(), kWaitFlag)) {
    return;
  }
  llvm::SmallVector<llvm::Value*> arguments(set.args());
  arguments.push_back(announcement->getValueOperand());
  Builder builder(&set);
  call_hook(builder, "shmsim_pass_flag", builder.getVoidTy(), arguments);
  wait->eraseFromParent();
  announcement->eraseFromParent();
  set.eraseFromParent();
}

}  // namespace

void join_flag_pairs(llvm::Function& function, Sites& sites) {
  std::vector<llvm::CallInst*> sets;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::CallInst* set = as_call_of(&instruction, kSetFlag)) {
      sets.push_back(set);
    }
  }
  for (llvm::CallInst* set : sets) {
    join_if_paired(*set, sites);
  }
}

}  // namespace shmsim::compiler
