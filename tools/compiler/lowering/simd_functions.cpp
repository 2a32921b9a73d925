#include "tools/compiler/lowering/simd_functions.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tools/compiler/lowering/hooks.h"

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

}  // namespace

void move_simd_functions_to_vector_pipe(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && function.hasFnAttribute(fact::kSimdEntry)) {
      wrap_in_simd_scope(function);
    }
  }
}

}  // namespace shmsim::compiler
