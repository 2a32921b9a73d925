#include "tools/compiler/threads/warps.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tools/compiler/lowering/dependence.h"
#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {
namespace {

bool is_warp_hook(const llvm::Value& value) { return value.getName().starts_with("shmsim_warp_"); }

bool has_warp_call(const llvm::BasicBlock* block) { return llvm::any_of(*block, is_warp_call); }

void meet_at_back_edges(llvm::Function& function) {
  const Flow flow(function);
  std::vector<std::pair<llvm::BasicBlock*, llvm::SmallVector<llvm::BasicBlock*>>> loops;
  for (const llvm::Loop* loop : flow.loops.getLoopsInPreorder()) {
    if (llvm::any_of(loop->blocks(), has_warp_call)) {
      loop->getLoopLatches(loops.emplace_back(loop->getHeader(), 0).second);
    }
  }
  for (const auto& [header, latches] : loops) {
    llvm::BasicBlock* latch = llvm::SplitBlockPredecessors(header, latches, ".meet");
    latch->getTerminator()->copyMetadata(*latches.front()->getTerminator(),
                                         llvm::LLVMContext::MD_loop);
    Builder builder(latch->getTerminator());
    call_hook(builder, "shmsim_warp_meet", builder.getVoidTy(), {});
  }
}

// A post-order in which a loop's exits come before all of the loop.
void visit_backwards(llvm::BasicBlock* block, const Flow& flow,
                     llvm::SmallPtrSetImpl<llvm::BasicBlock*>& seen,
                     std::vector<llvm::BasicBlock*>& order) {
  if (!seen.insert(block).second) {
    return;
  }
  llvm::SmallVector<llvm::BasicBlock*> next;
  if (flow.loops.isLoopHeader(block)) {
    flow.loops.getLoopFor(block)->getExitBlocks(next);
  }
  llvm::append_range(next, llvm::successors(block));
  for (llvm::BasicBlock* successor : next) {
    visit_backwards(successor, flow, seen, order);
  }
  order.push_back(block);
}

}  // namespace

bool is_warp_call(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && is_warp_hook(*call->getCalledOperand());
}

bool mark_warp_callers(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> callers;
  for (llvm::Function& function : module) {
    if (is_warp_hook(function)) {
      callers.insert(&function);
    }
  }
  for (std::size_t next = 0; next < callers.size(); ++next) {
    for (llvm::User* user : callers[next]->users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(user);
          call != nullptr && call->getCalledFunction() == callers[next]) {
        llvm::Function* caller = call->getFunction();
        caller->removeFnAttr(llvm::Attribute::OptimizeNone);
        caller->removeFnAttr(llvm::Attribute::NoInline);
        caller->addFnAttr(llvm::Attribute::AlwaysInline);
        callers.insert(caller);
      }
    }
  }
  return !callers.empty();
}

void number_warp_calls(llvm::Function& function) {
  if (llvm::none_of(llvm::make_pointer_range(function), has_warp_call)) {
    return;
  }
  meet_at_back_edges(function);
  llvm::SmallPtrSet<llvm::BasicBlock*, 32> seen;
  std::vector<llvm::BasicBlock*> order;
  visit_backwards(&function.getEntryBlock(), Flow(function), seen, order);

  Registers registers(function);
  std::uint32_t position = 0;
  for (llvm::BasicBlock* block : llvm::reverse(order)) {
    for (llvm::Instruction& call : llvm::make_filter_range(*block, is_warp_call)) {
      Builder builder(&call);
      registers.store(builder, builder.getInt32(++position),
                      offsetof(abi::CoreRegisters, warp_position));
    }
  }
}

}  // namespace shmsim::compiler
