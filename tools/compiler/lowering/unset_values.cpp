#include "tools/compiler/lowering/unset_values.h"

#include <llvm/IR/InstIterator.h>

#include "tools/compiler/lowering/origins.h"

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kUnset = "shmsim.unset";

struct Number {
  llvm::Type* type;
  std::uint64_t offset;
};

void find_numbers(llvm::Type* type, std::uint64_t offset, const llvm::DataLayout& layout,
                  llvm::SmallVectorImpl<Number>& numbers) {
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  if (type->isIntOrPtrTy() || type->isFloatingPointTy()) {
    numbers.push_back({type, offset});
  } else if (record != nullptr && record->hasName() && !record->getName().starts_with("union.") &&
             !record->getName().contains(".AscendC::") &&
             !record->getName().contains(".shmsim::")) {
    for (const auto [index, member] : llvm::enumerate(record->elements())) {
      find_numbers(member, offset + layout.getStructLayout(record)->getElementOffset(index), layout,
                   numbers);
    }
  }
}

// Promotion packs neighbouring members into one integer with these, and bit-fields are set so.
bool keeps_members_apart(const llvm::User& user) {
  const unsigned opcode = llvm::cast<llvm::Instruction>(user).getOpcode();
  return opcode != llvm::Instruction::And && opcode != llvm::Instruction::Or;
}

bool is_computed(const llvm::Value* value, unsigned phis = 2) {
  while (const auto* cast = llvm::dyn_cast<llvm::CastInst>(value)) {
    value = cast->getOperand(0);
  }
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(value)) {
    return phis != 0 && llvm::any_of(phi->incoming_values(), [&](const llvm::Value* incoming) {
             return is_computed(incoming, phis - 1);
           });
  }
  const auto* arithmetic = llvm::dyn_cast<llvm::BinaryOperator>(value);
  return llvm::isa<llvm::GetElementPtrInst>(value) ||
         (arithmetic != nullptr && !arithmetic->isShift());
}

llvm::SmallVector<llvm::Value*> values_used_by(llvm::Instruction& instruction) {
  if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
      branch && branch->isConditional()) {
    return {branch->getCondition()};
  }
  llvm::SmallVector<llvm::Value*> values;
  if (is_simulator_call(instruction)) {
    llvm::copy_if(values_given_to(llvm::cast<llvm::CallBase>(instruction)),
                  std::back_inserter(values),
                  [](const llvm::Value* value) { return is_computed(value); });
  }
  return values;
}

}  // namespace

void mark_unset(llvm::Instruction& fill, llvm::AllocaInst& variable) {
  constexpr std::size_t kMostNumbers = 64;
  llvm::SmallVector<Number> numbers;
  find_numbers(variable.getAllocatedType(), 0, fill.getDataLayout(), numbers);
  if (numbers.size() > kMostNumbers) {
    return;
  }
  Builder builder(fill.getNextNode());
  builder.SetCurrentDebugLocation(fill.getDebugLoc());
  for (const auto [type, offset] : numbers) {
    auto* marker = llvm::cast<llvm::Instruction>(builder.CreateFreeze(llvm::UndefValue::get(type)));
    marker->setMetadata(kUnset, llvm::MDNode::get(fill.getContext(), {}));
    builder.CreateAlignedStore(
        marker, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &variable, offset),
        llvm::Align(1));
  }
}

bool is_unset_value(const llvm::Value& value) {
  const auto* marker = llvm::dyn_cast<llvm::FreezeInst>(&value);
  return marker != nullptr && marker->hasMetadata(kUnset);
}

void guard_unset_values(llvm::Function& function, Sites& sites, Registers& registers) {
  Origins origins(function, keeps_members_apart);
  std::vector<llvm::Instruction*> markers;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (is_unset_value(instruction)) {
      markers.push_back(&instruction);
      if (llvm::Constant* site = sites.record_of(instruction.getDebugLoc())) {
        origins.add(&instruction, llvm::ConstantExpr::getPtrToInt(
                                      site, llvm::Type::getInt64Ty(function.getContext())));
      }
    }
  }
  if (markers.empty()) {
    return;
  }
  std::vector<std::pair<llvm::Instruction*, llvm::SmallVector<llvm::Value*>>> uses;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    uses.emplace_back(&instruction, values_used_by(instruction));
  }
  origins.follow();
  for (const auto& [use, values] : uses) {
    const bool has_site = !use->isTerminator();
    origins.report_before(*use, values, "shmsim_use_unset_variable", [&](Builder& builder) {
      if (!has_site) {
        sites.announce(builder, registers);
      }
    });
  }
  for (llvm::Instruction* marker : markers) {
    marker->replaceAllUsesWith(all_ones(marker->getType(), function.getDataLayout()));
    marker->eraseFromParent();
  }
}

}  // namespace shmsim::compiler
