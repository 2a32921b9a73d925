#include "tools/compiler/lowering/dependence.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <optional>

#include "tools/compiler/lowering/accesses.h"

namespace shmsim::compiler {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;

// Where a pointer points: into `object`, or if `indirect` into what that variable points to.
struct Target {
  explicit Target(const Value* pointer, const llvm::DataLayout& layout)
      : object(llvm::getUnderlyingObject(pointer, 0)) {
    std::int64_t distance = 0;
    if (llvm::GetPointerBaseWithConstantOffset(pointer, distance, layout) == object) {
      offset = distance;
    }
    const auto* load = dyn_cast<llvm::LoadInst>(object);
    if (load != nullptr && isa<llvm::AllocaInst>(load->getPointerOperand())) {
      object = load->getPointerOperand();
      indirect = true;
    }
  }

  bool same_object(const Target& other) const {
    return object == other.object && indirect == other.indirect;
  }
  // Members of a struct are told apart, since a kernel's object holds all its variables.
  bool may_overlap(const Target& other) const {
    return same_object(other) && (!offset || !other.offset || offset == other.offset);
  }

  const Value* object;
  bool indirect = false;
  std::optional<std::int64_t> offset;
};

auto instructions_of(const llvm::Loop& loop) {
  llvm::SmallVector<Instruction*, 64> all;
  for (llvm::BasicBlock* block : loop.blocks()) {
    llvm::append_range(all, llvm::make_pointer_range(*block));
  }
  return all;
}

bool is_output_parameter(const llvm::CallBase& call, const Target& target) {
  const auto* variable = dyn_cast<llvm::AllocaInst>(target.object);
  return variable != nullptr && !target.indirect && !variable->getAllocatedType()->isStructTy() &&
         llvm::any_of(call.args(), [&](const Value* argument) {
           return argument->getType()->isPointerTy() &&
                  target.same_object(Target(argument, call.getDataLayout()));
         });
}

bool may_write(const Instruction& instruction, const Target& target) {
  const llvm::DataLayout& layout = instruction.getDataLayout();
  if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    return target.may_overlap(Target(store->getPointerOperand(), layout));
  }
  if (const auto* block = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    return target.same_object(Target(block->getRawDest(), layout));
  }
  if (!is_real_call(&instruction)) {
    return false;
  }
  const auto& call = llvm::cast<llvm::CallBase>(instruction);
  return is_output_parameter(call, target) ||
         (call.hasStructRetAttr() && target.same_object(Target(call.getArgOperand(0), layout)));
}

Value* without_casts(Value* value) {
  while (auto* cast = dyn_cast<llvm::CastInst>(value)) {
    value = cast->getOperand(0);
  }
  return value;
}

// The value that a variable of the loop has in the next turn, if every turn sets it just once.
Value* next_value(Value* variable, const llvm::Loop& loop, const Flow& flow) {
  const llvm::BasicBlock* latch = loop.getLoopLatch();
  if (latch == nullptr) {
    return nullptr;
  }
  if (auto* phi = dyn_cast<llvm::PHINode>(variable)) {
    return phi->getParent() == loop.getHeader() ? phi->getIncomingValueForBlock(latch) : nullptr;
  }
  const auto* load = dyn_cast<llvm::LoadInst>(variable);
  if (load == nullptr || !isa<llvm::AllocaInst>(load->getPointerOperand())) {
    return nullptr;
  }
  llvm::SmallVector<const llvm::StoreInst*> stores;
  for (const llvm::User* user : load->getPointerOperand()->users()) {
    if (const auto* store = dyn_cast<llvm::StoreInst>(user); store && loop.contains(store)) {
      stores.push_back(store);
    }
  }
  if (stores.size() != 1) {
    return nullptr;
  }
  const llvm::StoreInst* store = stores.front();
  return flow.dominators.dominates(store->getParent(), latch) ? store->getOperand(0) : nullptr;
}

bool same_variable(const Value* left, const Value* right) {
  return left == right ||
         (isa<llvm::LoadInst>(left) && isa<llvm::LoadInst>(right) &&
          llvm::getLoadStorePointerOperand(left) == llvm::getLoadStorePointerOperand(right));
}

// A variable that every turn steps, or arithmetic on one.
bool is_counter(Value* value, const llvm::Loop& loop, const Flow& flow) {
  value = without_casts(value);
  if (auto* arithmetic = dyn_cast<llvm::BinaryOperator>(value)) {
    return loop.contains(arithmetic) && is_counter(arithmetic->getOperand(0), loop, flow);
  }
  Value* next = next_value(value, loop, flow);
  auto* step = next == nullptr ? nullptr : dyn_cast<Instruction>(without_casts(next));
  return step != nullptr && isa<llvm::BinaryOperator, llvm::GetElementPtrInst>(step) &&
         same_variable(without_casts(step->getOperand(0)), value);
}

// The counter, if this compares one with its bound.
Value* counted_operand(Instruction& instruction, const Flow& flow) {
  auto* compare = dyn_cast<llvm::ICmpInst>(&instruction);
  const llvm::Loop& loop = *flow.loops.getLoopFor(instruction.getParent());
  if (compare == nullptr || (compare->isEquality() && compare->getParent() != loop.getHeader())) {
    return nullptr;
  }
  for (Value* operand : compare->operand_values()) {
    if (is_counter(operand, loop, flow)) {
      return operand;
    }
  }
  return nullptr;
}

bool is_assertion(const Instruction& branch) {
  return isa<llvm::BranchInst>(branch) &&
         llvm::any_of(llvm::successors(&branch), [](const llvm::BasicBlock* block) {
           return isa<llvm::UnreachableInst>(block->getTerminator());
         });
}

const Value* source_of(const Instruction& instruction) {
  if (const auto* copy = dyn_cast<llvm::MemTransferInst>(&instruction)) {
    return copy->getRawSource();
  }
  return isa<llvm::LoadInst>(instruction) ? instruction.getOperand(0) : nullptr;
}

// UB pointers are made from integers, so any two may be the same.
bool touches_ub(const Instruction& instruction, bool writes) {
  if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) {
    return call->getCalledOperand()->getName() == (writes ? "shmsim_ub_store" : "shmsim_ub_load");
  }
  const Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
  return pointer != nullptr && isa<llvm::StoreInst>(instruction) == writes &&
         pointer->getType()->getPointerAddressSpace() != 0;
}

// A growing set of a loop's instructions.
class Slice {
 public:
  explicit Slice(const llvm::Loop& loop) : loop_(loop), body_(instructions_of(loop)) {}

  void add(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction != nullptr && loop_.contains(instruction)) {
      members_.insert(instruction);
    }
  }
  void add_operands(Instruction& instruction) {
    for (Value* operand : instruction.operand_values()) {
      add(operand);
    }
  }
  void add_writers(const Value* pointer) {
    const Target target(pointer, loop_.getHeader()->getDataLayout());
    add_if([&](const Instruction& instruction) { return may_write(instruction, target); });
  }
  void add_if(llvm::function_ref<bool(const Instruction&)> wanted) {
    for (Instruction* instruction : body_) {
      if (wanted(*instruction)) {
        members_.insert(instruction);
      }
    }
  }

  // Visits each member once, those that `visit` adds included.
  void close(llvm::function_ref<void(Instruction&)> visit) {
    for (std::size_t next = 0; next < members_.size(); ++next) {
      visit(*members_[next]);
    }
  }

  bool contains(Instruction* instruction) const { return members_.contains(instruction); }

 private:
  const llvm::Loop& loop_;
  llvm::SmallVector<Instruction*, 64> body_;
  Instructions members_;
};

void add_controls(Instruction& instruction, const Flow& flow, Slice& slice) {
  if (auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
    for (llvm::BasicBlock* from : phi->blocks()) {
      slice.add(from->getTerminator());
    }
  } else if (instruction.isTerminator() || instruction.mayWriteToMemory()) {
    for (Instruction* branch : flow.controls_of(instruction.getParent())) {
      slice.add(branch);
    }
  }
}

// Whether every turn writes a scalar variable before it reads it.
bool is_rewritten(const llvm::AllocaInst& variable, const llvm::Loop& loop, const Flow& flow) {
  llvm::SmallVector<const Instruction*> loads;
  llvm::SmallVector<const Instruction*> stores;
  for (const llvm::User* user : variable.users()) {
    const auto* access = llvm::cast<Instruction>(user);
    if (loop.contains(access) && isa<llvm::LoadInst, llvm::StoreInst>(access)) {
      (isa<llvm::LoadInst>(access) ? loads : stores).push_back(access);
    }
  }
  return llvm::isAllocaPromotable(&variable) && llvm::all_of(loads, [&](const Instruction* load) {
           return llvm::any_of(stores, [&](const Instruction* store) {
             return flow.dominators.properlyDominates(store->getParent(), load->getParent()) ||
                    (store->getParent() == load->getParent() && store->comesBefore(load));
           });
         });
}

// Whether a variable's scope spans the loop's back-edge.
bool spans(const llvm::AllocaInst& variable, const llvm::Loop& loop, const Flow& flow) {
  const auto precedes = [&](const Instruction* instruction) {
    return flow.dominators.properlyDominates(instruction->getParent(), loop.getHeader());
  };
  bool scoped = false;
  int open = 0;
  for (const llvm::User* user : variable.users()) {
    if (const auto* marker = dyn_cast<llvm::LifetimeIntrinsic>(user)) {
      scoped = true;
      if (precedes(marker)) {
        open += marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start ? 1 : -1;
      }
    }
  }
  return precedes(&variable) && (!scoped || open > 0);
}

}  // namespace

Flow::Flow(llvm::Function& function) : dominators(function), loops(dominators) {
  if (loops.empty()) {
    return;
  }
  const llvm::PostDominatorTree after(function);
  for (llvm::BasicBlock& block : function) {
    const llvm::DomTreeNode* join = after.getNode(&block)->getIDom();
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
      for (const llvm::DomTreeNode* node = after.getNode(successor);
           node != nullptr && node != join; node = node->getIDom()) {
        controls_[node->getBlock()].push_back(block.getTerminator());
      }
    }
  }
}

llvm::ArrayRef<Instruction*> Flow::controls_of(const llvm::BasicBlock* block) const {
  const auto found = controls_.find(block);
  return found == controls_.end() ? llvm::ArrayRef<Instruction*>() : found->second;
}

Instructions deciding_reads(const llvm::Loop& loop, const Flow& flow) {
  Instructions reads;
  Slice slice(loop);
  slice.add_if([&](const Instruction& instruction) {
    return instruction.isTerminator() && loop.isLoopExiting(instruction.getParent());
  });
  slice.close([&](Instruction& instruction) {
    if (is_assertion(instruction)) {
      return;
    }
    add_controls(instruction, flow, slice);
    const Value* source = source_of(instruction);
    if (source != nullptr ? !is_private(source)
                          : is_real_call(&instruction) || instruction.isAtomic()) {
      reads.insert(&instruction);
    }
    if (touches_ub(instruction, false)) {
      slice.add_if([](const Instruction& other) { return touches_ub(other, true); });
    }
    if (source != nullptr) {
      slice.add_writers(source);
    } else if (Value* counter = counted_operand(instruction, flow)) {
      slice.add(counter);
    } else if (auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
      slice.add(store->getValueOperand());
    } else {
      slice.add_operands(instruction);
    }
  });
  return reads;
}

Instructions carried_state(const llvm::Loop& loop, const Flow& flow) {
  llvm::BasicBlock& header = *loop.getHeader();
  Slice slice(loop);
  slice.add_if([](const Instruction& instruction) {
    return instruction.isTerminator() || is_real_call(&instruction) || instruction.isAtomic() ||
           is_shared_access(instruction);
  });

  // Other code may read and write a variable whose address has got out.
  llvm::SmallPtrSet<const Value*, 16> influential;
  const auto add_variable = [&](const Value* object) {
    if (isa<llvm::AllocaInst>(object) && influential.insert(object).second) {
      slice.add_if([&](const Instruction& instruction) {
        return instruction.mayWriteToMemory() &&
               llvm::any_of(instruction.operand_values(), [&](const Value* operand) {
                 return llvm::getUnderlyingObject(operand, 0) == object;
               });
      });
    }
  };
  llvm::SmallVector<Instruction*> variables;
  for (Instruction& instruction : llvm::instructions(header.getParent())) {
    auto* variable = dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && spans(*variable, loop, flow) &&
        !is_rewritten(*variable, loop, flow)) {
      variables.push_back(variable);
      if (llvm::PointerMayBeCapturedBefore(variable, true, true, header.getTerminator(),
                                           &flow.dominators, true)) {
        add_variable(variable);
      }
    }
  }
  slice.close([&](Instruction& instruction) {
    slice.add_operands(instruction);
    for (const Value* operand : instruction.operand_values()) {
      if (operand->getType()->isPointerTy()) {
        llvm::SmallVector<const Value*> objects;
        llvm::getUnderlyingObjects(operand, objects, nullptr, 0);
        llvm::for_each(objects, add_variable);
      }
    }
  });

  Instructions state;
  for (llvm::PHINode& phi : header.phis()) {
    if (slice.contains(&phi)) {
      state.insert(&phi);
    }
  }
  for (Instruction* variable : variables) {
    if (influential.contains(variable)) {
      state.insert(variable);
    }
  }
  return state;
}

}  // namespace shmsim::compiler
