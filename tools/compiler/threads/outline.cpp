#include "tools/compiler/threads/outline.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <functional>

#include "shmsim/sweep_abi.h"
#include "tools/compiler/lowering/sites.h"
#include "tools/compiler/lowering/stacks.h"

namespace shmsim::compiler {
namespace {

constexpr unsigned kMostOutlinedInstructions = 2000;  // Planning recurs over them.
constexpr std::uint64_t kWidestOutlinedAccess = 512;  // The library takes a longer fill apart.

bool only_computes(const llvm::CallInst& call) {
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call)) {
    return !is_stack_mark(call) &&
           (call.doesNotAccessMemory() || intrinsic->isAssumeLikeIntrinsic());
  }
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || callee->hasFnAttribute(fact::kUser)) {
    return false;
  }
  const auto parameters = callee->getFunctionType()->params();
  const bool is_mathematics_of_c =
      !callee->getName().starts_with("_Z") && !callee->getName().contains("shm") &&
      llvm::any_of(parameters, std::mem_fn(&llvm::Type::isFloatingPointTy)) &&
      llvm::none_of(parameters, std::mem_fn(&llvm::Type::isPointerTy));
  return is_mathematics_of_c ||
         llvm::is_contained({"shmsim::simt::convert_bits", "shmsim::simt::evaluate",
                             "shmsim_exceed_launch_bounds"},
                            name_of(*callee));
}

// `word` is whether the hooks take it as one number. UB's count the others in a way of their own.
bool add_access(Outline& outline, const OutlinedAccess& access, bool word) {
  if (is_private(access.pointer)) {
    return !access.writes ||
           llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(access.pointer, /*MaxLookup=*/0));
  }
  outline.accesses.push_back(access);
  const auto space =
      static_cast<abi::AddressSpace>(access.pointer->getType()->getPointerAddressSpace());
  return access.bytes != 0 && access.bytes <= kWidestOutlinedAccess &&
         (space == abi::AddressSpace::generic || (space == abi::AddressSpace::ub && word));
}

bool add_instruction(Outline& outline, llvm::Instruction& instruction) {
  if (instruction.isVolatile() || instruction.isAtomic()) {
    return false;
  }
  if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
    llvm::Type* type = llvm::getLoadStoreType(&instruction);
    const auto bytes =
        static_cast<std::uint32_t>(instruction.getDataLayout().getTypeStoreSize(type));
    return add_access(
        outline, {&instruction, pointer, bytes, llvm::isa<llvm::StoreInst>(instruction)},
        bytes <= sizeof(std::uint64_t) && !type->isAggregateType() && !type->isVectorTy());
  }
  if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(block->getLength());
    const auto bytes =
        static_cast<std::uint32_t>(length != nullptr ? length->getLimitedValue(UINT32_MAX) : 0);
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block);
    return (copy == nullptr ||
            add_access(outline, {copy, copy->getRawSource(), bytes, false}, false)) &&
           add_access(outline, {block, block->getRawDest(), bytes, true}, false);
  }
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    return only_computes(*call);
  }
  if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    return variable->isStaticAlloca() &&
           *variable->getAllocationSize(variable->getDataLayout()) <= kWidestOutlinedAccess;
  }
  return !llvm::isa<llvm::CallBase, llvm::IndirectBrInst, llvm::VAArgInst>(instruction);
}

}  // namespace

std::optional<Outline> Outline::of(llvm::Function& function, const Flow& flow) {
  const auto loops = flow.loops.getLoopsInPreorder();
  llvm::ReversePostOrderTraversal<llvm::Function*> order(&function);
  Outline outline{.loop = loops.empty() ? nullptr : loops.front(),
                  .blocks = {order.begin(), order.end()},
                  .accesses = {}};
  if (loops.size() > 1 || function.getInstructionCount() > kMostOutlinedInstructions ||
      outline.blocks.size() != function.size() ||
      llvm::containsIrreducibleCFG<llvm::BasicBlock*>(order, flow.loops)) {
    return std::nullopt;
  }
  if (const llvm::Loop* loop = outline.loop) {
    if (loop->getLoopLatch() == nullptr || loop->getLoopPredecessor() == nullptr) {
      return std::nullopt;
    }
    llvm::SmallPtrSet<llvm::BasicBlock*, 16> reached;
    reached.insert(llvm::df_begin(loop->getHeader()), llvm::df_end(loop->getHeader()));
    outline.blocks.clear();
    for (const auto& part : {std::pair(false, false), {true, true}, {true, false}}) {
      llvm::copy_if(order, std::back_inserter(outline.blocks), [&](llvm::BasicBlock* block) {
        return std::pair(reached.contains(block), loop->contains(block)) == part;
      });
    }
  }
  for (llvm::BasicBlock* block : outline.blocks) {
    if (!llvm::all_of(*block,
                      [&](llvm::Instruction& each) { return add_instruction(outline, each); })) {
      return std::nullopt;
    }
  }
  return outline.accesses.size() <= abi::kMostSweptAccesses ? std::optional(outline) : std::nullopt;
}

std::optional<std::uint64_t> register_read_by(const llvm::Value& value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  if (load == nullptr || !is_private(load->getPointerOperand())) {
    return std::nullopt;
  }
  llvm::APInt offset(64, 0);
  const llvm::Value* base = load->getPointerOperand()->stripAndAccumulateConstantOffsets(
      load->getDataLayout(), offset, /*AllowNonInbounds=*/true);
  return llvm::isa<llvm::LoadInst>(base) ? std::optional(offset.getZExtValue()) : std::nullopt;
}

std::optional<unsigned> thread_axis_read_by(const llvm::Value& value) {
  const std::uint64_t offset =
      register_read_by(value).value_or(0) - offsetof(abi::CoreRegisters, thread_index);
  return offset < sizeof abi::CoreRegisters::thread_index
             ? std::optional<unsigned>(offset / sizeof(std::uint32_t))
             : std::nullopt;
}

}  // namespace shmsim::compiler
