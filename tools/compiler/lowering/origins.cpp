#include "tools/compiler/lowering/origins.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace shmsim::compiler {

Origins::Origins(llvm::Function& function, Rule inherits)
    : function_(function), inherits_(inherits), none_(Builder(function.getContext()).getInt64(0)) {}

void Origins::add(llvm::Instruction* result, llvm::Value* origin) {
  own_[result] = origin;
  followed_.insert(result);
}

std::vector<llvm::Instruction*> Origins::follow() {
  for (std::size_t next = 0; next < followed_.size(); ++next) {
    for (llvm::User* user : followed_[next]->users()) {
      if (llvm::Instruction* heir = heir_of(*followed_[next], *user)) {
        followed_.insert(heir);
      }
    }
  }
  std::vector<llvm::Instruction*> order;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_)) {
    llvm::append_range(order, llvm::make_pointer_range(*block));
  }
  for (llvm::Instruction* instruction : order) {
    trace(*instruction);
  }
  for (llvm::Instruction* instruction : order) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction); phi && followed_.contains(phi)) {
      for (const auto [value, block] : llvm::zip(phi->incoming_values(), phi->blocks())) {
        llvm::cast<llvm::PHINode>(of(phi))->addIncoming(of(value), block);
      }
    }
  }
  return order;
}

// A variable is followed if only plain loads and stores reach it.
llvm::Instruction* Origins::heir_of(const llvm::Instruction& value, llvm::User& user) const {
  if (llvm::isa<llvm::AllocaInst>(value)) {
    return llvm::dyn_cast<llvm::LoadInst>(&user);
  }
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&user)) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(store->getPointerOperand());
    return variable != nullptr && llvm::isAllocaPromotable(variable) ? variable : nullptr;
  }
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::FreezeInst, llvm::PHINode,
                   llvm::SelectInst, llvm::GetElementPtrInst, llvm::CmpInst>(user) &&
                 inherits_(user)
             ? llvm::cast<llvm::Instruction>(&user)
             : nullptr;
}

llvm::Value* Origins::of(const llvm::Value* value) const {
  llvm::Value* origin = origins_.lookup(value);
  return origin != nullptr ? origin : none_;
}

llvm::Value* Origins::join(Builder& builder, llvm::Value* joined,
                           llvm::ArrayRef<llvm::Value*> values) const {
  for (const llvm::Value* value : values) {
    llvm::Value* origin = of(value);
    if (origin != none_ && origin != joined) {
      joined = joined == nullptr
                   ? origin
                   : builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, joined, origin);
    }
  }
  return joined != nullptr ? joined : none_;
}

void Origins::trace(llvm::Instruction& instruction) {
  Builder builder(&instruction);
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    if (llvm::Value* twin = of(store->getPointerOperand()); llvm::isa<llvm::AllocaInst>(twin)) {
      builder.CreateStore(of(store->getValueOperand()), twin);
    }
  } else if (followed_.contains(&instruction)) {
    llvm::Value* origin = origin_of(builder, instruction);
    origins_[&instruction] = origin;
  }
}

llvm::Value* Origins::origin_of(Builder& builder, llvm::Instruction& instruction) const {
  if (llvm::isa<llvm::AllocaInst>(instruction)) {
    llvm::Value* twin = builder.CreateAlloca(none_->getType());
    builder.CreateStore(none_, twin);
    return twin;
  }
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    return builder.CreateLoad(none_->getType(), of(load->getPointerOperand()));
  }
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    return builder.CreatePHI(none_->getType(), phi->getNumIncomingValues());
  }
  auto* choice = llvm::dyn_cast<llvm::SelectInst>(&instruction);
  if (choice != nullptr && !own_.contains(choice)) {
    return choice->getCondition()->getType()->isVectorTy()
               ? none_
               : builder.CreateSelect(choice->getCondition(), of(choice->getTrueValue()),
                                      of(choice->getFalseValue()));
  }
  return join(builder, own_.lookup(&instruction), llvm::to_vector(instruction.operand_values()));
}

void Origins::report_before(llvm::Instruction& use, llvm::ArrayRef<llvm::Value*> values,
                            llvm::StringRef hook,
                            llvm::function_ref<void(Builder&)> prepare) const {
  Builder builder(&use);
  llvm::Value* origin = join(builder, nullptr, values);
  if (origin != none_) {
    branch_off(builder, builder.CreateIsNotNull(origin));
    if (prepare) {
      prepare(builder);
    }
    call_hook(builder, hook, builder.getVoidTy(),
              {builder.CreateIntToPtr(origin, builder.getPtrTy())});
  }
}

}  // namespace shmsim::compiler
