#include "tools/compiler/lowering/comparisons.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include <optional>

#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {
namespace {

bool returns_word_of_gm(const llvm::Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    return load->getPointerAddressSpace() == 0 && !is_private(load->getPointerOperand());
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || callee->hasFnAttribute(fact::kUser)) {
    return false;
  }
  const llvm::StringRef name = unqualified(name_of(*callee));
  return callee->getName() == "shmsim_load" || name == "get_value" || name == "GetValue" ||
         name == "ReadGmByPassDCache" || (name.starts_with("aclshmem_") && name.ends_with("_g"));
}

bool chooses_branch(const llvm::Value& truth) {
  return llvm::any_of(truth.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::BranchInst>(user) ||
           (llvm::isa<llvm::SelectInst, llvm::BinaryOperator, llvm::PHINode>(user) &&
            llvm::any_of(user->users(), llvm::IsaPred<llvm::BranchInst>));
  });
}

template <typename Cast>
bool pass(llvm::Value*& value) {
  const bool found = value->hasOneUse() && llvm::isa<Cast>(value->user_back());
  value = found ? value->user_back() : value;
  return found;
}

bool follows(const llvm::Value* value, const llvm::Instruction& read) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  return instruction != nullptr && instruction->getParent() == read.getParent() &&
         !instruction->comesBefore(&read);
}

// Whether a value of the read's block can be worked out ahead of the read.
bool is_known_before(const llvm::Value* value, const llvm::Instruction& read, unsigned depth = 0) {
  constexpr unsigned kDeepest = 6;
  if (!follows(value, read)) {
    return true;
  }
  const auto& step = *llvm::cast<llvm::Instruction>(value);
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&step);
  const bool is_safe = load != nullptr ? is_private(load->getPointerOperand())
                                       : llvm::isSafeToSpeculativelyExecute(&step);
  return &step != &read && depth < kDeepest && is_safe &&
         llvm::all_of(
             step.operand_values(),
             [&](const llvm::Value* operand) { return is_known_before(operand, read, depth + 1); });
}

llvm::Value* repeat_before(llvm::Value* value, llvm::Instruction& read) {
  if (!follows(value, read)) {
    return value;
  }
  llvm::Instruction* copy = llvm::cast<llvm::Instruction>(value)->clone();
  for (llvm::Use& operand : copy->operands()) {
    operand.set(repeat_before(operand.get(), read));
  }
  copy->insertBefore(&read);
  return copy;
}

std::optional<ComparedRead> comparison_of(llvm::Instruction& read) {
  llvm::Value* value = &read;
  pass<llvm::TruncInst>(value);
  const unsigned bits = value->getType()->getIntegerBitWidth();
  const bool sign_extends = pass<llvm::SExtInst>(value);
  const bool zero_extends = !sign_extends && pass<llvm::ZExtInst>(value);
  auto* compare = value->hasOneUse() ? llvm::dyn_cast<llvm::ICmpInst>(value->user_back()) : nullptr;
  if (compare == nullptr || compare->getParent() != read.getParent() || !chooses_branch(*compare) ||
      value->getType()->getIntegerBitWidth() > 64 || (sign_extends && compare->isUnsigned())) {
    return std::nullopt;
  }
  const bool is_left = compare->getOperand(0) == value;
  llvm::Value* bound = compare->getOperand(is_left ? 1 : 0);
  if (!is_known_before(bound, read)) {
    return std::nullopt;
  }
  const auto predicate = is_left ? compare->getPredicate() : compare->getSwappedPredicate();
  const bool splits_below = llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isGE(predicate);
  const auto kind = compare->isEquality() ? abi::Comparison::kEqual
                    : splits_below        ? abi::Comparison::kLess
                                          : abi::Comparison::kAtMost;
  const bool is_signed = sign_extends || compare->isSigned();
  return ComparedRead{&read,
                      {kind, static_cast<std::uint8_t>(bits / 8), is_signed && !zero_extends, 0},
                      bound,
                      is_signed};
}

}  // namespace

std::vector<ComparedRead> find_compared_reads(llvm::Function& function) {
  std::vector<ComparedRead> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (instruction.getType()->isIntegerTy() && returns_word_of_gm(instruction)) {
      if (const auto compared = comparison_of(instruction)) {
        found.push_back(*compared);
      }
    }
  }
  return found;
}

void show_comparison(const ComparedRead& compared, Registers& registers) {
  constexpr std::size_t kAt = offsetof(abi::CoreRegisters, comparison);
  llvm::Value* bound = repeat_before(compared.bound, *compared.read);
  Builder builder(compared.read);
  const auto set = [&](std::size_t field, std::uint8_t value) {
    registers.store(builder, builder.getInt8(value), kAt + field);
  };
  set(offsetof(abi::Comparison, kind), compared.comparison.kind);
  set(offsetof(abi::Comparison, bytes), compared.comparison.bytes);
  set(offsetof(abi::Comparison, is_signed), compared.comparison.is_signed ? 1 : 0);
  registers.store(builder,
                  builder.CreateIntCast(bound, builder.getInt64Ty(), compared.bound_is_signed),
                  kAt + offsetof(abi::Comparison, bound));
  builder.SetInsertPoint(compared.read->getNextNode());
  set(offsetof(abi::Comparison, kind), abi::Comparison::kNone);
}

}  // namespace shmsim::compiler
