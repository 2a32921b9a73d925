#include "tools/compiler/threads/dense_form.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace shmsim::compiler {

// Calls have no vector form. The failure on a launch's bounds is alike for all lanes.
bool DenseForm::can_be_had_of(const llvm::Function& lanes) {
  return llvm::none_of(llvm::instructions(lanes), [](const llvm::Instruction& instruction) {
    return is_real_call(&instruction) &&
           llvm::cast<llvm::CallInst>(instruction).getCalledOperand()->getName() !=
               "shmsim_exceed_launch_bounds";
  });
}

void DenseForm::add(const Outline& outline, PlanWriter& plan, llvm::ValueToValueMapTy& copies,
                    const Lanes& lanes) const {
  Builder entry(lanes.rows->getNextNode());
  for (const auto [index, access] : llvm::enumerate(outline.accesses)) {
    auto* copy = llvm::cast<llvm::Instruction>(copies[access.instruction]);
    mark_as_lanes_own(copy);
    if (plan.is_uniform(access.pointer)) {
      continue;
    }
    llvm::Value* row = entry.CreateLoad(
        entry.getPtrTy(), entry.CreateConstGEP1_64(entry.getPtrTy(), lanes.rows, index));
    const bool is_second_operand = llvm::isa<llvm::StoreInst>(copy) ||
                                   (llvm::isa<llvm::MemTransferInst>(copy) && !access.writes);
    llvm::Use& pointer = copy->getOperandUse(is_second_operand ? 1 : 0);
    Builder builder(copy);
    llvm::Value* own = builder.CreateInBoundsGEP(
        llvm::ArrayType::get(builder.getInt8Ty(), access.bytes), row, lanes.thread_number);
    pointer.set(builder.CreateSelect(lanes.is_dense, own, pointer));
  }
  if (const auto passed = plan.passed_test()) {
    const llvm::Instruction* original = passed->getStart()->getTerminator();
    auto* fork = llvm::cast<llvm::BranchInst>(copies[original]);
    Builder builder(fork);
    llvm::Value* passes = builder.getInt1(original->getSuccessor(0) == passed->getEnd());
    fork->setCondition(builder.CreateSelect(lanes.is_dense, passes, fork->getCondition()));
  }
}

void DenseForm::mark_as_lanes_own(llvm::Value* access) const {
  llvm::cast<llvm::Instruction>(access)->setMetadata(llvm::LLVMContext::MD_access_group,
                                                     lanes_own_);
}

void DenseForm::mark_loop_over_lanes(llvm::Instruction* latch) const {
  llvm::LLVMContext& context = latch->getContext();
  llvm::Metadata* parallel = llvm::MDNode::get(
      context, {llvm::MDString::get(context, "llvm.loop.parallel_accesses"), lanes_own_});
  llvm::MDNode* loop = llvm::MDNode::getDistinct(context, {nullptr, parallel});
  loop->replaceOperandWith(0, loop);
  latch->setMetadata(llvm::LLVMContext::MD_loop, loop);
}

}  // namespace shmsim::compiler
