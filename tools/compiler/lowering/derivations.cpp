#include "tools/compiler/lowering/derivations.h"

#include <llvm/IR/InstIterator.h>

namespace shmsim::compiler {
namespace {

constexpr unsigned kDeepest = 8;

bool holds_pointer(const llvm::Value* number, unsigned depth = 0) {
  if (llvm::isa<llvm::PtrToIntInst>(number)) {
    return true;
  }
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst>(number) && depth < kDeepest &&
         llvm::any_of(
             llvm::cast<llvm::User>(number)->operand_values(),
             [&](const llvm::Value* operand) { return holds_pointer(operand, depth + 1); });
}

// The address that this one is made from in one step, or null. An offset that comes from pointers
// is the distance to another block, and is meant to lead there.
llvm::Value* step_back(llvm::Value* address) {
  if (auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(address)) {
    return llvm::any_of(element->indices(),
                        [](const llvm::Value* index) { return holds_pointer(index); })
               ? nullptr
               : element->getPointerOperand();
  }
  if (llvm::isa<llvm::PtrToIntInst, llvm::IntToPtrInst>(address)) {
    return llvm::cast<llvm::User>(address)->getOperand(0);
  }
  auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(address);
  return sum != nullptr && sum->getOpcode() == llvm::Instruction::Add &&
                 !holds_pointer(sum->getOperand(1))
             ? sum->getOperand(0)
             : nullptr;
}

// The earliest pointer that an address is made from, or null if there is no arithmetic between.
llvm::Value* base_of(llvm::Value* address, bool through_loops = true) {
  llvm::Value* base = nullptr;
  bool has_moved = false;
  llvm::Value* at = address;
  for (llvm::Value* before = step_back(at); before != nullptr; before = step_back(at)) {
    has_moved |= !llvm::isa<llvm::CastInst>(at);
    at = before;
    base = has_moved && at->getType()->isPointerTy() ? at : base;
  }
  auto* phi = llvm::dyn_cast<llvm::PHINode>(at);
  if (through_loops && phi != nullptr && phi->getType()->isPointerTy() &&
      phi->getNumIncomingValues() == 2) {
    for (const unsigned turn : {0, 1}) {
      llvm::Value* first = phi->getIncomingValue(1 - turn);
      if (base_of(phi->getIncomingValue(turn), false) == phi) {
        llvm::Value* earlier = base_of(first, false);
        return earlier != nullptr ? earlier : first;
      }
    }
  }
  return base;
}

bool may_be_in_gm(const llvm::Value* base) {
  return base != nullptr && !llvm::isa<llvm::Constant>(base) &&
         base->getType()->getPointerAddressSpace() == 0 && !is_private(base);
}

// At -O0 a call of the vendor's interface is still one.
bool uses_addresses(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return is_simulator_call(instruction) ||
         (callee != nullptr && !callee->hasFnAttribute(fact::kUser) &&
          callee->getName().contains("aclshmem"));
}

}  // namespace

void show_derivations(llvm::Function& function) {
  using Derivations = llvm::SmallVector<std::pair<llvm::Value*, llvm::Value*>, 2>;
  std::vector<std::pair<llvm::Instruction*, Derivations>> uses;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!uses_addresses(instruction)) {
      continue;
    }
    Derivations derivations;
    for (llvm::Value* address : values_given_to(llvm::cast<llvm::CallBase>(instruction))) {
      if (llvm::Value* base = base_of(address); may_be_in_gm(base)) {
        derivations.emplace_back(base, address);
      }
    }
    if (!derivations.empty()) {
      uses.emplace_back(&instruction, derivations);
    }
  }
  for (const auto& [use, derivations] : uses) {
    Builder builder(use);
    branch_off(builder, is_watched(builder));
    for (const auto& [base, address] : derivations) {
      llvm::Value* pointer = address->getType()->isPointerTy()
                                 ? address
                                 : builder.CreateIntToPtr(address, builder.getPtrTy());
      if (pointer->getType() == base->getType()) {
        call_watching_hook(builder, "shmsim_derive_pointer", {base, pointer});
      }
    }
  }
}

}  // namespace shmsim::compiler
