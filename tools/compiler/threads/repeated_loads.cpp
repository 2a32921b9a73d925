#include "tools/compiler/threads/repeated_loads.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Local.h>

#include "tools/compiler/lowering/sites.h"
#include "tools/compiler/lowering/stacks.h"
#include "tools/compiler/threads/outline.h"

namespace shmsim::compiler {
namespace {

constexpr unsigned kDeepestAddress = 8;
constexpr unsigned kFurthestRepeat = 200;  // In instructions. Both bound the time to compile.

bool are_same(const llvm::Value* one, const llvm::Value* other, unsigned depth = 0) {
  if (one == other) {
    return true;
  }
  const auto* first = llvm::dyn_cast<llvm::Instruction>(one);
  const auto* second = llvm::dyn_cast<llvm::Instruction>(other);
  if (first == nullptr || second == nullptr || !first->isSameOperationAs(second) ||
      depth == kDeepestAddress) {
    return false;
  }
  if (const auto offset = register_read_by(*first)) {
    return offset == register_read_by(*second);
  }
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(first) &&
         llvm::all_of(llvm::zip(first->operand_values(), second->operand_values()),
                      [&](const auto& pair) {
                        return are_same(std::get<0>(pair), std::get<1>(pair), depth + 1);
                      });
}

llvm::Instruction* only_one_before(llvm::Instruction& instruction) {
  if (llvm::Instruction* before = instruction.getPrevNonDebugInstruction()) {
    return before;
  }
  llvm::BasicBlock* before = instruction.getParent()->getSinglePredecessor();
  return before != nullptr ? before->getTerminator() : nullptr;
}

llvm::LoadInst* find_earlier(llvm::LoadInst& load) {
  llvm::Instruction* at = only_one_before(load);
  for (unsigned steps = 0; at != nullptr && steps < kFurthestRepeat; ++steps) {
    if (at->mayWriteToMemory() && !at->isLifetimeStartOrEnd() && !is_stack_mark(*at)) {
      break;
    }
    if (auto* earlier = llvm::dyn_cast<llvm::LoadInst>(at);
        earlier != nullptr && earlier->getType() == load.getType() &&
        are_same(earlier->getPointerOperand(), load.getPointerOperand())) {
      return earlier;
    }
    at = only_one_before(*at);
  }
  return nullptr;
}

}  // namespace

void remove_repeated_loads(llvm::Function& function) {
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (load == nullptr || !load->isSimple() || is_private(load->getPointerOperand())) {
        continue;
      }
      if (llvm::LoadInst* earlier = find_earlier(*load)) {
        llvm::Value* address = load->getPointerOperand();
        load->replaceAllUsesWith(earlier);
        load->eraseFromParent();
        llvm::RecursivelyDeleteTriviallyDeadInstructions(address);
      }
    }
  }
}

}  // namespace shmsim::compiler
