#include "tools/compiler/lowering/divisions.h"

#include <llvm/IR/InstIterator.h>

#include "tools/compiler/lowering/origins.h"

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
  Origins origins(function, [](const llvm::User& user) { return !llvm::isa<llvm::CmpInst>(user); });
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
  for (llvm::Instruction* instruction : origins.follow()) {
    if (is_simulator_call(*instruction)) {
      origins.report_before(*instruction, llvm::to_vector(instruction->operand_values()),
                            "shmsim_use_division_by_zero");
    }
  }
}

}  // namespace shmsim::compiler
