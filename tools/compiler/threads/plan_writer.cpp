#include "tools/compiler/threads/plan_writer.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "shmsim/sweep_abi.h"
#include "tools/compiler/lowering/unset_values.h"

namespace shmsim::compiler {
namespace {

constexpr unsigned kFormElements = 1 + abi::kSweepAxes;
// Far beyond any address or count, and so small that a difference of two does not wrap round.
constexpr unsigned kMostPlannedBits = 61;

bool is_number(const llvm::Type* type) {
  return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

llvm::Value* condition_of(llvm::BasicBlock* block) {
  if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator())) {
    return branch->isConditional() ? branch->getCondition() : nullptr;
  }
  auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block->getTerminator());
  return choice != nullptr ? choice->getCondition() : nullptr;
}

}  // namespace

llvm::StructType* arguments_type(const llvm::Function& function) {
  return llvm::StructType::get(function.getContext(), function.getFunctionType()->params());
}

llvm::Value* load_argument(Builder& builder, llvm::Value* arguments,
                           const llvm::Argument& argument) {
  return builder.CreateLoad(
      argument.getType(), builder.CreateStructGEP(arguments_type(*argument.getParent()), arguments,
                                                  argument.getArgNo()));
}

PlanWriter::PlanWriter(const Outline& outline, const Flow& flow, llvm::Function& plan)
    : outline_(outline),
      flow_(flow),
      plan_(plan),
      builder_(llvm::BasicBlock::Create(plan.getContext(), "", &plan)) {
  builder_.SetInsertPoint(builder_.CreateRetVoid());
}

bool PlanWriter::write() {
  for (const OutlinedAccess& access : outline_.accesses) {
    llvm::BasicBlock* block = access.instruction->getParent();
    values_.push_back(unbounded(linear(access.pointer, block), block));
  }
  values_.push_back(find_room());
  if (llvm::any_of(values_, [](const Planned& value) { return value.form == nullptr; })) {
    return false;
  }
  llvm::append_range(values_, bounds_);
  llvm::Value* next = plan_.getArg(1);
  for (const auto& [form, lowest, highest, block] : values_) {
    builder_.CreateAlignedStore(form, next, llvm::Align(alignof(abi::PlannedValue)));
    next = builder_.CreateConstGEP1_32(builder_.getInt64Ty(), next, kFormElements);
    for (llvm::Value* word :
         {lowest, highest, builder_.CreateZExt(reaches(block), builder_.getInt64Ty())}) {
      builder_.CreateStore(word, next);
      next = builder_.CreateConstGEP1_32(builder_.getInt64Ty(), next, 1);
    }
  }
  return true;
}

bool PlanWriter::is_behind_test(const llvm::BasicBlock* block) const {
  return outline_.is_in_loop(block) && flow_.dominators.dominates(*passed_test_, block);
}

// What it adds to the plan is never used.
bool PlanWriter::is_uniform(llvm::Value* value) {
  const auto steering = steering_;
  const bool found = uniform(value) != nullptr;
  steering_ = steering;
  return found;
}

// ---- Uniform values ----

llvm::Value* PlanWriter::uniform(llvm::Value* value) {
  if (llvm::isa<llvm::Constant>(value)) {
    return value;
  }
  if (const auto [known, is_new] = uniforms_.try_emplace(value); !is_new) {
    return known->second;
  }
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  auto* argument = llvm::dyn_cast<llvm::Argument>(value);
  llvm::Value* found = instruction != nullptr ? repeat(*instruction)
                       : argument != nullptr  ? load_argument(builder_, plan_.getArg(0), *argument)
                                              : nullptr;
  return uniforms_[value] = found;
}

llvm::Value* PlanWriter::repeat(llvm::Instruction& instruction) {
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    return choose(*phi, [&](llvm::Value* value) { return uniform(value); });
  }
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    return repeat_load(*load);
  }
  // Divisions get their guards afterwards.
  const bool divides = instruction.isIntDivRem() && instruction.getType()->isIntegerTy();
  if (is_unset_value(instruction) ||
      !(divides || llvm::isSafeToSpeculativelyExecute(&instruction)) ||
      !llvm::all_of(instruction.operand_values(),
                    [&](llvm::Value* each) { return uniform(each); })) {
    return nullptr;
  }
  llvm::Instruction* copy = instruction.clone();
  for (llvm::Use& operand : copy->operands()) {
    operand.set(uniform(operand.get()));
  }
  copy->dropUBImplyingAttrsAndMetadata();
  copy->dropPoisonGeneratingAnnotations();
  copy->setDebugLoc({});
  return builder_.CreateFreeze(builder_.Insert(copy));
}

llvm::Value* PlanWriter::repeat_load(llvm::LoadInst& load) {
  llvm::Value* pointer = load.getPointerOperand();
  llvm::Value* address = thread_axis_read_by(load) ? nullptr : uniform(pointer);
  if (address == nullptr || load.getPointerAddressSpace() != 0) {
    return nullptr;
  }
  if (is_private(pointer)) {
    if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(
            pointer->stripInBoundsConstantOffsets())) {
      return nullptr;  // Its index may be one that no thread uses.
    }
  } else if (load.getDataLayout().getTypeStoreSize(load.getType()) <= sizeof(std::uint64_t)) {
    address = call_hook(builder_, "shmsim_plannable", builder_.getPtrTy(), {address});
    steering_.insert(&load);
  } else {
    return nullptr;
  }
  return builder_.CreateAlignedLoad(load.getType(), address, llvm::Align(1));
}

// All threads must come the same way.
llvm::Value* PlanWriter::choose(llvm::PHINode& phi, Choices choices) {
  llvm::BasicBlock* block = phi.getParent();
  if (flow_.loops.isLoopHeader(block)) {
    return nullptr;
  }
  const llvm::BasicBlock* fork = flow_.dominators.getNode(block)->getIDom()->getBlock();
  llvm::SmallSetVector<llvm::BasicBlock*, 8> between(pred_begin(block), pred_end(block));
  for (std::size_t next = 0; next < between.size() && phi.getNumIncomingValues() > 1; ++next) {
    if (llvm::Value* condition = condition_of(between[next]); condition && !uniform(condition)) {
      return nullptr;
    }
    if (between[next] != fork) {
      between.insert(pred_begin(between[next]), pred_end(between[next]));
    }
  }
  llvm::Value* chosen = nullptr;
  for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks())) {
    llvm::Value* choice = choices(value);
    if (choice == nullptr) {
      return nullptr;
    }
    chosen =
        chosen == nullptr ? choice : builder_.CreateSelect(takes_edge(from, block), choice, chosen);
  }
  return chosen;
}

llvm::Value* PlanWriter::reaches(llvm::BasicBlock* block) {
  if (llvm::Value* known = reached_.lookup(block)) {
    return known;
  }
  llvm::Value* any = builder_.getInt1(block->isEntryBlock());
  for (llvm::BasicBlock* from : llvm::predecessors(block)) {
    if (!flow_.dominators.dominates(block, from)) {
      any = builder_.CreateOr(takes_edge(from, block), any);
    }
  }
  return reached_[block] = any;
}

llvm::Value* PlanWriter::takes_edge(llvm::BasicBlock* from, llvm::BasicBlock* to) {
  llvm::Value* condition = condition_of(from);
  condition = condition != nullptr ? uniform(condition) : nullptr;
  if (condition == nullptr) {
    return reaches(from);
  }
  llvm::Instruction* fork = from->getTerminator();
  const auto leads_there = [&](const llvm::BasicBlock* next) {
    return builder_.getInt1(next == to);
  };
  llvm::Value* takes = leads_there(fork->getSuccessor(0));
  if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(fork)) {
    for (auto& each : choice->cases()) {
      takes = builder_.CreateSelect(builder_.CreateICmpEQ(condition, each.getCaseValue()),
                                    leads_there(each.getCaseSuccessor()), takes);
    }
  } else {
    takes = builder_.CreateSelect(condition, takes, leads_there(fork->getSuccessor(1)));
  }
  return builder_.CreateAnd(takes, reaches(from));
}

// ---- Linear values ----

llvm::Value* PlanWriter::form_of(llvm::Value* number, unsigned element) {
  if (number->getType()->isPointerTy()) {
    number = builder_.CreatePtrToInt(number, builder_.getInt64Ty());
  }
  auto* type = llvm::FixedVectorType::get(number->getType(), kFormElements);
  return builder_.CreateInsertElement(llvm::Constant::getNullValue(type), number, element);
}

llvm::Value* PlanWriter::splat(llvm::Value* number) {
  return builder_.CreateVectorSplat(kFormElements, number);
}

PlanWriter::Planned PlanWriter::unbounded(llvm::Value* form, llvm::BasicBlock* block) {
  constexpr std::int64_t kMost = std::int64_t{2} << kMostPlannedBits;
  return {form, builder_.getInt64(-kMost), builder_.getInt64(kMost), block};
}

llvm::Value* PlanWriter::widen(llvm::Value* form, bool is_signed, llvm::BasicBlock* block) {
  const unsigned bits =
      std::min(form->getType()->getScalarSizeInBits() - is_signed, kMostPlannedBits);
  llvm::Value* origin = builder_.CreateIntCast(
      builder_.CreateExtractElement(form, std::uint64_t{0}), builder_.getInt64Ty(), is_signed);
  llvm::Value* wide = builder_.CreateInsertElement(
      builder_.CreateSExt(form, form->getType()->getWithNewBitWidth(64)), origin, std::uint64_t{0});
  const std::int64_t end = std::int64_t{1} << bits;
  bounds_.push_back(
      {wide, builder_.getInt64(is_signed ? -end : 0), builder_.getInt64(end - 1), block});
  return wide;
}

llvm::Value* PlanWriter::linear(llvm::Value* value, const llvm::BasicBlock* user) {
  if (!is_number(value->getType())) {
    return nullptr;
  }
  if (llvm::Value* same = uniform(value)) {
    return form_of(same);
  }
  // Behind the loop, each thread has the value of its own last turn.
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr ||
      (outline_.is_in_loop(instruction->getParent()) && !outline_.is_in_loop(user))) {
    return nullptr;
  }
  if (const auto [known, is_new] = forms_.try_emplace(value); !is_new) {
    return known->second;
  }
  llvm::Value* form = derive(*instruction);
  return forms_[value] = form;
}

llvm::Value* PlanWriter::derive(llvm::Instruction& instruction) {
  llvm::BasicBlock* block = instruction.getParent();
  const auto linear_here = [&](llvm::Value* value) { return linear(value, block); };
  if (const auto axis = thread_axis_read_by(instruction)) {
    return form_of(llvm::ConstantInt::get(instruction.getType(), 1), 1 + *axis);
  }
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    return flow_.loops.isLoopHeader(block) ? derive_counter(*phi) : choose(*phi, linear_here);
  }
  if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(&instruction)) {
    llvm::Value* condition = uniform(choice->getCondition());
    llvm::Value* one = linear_here(choice->getTrueValue());
    llvm::Value* other = linear_here(choice->getFalseValue());
    return condition && one && other ? builder_.CreateSelect(condition, one, other) : nullptr;
  }
  if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst, llvm::FreezeInst>(
          instruction) ||
      is_unset_value(instruction)) {
    return nullptr;
  }
  llvm::Value* first = linear_here(instruction.getOperand(0));
  if (first == nullptr) {
    return nullptr;
  }
  llvm::Value* last = instruction.getOperand(instruction.getNumOperands() - 1);
  llvm::Type* type = first->getType()->getWithNewBitWidth(
      instruction.getDataLayout().getTypeSizeInBits(instruction.getType()));
  switch (const unsigned opcode = instruction.getOpcode()) {
    case llvm::Instruction::Add:
    case llvm::Instruction::Sub:
      last = linear_here(last);
      return last ? builder_.CreateBinOp(llvm::Instruction::BinaryOps(opcode), first, last)
                  : nullptr;
    case llvm::Instruction::Mul: {
      const bool last_is_factor = uniform(last) != nullptr;
      llvm::Value* factor = uniform(last_is_factor ? last : instruction.getOperand(0));
      llvm::Value* form = last_is_factor ? first : linear_here(last);
      return factor && form ? builder_.CreateMul(form, splat(factor)) : nullptr;
    }
    case llvm::Instruction::Shl:
      last = uniform(last);
      return last ? builder_.CreateFreeze(builder_.CreateShl(first, splat(last))) : nullptr;
    case llvm::Instruction::GetElementPtr:
      return derive_offset(llvm::cast<llvm::GetElementPtrInst>(instruction), first);
    case llvm::Instruction::SExt:
    case llvm::Instruction::ZExt:
      return builder_.CreateTrunc(widen(first, opcode == llvm::Instruction::SExt, block), type);
    case llvm::Instruction::Freeze:
    case llvm::Instruction::Trunc:
    case llvm::Instruction::PtrToInt:
    case llvm::Instruction::IntToPtr:
      return type->getScalarSizeInBits() <= first->getType()->getScalarSizeInBits()
                 ? builder_.CreateTrunc(first, type)
                 : nullptr;
    default:
      auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction);
      first = operation != nullptr ? derive_division(*operation, first) : nullptr;
      return first != nullptr ? builder_.CreateTrunc(first, type) : nullptr;
  }
}

llvm::Value* PlanWriter::derive_offset(llvm::GetElementPtrInst& element, llvm::Value* base) {
  llvm::MapVector<llvm::Value*, llvm::APInt> indices;
  llvm::APInt offset(64, 0);
  if (!element.collectOffset(element.getDataLayout(), 64, indices, offset)) {
    return nullptr;
  }
  base = builder_.CreateAdd(base, form_of(builder_.getInt(offset)));
  for (const auto& [index, scale] : indices) {
    llvm::Value* form = linear(index, element.getParent());
    if (form == nullptr || form->getType() != base->getType()) {
      return nullptr;
    }
    base = builder_.CreateAdd(base, builder_.CreateMul(form, splat(builder_.getInt(scale))));
  }
  return base;
}

// The origin and each step are divided by themselves. That is right as long as their remainders
// never add up to the divisor, as when the rows of a tensor are whole blocks of threads.
llvm::Value* PlanWriter::derive_division(llvm::BinaryOperator& operation, llvm::Value* dividend) {
  using llvm::Instruction;
  const unsigned opcode = operation.getOpcode();
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1));
  const bool is_signed =
      llvm::is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, opcode);
  llvm::Value* divisor = nullptr;
  if (operation.isIntDivRem() && uniform(operation.getOperand(1)) != nullptr) {
    divisor =
        builder_.CreateIntCast(uniform(operation.getOperand(1)), builder_.getInt64Ty(), is_signed);
  } else if (operation.isShift() && constant != nullptr &&
             constant->getValue().ult(kMostPlannedBits)) {
    divisor = builder_.getInt64(std::uint64_t{1} << constant->getZExtValue());
  } else if (opcode == Instruction::And && constant != nullptr && constant->getValue().isMask()) {
    divisor = builder_.getInt64(constant->getZExtValue() + 1);
  } else {
    return nullptr;
  }
  dividend = widen(dividend, is_signed, operation.getParent());
  bounds_.back().lowest = builder_.getInt64(0);
  llvm::Value* divisors =
      splat(builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, divisor, builder_.getInt64(1)));
  llvm::Value* remainder = builder_.CreateSRem(dividend, divisors);
  llvm::Value* most =
      builder_.CreateBinaryIntrinsic(llvm::Intrinsic::ssub_sat, divisor, builder_.getInt64(1));
  bounds_.push_back({remainder, builder_.getInt64(0), most, operation.getParent()});
  return llvm::is_contained({Instruction::URem, Instruction::SRem, Instruction::And}, opcode)
             ? remainder
             : builder_.CreateSDiv(dividend, divisors);
}

llvm::Value* PlanWriter::derive_counter(llvm::PHINode& counter) {
  llvm::BasicBlock* before = outline_.loop->getLoopPredecessor();
  llvm::Value* start = linear(counter.getIncomingValueForBlock(before), before);
  llvm::Value* step =
      step_to(counter.getIncomingValueForBlock(outline_.loop->getLoopLatch()), counter);
  if (start == nullptr || step == nullptr) {
    return nullptr;
  }
  step = builder_.CreateTrunc(step, start->getType()->getScalarType());
  return builder_.CreateAdd(start, form_of(step, 1 + abi::kTurnAxis));
}

// The uniform amount by which the value is ahead of the counter. Of its 64 bits, only as many count
// as the counter has.
llvm::Value* PlanWriter::step_to(llvm::Value* value, llvm::PHINode& counter) {
  if (value == &counter) {
    return builder_.getInt64(0);
  }
  const llvm::DataLayout& layout = counter.getDataLayout();
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || !is_number(value->getType()) ||
      layout.getTypeSizeInBits(value->getType()) < layout.getTypeSizeInBits(counter.getType())) {
    return nullptr;
  }
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(instruction)) {
    return step_to(instruction->getOperand(0), counter);
  }
  if (auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(instruction)) {
    llvm::Value* step = step_to(element->getPointerOperand(), counter);
    const bool is_even =
        step && llvm::all_of(element->indices(), [&](llvm::Value* each) { return uniform(each); });
    step = is_even ? derive_offset(*element, form_of(step)) : nullptr;
    return step ? builder_.CreateExtractElement(step, std::uint64_t{0}) : nullptr;
  }
  const bool subtracts = instruction->getOpcode() == llvm::Instruction::Sub;
  if (!subtracts && instruction->getOpcode() != llvm::Instruction::Add) {
    return nullptr;
  }
  const unsigned side = subtracts || uniform(instruction->getOperand(1)) ? 1 : 0;
  llvm::Value* amount = uniform(instruction->getOperand(side));
  llvm::Value* step = step_to(instruction->getOperand(1 - side), counter);
  if (amount == nullptr || step == nullptr) {
    return nullptr;
  }
  amount = builder_.CreateSExt(amount, builder_.getInt64Ty());
  return subtracts ? builder_.CreateSub(step, amount) : builder_.CreateAdd(step, amount);
}

// ---- The room ----

PlanWriter::Planned PlanWriter::find_room() {
  const llvm::Loop* loop = outline_.loop;
  for (llvm::BasicBlock* block : outline_.blocks) {
    if (llvm::Value* room = room_at(*block)) {
      return unbounded(room, loop != nullptr ? loop->getHeader() : block);
    }
  }
  return unbounded(loop != nullptr ? nullptr : form_of(builder_.getInt64(1)),
                   outline_.blocks.front());
}

bool PlanWriter::guards_the_work(const llvm::BasicBlockEdge& edge) const {
  if (const llvm::Loop* loop = outline_.loop) {
    return loop->contains(edge.getStart()) && loop->contains(edge.getEnd()) &&
           loop->isLoopExiting(edge.getStart()) &&
           flow_.dominators.dominates(edge.getStart(), loop->getLoopLatch());
  }
  return llvm::all_of(outline_.accesses, [&](const OutlinedAccess& access) {
    return uniforms_.lookup(access.pointer) != nullptr ||
           flow_.dominators.dominates(edge, access.instruction->getParent());
  });
}

llvm::Value* PlanWriter::room_at(llvm::BasicBlock& fork) {
  auto* test = llvm::dyn_cast_or_null<llvm::ICmpInst>(condition_of(&fork));
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(fork.getTerminator());
  if (test == nullptr || branch == nullptr || test->isEquality()) {
    return nullptr;
  }
  const bool stays_if_true = guards_the_work({&fork, branch->getSuccessor(0)});
  if (!(stays_if_true || guards_the_work({&fork, branch->getSuccessor(1)})) ||
      uniform(test) != nullptr) {
    return nullptr;
  }
  const auto stays = stays_if_true ? test->getPredicate() : test->getInversePredicate();
  const unsigned low = llvm::ICmpInst::isLT(stays) || llvm::ICmpInst::isLE(stays) ? 0 : 1;
  llvm::Value* lower = linear(test->getOperand(low), &fork);
  llvm::Value* higher = linear(test->getOperand(1 - low), &fork);
  if (lower == nullptr || higher == nullptr) {
    return nullptr;
  }
  passed_test_.emplace(&fork, branch->getSuccessor(stays_if_true ? 0 : 1));
  lower = widen(lower, test->isSigned(), &fork);
  llvm::Value* room = builder_.CreateSub(widen(higher, test->isSigned(), &fork), lower);
  return builder_.CreateAdd(room,
                            form_of(builder_.getInt64(llvm::CmpInst::isNonStrictPredicate(stays))));
}

}  // namespace shmsim::compiler
