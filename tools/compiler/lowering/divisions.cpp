#include "tools/compiler/lowering/divisions.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace shmsim::compiler {
namespace {

bool may_trap(const llvm::Instruction& instruction) {
  if (!instruction.isIntDivRem() || !instruction.getType()->isIntegerTy()) {
    return false;
  }
  const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  return divisor == nullptr || divisor->isZero() || divisor->isMinusOne();
}

std::vector<llvm::Instruction*> divisions_in(llvm::Function& function) {
  std::vector<llvm::Instruction*> divisions;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (may_trap(instruction)) {
      divisions.push_back(&instruction);
    }
  }
  return divisions;
}

// The hooks of a loop are given all that it carries, used or not.
bool uses_arguments(const llvm::Instruction& instruction) {
  const llvm::Function* callee = is_real_call(&instruction)
                                     ? llvm::cast<llvm::CallBase>(instruction).getCalledFunction()
                                     : nullptr;
  return callee != nullptr && callee->isDeclaration() && !callee->hasFnAttribute(fact::kUser) &&
         callee->getName() != "shmsim_loop_turn" && !callee->getName().starts_with("shmsim_hash");
}

// Gives each value that may stem from a division by zero a twin, its origin: the address of that
// division's site, or 0.
class Origins {
 public:
  explicit Origins(llvm::Function& function)
      : function_(function), none_(Builder(function.getContext()).getInt64(0)) {}

  void add(llvm::Instruction* result, llvm::Value* origin) {
    own_[result] = origin;
    followed_.insert(result);
  }

  void follow() {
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
    for (llvm::Instruction* instruction : order) {
      if (uses_arguments(*instruction)) {
        report_before(*instruction);
      }
    }
  }

 private:
  // A variable is followed if only plain loads and stores reach it.
  static llvm::Instruction* heir_of(const llvm::Instruction& value, llvm::User& user) {
    if (llvm::isa<llvm::AllocaInst>(value)) {
      return llvm::dyn_cast<llvm::LoadInst>(&user);
    }
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&user)) {
      auto* variable = llvm::dyn_cast<llvm::AllocaInst>(store->getPointerOperand());
      return variable != nullptr && llvm::isAllocaPromotable(variable) ? variable : nullptr;
    }
    return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::FreezeInst, llvm::PHINode,
                     llvm::SelectInst, llvm::GetElementPtrInst>(user)
               ? llvm::cast<llvm::Instruction>(&user)
               : nullptr;
  }

  llvm::Value* of(const llvm::Value* value) const {
    llvm::Value* origin = origins_.lookup(value);
    return origin != nullptr ? origin : none_;
  }

  llvm::Value* of_operands(Builder& builder, const llvm::Instruction& instruction) const {
    llvm::Value* joined = own_.lookup(&instruction);
    for (const llvm::Value* operand : instruction.operand_values()) {
      llvm::Value* origin = of(operand);
      if (origin != none_ && origin != joined) {
        joined = joined == nullptr
                     ? origin
                     : builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, joined, origin);
      }
    }
    return joined != nullptr ? joined : none_;
  }

  void trace(llvm::Instruction& instruction) {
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

  llvm::Value* origin_of(Builder& builder, llvm::Instruction& instruction) const {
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
    return of_operands(builder, instruction);
  }

  void report_before(llvm::Instruction& call) const {
    Builder builder(&call);
    llvm::Value* origin = of_operands(builder, call);
    if (origin != none_) {
      builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
          builder.CreateIsNotNull(origin), &call, /*Unreachable=*/false,
          llvm::MDBuilder(call.getContext()).createUnlikelyBranchWeights()));
      call_hook(builder, "shmsim_use_division_by_zero", builder.getVoidTy(),
                {builder.CreateIntToPtr(origin, builder.getPtrTy())});
    }
  }

  llvm::Function& function_;
  llvm::Constant* none_;
  llvm::SetVector<llvm::Instruction*> followed_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> own_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> origins_;  // For a variable, another variable.
};

}  // namespace

void freeze_quotients(llvm::Function& function) {
  for (llvm::Instruction* division : divisions_in(function)) {
    auto* frozen = new llvm::FreezeInst(division, "", division->getNextNode());
    frozen->setDebugLoc(division->getDebugLoc());
    division->replaceUsesWithIf(frozen, [&](llvm::Use& use) { return use.getUser() != frozen; });
  }
}

void guard_divisions(llvm::Function& function, Sites& sites) {
  const std::vector<llvm::Instruction*> divisions = divisions_in(function);
  if (divisions.empty()) {
    return;
  }
  Origins origins(function);
  for (llvm::Instruction* division : divisions) {
    Builder builder(division);
    llvm::Type* type = division->getType();
    llvm::Value* divisor = division->getOperand(1);
    llvm::Constant* ones = llvm::Constant::getAllOnesValue(type);
    llvm::Value* is_zero = builder.CreateIsNull(divisor);
    llvm::Value* traps = is_zero;
    if (division->getOpcode() == llvm::Instruction::SDiv ||
        division->getOpcode() == llvm::Instruction::SRem) {
      // The lowest number over -1 wraps round to itself.
      llvm::Value* lowest = builder.getInt(llvm::APInt::getSignMask(type->getIntegerBitWidth()));
      traps = builder.CreateOr(
          traps, builder.CreateAnd(builder.CreateICmpEQ(divisor, ones),
                                   builder.CreateICmpEQ(division->getOperand(0), lowest)));
    }
    division->setOperand(1, builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
    auto* result = llvm::SelectInst::Create(is_zero, ones, division, "", division->getNextNode());
    division->replaceUsesWithIf(result, [&](llvm::Use& use) { return use.getUser() != result; });
    if (llvm::Constant* site = sites.record_of(division->getDebugLoc())) {
      origins.add(result,
                  builder.CreateSelect(is_zero, builder.CreatePtrToInt(site, builder.getInt64Ty()),
                                       builder.getInt64(0)));
    }
  }
  origins.follow();
}

}  // namespace shmsim::compiler
