#include "tools/compiler/host_code/host_order.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace shmsim::compiler {
namespace {

// What stands in for an address where OpenMP has none.
enum class OpenMpObject : std::uint8_t { start = 1, end, meeting, exclusion };

struct OpenMpCall {
  llvm::StringLiteral prefix;
  OpenMpObject released;
  OpenMpObject acquired;
};

constexpr OpenMpCall kOpenMpCalls[] = {
    {"__kmpc_fork_", OpenMpObject::start, OpenMpObject::end},
    {"__kmpc_omp_task", OpenMpObject::start, OpenMpObject::end},
    {"__kmpc_end_taskgroup", OpenMpObject::start, OpenMpObject::end},
    {"__kmpc_barrier", OpenMpObject::meeting, OpenMpObject::meeting},
    {"__kmpc_cancel_barrier", OpenMpObject::meeting, OpenMpObject::meeting},
    {"__kmpc_copyprivate", OpenMpObject::meeting, OpenMpObject::meeting},
    {"__kmpc_reduce", OpenMpObject::meeting, OpenMpObject::meeting},
    {"__kmpc_end_reduce", OpenMpObject::meeting, OpenMpObject::meeting},
    {"__kmpc_critical", OpenMpObject::exclusion, OpenMpObject::exclusion},
    {"__kmpc_end_critical", OpenMpObject::exclusion, OpenMpObject::exclusion},
    {"__kmpc_ordered", OpenMpObject::exclusion, OpenMpObject::exclusion},
    {"__kmpc_end_ordered", OpenMpObject::exclusion, OpenMpObject::exclusion},
    {"omp_set_lock", OpenMpObject::exclusion, OpenMpObject::exclusion},
    {"omp_unset_lock", OpenMpObject::exclusion, OpenMpObject::exclusion},
};

struct Handover {
  llvm::Instruction* at;
  llvm::Value* released = nullptr;  // Before it.
  llvm::Value* acquired = nullptr;  // After it.
};

llvm::Value* address_for(OpenMpObject object, llvm::LLVMContext& context) {
  Builder builder(context);
  return builder.CreateIntToPtr(builder.getInt64(static_cast<std::uint64_t>(object)),
                                builder.getPtrTy());
}

Handover handover_of_call(llvm::CallBase& call) {
  const llvm::StringRef name = call.getCalledOperand()->getName();
  if (name == "__cxa_guard_acquire" || name == "__cxa_guard_release" || name == "pthread_once") {
    return {&call, call.getArgOperand(0), call.getArgOperand(0)};
  }
  for (const OpenMpCall& known : kOpenMpCalls) {
    if (name.starts_with(known.prefix)) {
      return {&call, address_for(known.released, call.getContext()),
              address_for(known.acquired, call.getContext())};
    }
  }
  return {&call};
}

Handover handover_of(llvm::Instruction& instruction, bool fences) {
  const auto atomic = [&](llvm::Value* word, llvm::AtomicOrdering order) {
    const bool releases =
        instruction.hasAtomicStore() && (fences || llvm::isReleaseOrStronger(order));
    const bool acquires =
        instruction.hasAtomicLoad() && (fences || llvm::isAcquireOrStronger(order));
    return Handover{&instruction, releases ? word : nullptr, acquires ? word : nullptr};
  };
  if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
    return handover_of_call(*call);
  }
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction); load && load->isAtomic()) {
    return atomic(load->getPointerOperand(), load->getOrdering());
  }
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction); store && store->isAtomic()) {
    return atomic(store->getPointerOperand(), store->getOrdering());
  }
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    return atomic(update->getPointerOperand(), update->getOrdering());
  }
  if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    return atomic(exchange->getPointerOperand(), exchange->getMergedOrdering());
  }
  return {&instruction};
}

// A task also ends before the next barrier does.
void show_openmp_body(llvm::Function& function) {
  const auto hook = [&](llvm::Instruction& at, llvm::StringRef name, OpenMpObject object) {
    Watching builder(at, Watching::before);
    call_watching_hook(builder, name, {address_for(object, function.getContext())});
  };
  const bool is_task = function.getName().contains(".omp_task_entry");
  std::vector<llvm::Instruction*> returns;
  for (llvm::BasicBlock& block : function) {
    if (llvm::isa<llvm::ReturnInst>(block.getTerminator())) {
      returns.push_back(block.getTerminator());
    }
  }
  llvm::Instruction& first = *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  hook(first, "shmsim_host_acquire", OpenMpObject::start);
  for (llvm::Instruction* end : returns) {
    hook(*end, "shmsim_host_release", OpenMpObject::end);
    if (is_task) {
      hook(*end, "shmsim_host_release", OpenMpObject::meeting);
    }
  }
  if (is_task) {
    hook(first, "shmsim_host_acquire", OpenMpObject::end);  // It may depend on other tasks.
  }
}

llvm::Instruction* place_after(llvm::Instruction& instruction) {
  auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&instruction);
  return invoke == nullptr ? instruction.getNextNode()
                           : &*llvm::SplitEdge(invoke->getParent(), invoke->getNormalDest())
                                   ->getFirstInsertionPt();
}

}  // namespace

Watching::Watching(llvm::Instruction& instruction, When when)
    : Builder(when == before ? &instruction : place_after(instruction)) {
  SetCurrentDebugLocation(instruction.getDebugLoc());
  branch_off(*this, is_watched(*this));
}

bool has_fences(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
      return llvm::isa<llvm::FenceInst>(instruction);
    });
  });
}

void show_host_order(llvm::Function& function, bool fences) {
  std::vector<Handover> handovers;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const Handover handover = handover_of(instruction, fences);
        handover.released || handover.acquired) {
      handovers.push_back(handover);
    }
  }
  for (const Handover& handover : handovers) {
    if (handover.released != nullptr) {
      Watching builder(*handover.at, Watching::before);
      call_watching_hook(builder, "shmsim_host_release", {handover.released});
    }
    if (handover.acquired != nullptr) {
      Watching builder(*handover.at, Watching::after);
      call_watching_hook(builder, "shmsim_host_acquire", {handover.acquired});
    }
  }
  if (function.getName().contains(".omp_outlined") ||
      function.getName().contains(".omp_task_entry")) {
    show_openmp_body(function);
  }
}

}  // namespace shmsim::compiler
