#include "tools/compiler/host_code/host_polls.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "tools/compiler/host_code/host_order.h"
#include "tools/compiler/lowering/loops.h"

namespace shmsim::compiler {
namespace {

bool downloads(const llvm::CallBase& call) {
  return call.getCalledOperand()->getName() == "aclrtMemcpy";
}

bool gives_other_work(const llvm::CallBase& call) {
  const llvm::StringRef name = call.getCalledOperand()->getName();
  return name.contains("__device_stub__") ||
         (name.contains("acl") && !downloads(call) && call.getCalledFunction() != nullptr &&
          call.getCalledFunction()->isDeclaration());
}

// The variable that holds some bytes, or a pointer to them, or a container of them.
const llvm::Value* variable_behind(const llvm::Value* pointer) {
  const llvm::Value* object = llvm::getUnderlyingObject(pointer);
  const auto* call = llvm::dyn_cast<llvm::CallBase>(object);
  const bool is_part =
      llvm::isa<llvm::LoadInst>(object) || (call != nullptr && call->arg_size() != 0 &&
                                            call->getArgOperand(0)->getType()->isPointerTy());
  return is_part ? variable_behind(llvm::cast<llvm::User>(object)->getOperand(0)) : object;
}

// What the exits of a loop depend on, within it.
class Examined {
 public:
  Examined(const llvm::Loop& loop, const Flow& flow) : loop_(loop), flow_(flow) {
    for (llvm::BasicBlock* block : loop.blocks()) {
      if (loop.isLoopExiting(block)) {
        add_branch(block->getTerminator());
      }
    }
    for (std::size_t next = 0; next < steps_.size(); ++next) {
      follow(*steps_[next]);
    }
  }

  // A download's own result is only its status.
  bool is_decided_by(llvm::CallBase& call) const {
    const auto is_examined = [&](const llvm::Value* argument) {
      return argument->getType()->isPointerTy() && variables_.contains(variable_behind(argument));
    };
    return downloads(call) ? is_examined(call.getArgOperand(0))
                           : steps_.contains(&call) || llvm::any_of(call.args(), is_examined);
  }

 private:
  void add(llvm::Value* value) {
    if (auto* step = llvm::dyn_cast<llvm::Instruction>(value); step && loop_.contains(step)) {
      steps_.insert(step);
    }
  }
  void add_branch(llvm::Instruction* end) {
    if (!llvm::isa<llvm::InvokeInst>(end)) {
      add(end);
    }
  }

  void follow(llvm::Instruction& step) {
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&step)) {
      return add_variable(variable_behind(load->getPointerOperand()));
    }
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&step); call && downloads(*call)) {
      return;
    }
    for (llvm::Value* operand : step.operand_values()) {
      add(operand);
    }
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&step)) {
      llvm::for_each(phi->blocks(),
                     [&](llvm::BasicBlock* from) { add_branch(from->getTerminator()); });
    } else if (llvm::isa<llvm::StoreInst>(step)) {
      llvm::for_each(flow_.controls_of(step.getParent()),
                     [&](llvm::Instruction* end) { add_branch(end); });
    }
  }

  void add_variable(const llvm::Value* variable) {
    if (!variables_.insert(variable).second) {
      return;
    }
    for (llvm::BasicBlock* block : loop_.blocks()) {
      for (llvm::Instruction& step : *block) {
        if (llvm::isa<llvm::StoreInst>(step) && variable_behind(step.getOperand(1)) == variable) {
          add(&step);
        }
      }
    }
  }

  const llvm::Loop& loop_;
  const Flow& flow_;
  Instructions steps_;
  llvm::SmallPtrSet<const llvm::Value*, 8> variables_;
};

void find_polls(llvm::Function& function, const CallsThatReach& downloading,
                const CallsThatReach& working, Instructions& polls) {
  const Flow flow(function);
  for (const llvm::Loop* loop : flow.loops.getLoopsInPreorder()) {
    llvm::SmallVector<llvm::CallBase*> candidates;
    bool works = false;
    for (llvm::BasicBlock* block : loop->blocks()) {
      for (llvm::Instruction& step : *block) {
        works |= working.contains(&step);
        if (downloading.contains(&step)) {
          candidates.push_back(llvm::cast<llvm::CallBase>(&step));
        }
      }
    }
    if (!works && !candidates.empty()) {
      const Examined examined(*loop, flow);
      for (llvm::CallBase* call : candidates) {
        if (examined.is_decided_by(*call)) {
          polls.insert(call);
        }
      }
    }
  }
}

}  // namespace

void show_host_polls(llvm::Module& module) {
  if (module.getFunction("aclrtMemcpy") == nullptr) {
    return;
  }
  const CallsThatReach downloading(module, downloads);
  const CallsThatReach working(module, gives_other_work);
  Instructions polls;
  for (llvm::Function& function : module) {
    if (llvm::any_of(llvm::instructions(function),
                     [&](const llvm::Instruction& step) { return downloading.contains(&step); })) {
      find_polls(function, downloading, working, polls);
    }
  }
  for (llvm::Instruction* poll : polls) {
    for (const auto& [when, step] :
         {std::pair(Watching::before, 1), std::pair(Watching::after, -1)}) {
      Watching builder(*poll, when);
      call_watching_hook(builder, "shmsim_host_polls", {builder.getInt32(step)});
    }
  }
}

}  // namespace shmsim::compiler
