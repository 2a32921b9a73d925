#include "tools/compiler/lowering/simd_functions.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tools/compiler/lowering/dependence.h"
#include "tools/compiler/lowering/hooks.h"
#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {
namespace {

void wrap_in_simd_scope(llvm::Function& function) {
  llvm::Instruction* first = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  Builder builder(first);
  builder.SetCurrentDebugLocation({});
  llvm::Value* scope = call_hook(builder, "shmsim_enter_simd", builder.getInt32Ty(), {});
  llvm::Value* is_skipped = builder.CreateICmpEQ(
      scope, builder.getInt32(static_cast<std::uint32_t>(abi::SimdScope::skipped)));
  for (llvm::BasicBlock& block : function) {
    if (auto* end = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator())) {
      builder.SetInsertPoint(end);
      call_hook(builder, "shmsim_leave_simd", builder.getVoidTy(), {scope});
    }
  }
  if (function.getReturnType()->isVoidTy()) {
    llvm::Instruction* body = llvm::cast<llvm::Instruction>(is_skipped)->getNextNode();
    llvm::ReplaceInstWithInst(
        llvm::SplitBlockAndInsertIfThen(is_skipped, body, /*Unreachable=*/true),
        llvm::ReturnInst::Create(function.getContext()));
  }
}

// A loop that a pragma writes out is no loop on a card.
void note_loop_starts(llvm::Function& function) {
  const Flow flow(function);
  for (const llvm::Loop* loop : flow.loops.getLoopsInPreorder()) {
    if (llvm::BasicBlock* before = loop->getLoopPredecessor();
        before != nullptr && !llvm::getBooleanLoopAttribute(loop, "llvm.loop.unroll.enable") &&
        !llvm::getBooleanLoopAttribute(loop, "llvm.loop.unroll.full")) {
      Builder builder(before->getTerminator());
      call_hook(builder, "shmsim_start_simd_loop", builder.getVoidTy(), {});
    }
  }
}

llvm::Value* count_turns(const llvm::Loop& loop) {
  llvm::BasicBlock* header = loop.getHeader();
  Builder builder(header, header->begin());
  llvm::PHINode* turns = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.SetInsertPoint(header->getFirstInsertionPt());
  llvm::Value* next = builder.CreateAdd(turns, builder.getInt32(1));
  for (llvm::BasicBlock* from : llvm::predecessors(header)) {
    turns->addIncoming(loop.contains(from) ? next : builder.getInt32(0), from);
  }
  return turns;
}

}  // namespace

void lower_loop_turns(llvm::Module& module, Problems& problems) {
  llvm::Function* question = module.getFunction("shmsim_loop_turns");
  if (question == nullptr) {
    return;
  }
  std::map<llvm::Function*, Flow> flows;
  for (llvm::User* user : llvm::to_vector(question->users())) {
    auto* call = llvm::cast<llvm::CallBase>(user);
    llvm::Function* function = call->getFunction();
    const Flow& flow = flows.try_emplace(function, *function).first->second;
    const llvm::Loop* loop = flow.loops.getLoopFor(call->getParent());
    if (loop == nullptr) {
      problems.push_back({place_of(*function),
                          "this function sets an address register outside the body of any loop"});
    }
    auto level = llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
    for (; loop != nullptr && level != 0; --level) {
      loop = loop->getParentLoop();
    }
    call->replaceAllUsesWith(loop != nullptr ? count_turns(*loop)
                                             : llvm::Constant::getNullValue(call->getType()));
    call->eraseFromParent();
  }
}

void move_simd_functions_to_vector_pipe(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> code;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && function.hasFnAttribute(fact::kSimdEntry)) {
      wrap_in_simd_scope(function);
      code.insert(&function);
    }
  }
  for (std::size_t next = 0; next < code.size(); ++next) {
    for (llvm::Instruction& instruction : llvm::instructions(*code[next])) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
          callee != nullptr && !callee->isDeclaration() && callee->hasFnAttribute(fact::kUser)) {
        code.insert(callee);
      }
    }
    note_loop_starts(*code[next]);
  }
}

}  // namespace shmsim::compiler
