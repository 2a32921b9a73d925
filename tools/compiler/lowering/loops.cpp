#include "tools/compiler/lowering/loops.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tools/compiler/lowering/stacks.h"
#include "tools/compiler/lowering/unset_values.h"

namespace shmsim::compiler {
namespace {

// A tensor on a card does not know where its buffer ends.
bool fetches_buffer_end(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::LoadInst>(instruction) && !instruction.use_empty() &&
         llvm::all_of(instruction.uses(), [](const llvm::Use& use) {
           const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
           return call != nullptr &&
                  call->getCalledOperand()->getName().starts_with("shmsim_ub_") &&
                  use.getOperandNo() + 1 == call->arg_size();
         });
}

// What a compiler for the card would keep in registers or fold into an address.
bool is_free(const llvm::Instruction& instruction) {
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
  return llvm::isa<llvm::PHINode, llvm::CastInst, llvm::GetElementPtrInst, llvm::InsertValueInst,
                   llvm::ExtractValueInst>(instruction) ||
         instruction.isLifetimeStartOrEnd() || instruction.isDebugOrPseudoInst() ||
         is_stack_mark(instruction) || is_unset_value(instruction) ||
         fetches_buffer_end(instruction) || (pointer != nullptr && is_private(pointer)) ||
         (branch != nullptr && branch->isUnconditional());
}

// Each side of a branch is charged as if it ran in half the turns.
std::uint64_t cost_of_turn(const llvm::Loop& loop, const Flow& flow) {
  const llvm::BasicBlock* latch = loop.getLoopLatch();
  std::uint64_t halves = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    if (flow.loops.getLoopFor(block) == &loop) {
      const bool always = latch == nullptr || flow.dominators.dominates(block, latch);
      halves += (always ? 2 : 1) * (block->size() - llvm::count_if(*block, is_free));
    }
  }
  return std::max<std::uint64_t>(halves / 2, 1);
}

llvm::Value* hash_bytes(Builder& builder, llvm::Value* hash, llvm::AllocaInst* variable) {
  const std::uint64_t element =
      variable->getDataLayout().getTypeAllocSize(variable->getAllocatedType());
  llvm::Value* count = builder.CreateZExt(variable->getArraySize(), builder.getInt64Ty());
  return call_hook(builder, "shmsim_hash_bytes", builder.getInt64Ty(),
                   {hash, variable, builder.CreateMul(count, builder.getInt64(element))});
}

// Values are hashed side by side in a scratch struct, which keeps the cold code short.
llvm::Value* hash_values(Builder& builder, llvm::Value* hash, llvm::ArrayRef<llvm::Value*> values) {
  if (values.empty()) {
    return hash;
  }
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* value : values) {
    types.push_back(value->getType());
  }
  auto* layout = llvm::StructType::get(builder.getContext(), types, /*isPacked=*/true);
  llvm::BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  llvm::AllocaInst* scratch = Builder(&entry, entry.begin()).CreateAlloca(layout);
  for (const auto [index, value] : llvm::enumerate(values)) {
    builder.CreateAlignedStore(value, builder.CreateStructGEP(layout, scratch, index),
                               llvm::Align(1));
  }
  return hash_bytes(builder, hash, scratch);
}

llvm::Value* hash_state(Builder& builder, const LoopPlan& loop, const llvm::BasicBlock* latch) {
  llvm::Value* hash = builder.getInt64(0);
  llvm::SmallVector<llvm::Value*> values;
  for (llvm::Instruction* part : loop.state) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(part)) {
      values.push_back(phi->getIncomingValueForBlock(latch));
    } else {
      hash = hash_bytes(builder, hash, llvm::cast<llvm::AllocaInst>(part));
    }
  }
  return hash_values(builder, hash, values);
}

llvm::Value* count_turns(Builder& builder, llvm::BasicBlock* header) {
  llvm::PHINode* before = llvm::PHINode::Create(builder.getInt64Ty(), 2, "turn", header->begin());
  llvm::Value* turn = builder.CreateAdd(before, builder.getInt64(1));
  for (llvm::BasicBlock* from : llvm::predecessors(header)) {
    before->addIncoming(from == builder.GetInsertBlock() ? turn : builder.getInt64(0), from);
  }
  return turn;
}

// Its code is in another file, or unknown.
bool is_opaque(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee == nullptr || (callee->isDeclaration() && callee->hasFnAttribute(fact::kUser));
}

bool reads_clock(const llvm::CallBase& call) {
  return is_opaque(call) || call.getCalledFunction()->getName() == "shmsim_system_cycle";
}

// Any call into the simulator, apart from the clock and accesses that go through the cache.
bool refreshes(const llvm::CallBase& call) {
  if (is_opaque(call)) {
    return true;
  }
  const llvm::StringRef name = call.getCalledFunction()->getName();
  if (name == "shmsim_load") {
    const auto* flags = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(2));
    return flags == nullptr || (flags->getZExtValue() & abi::kBypassCache) != 0;
  }
  return call.getCalledFunction()->isDeclaration() &&
         !llvm::is_contained({"shmsim_store", "shmsim_ub_load", "shmsim_ub_store",
                              "shmsim_system_cycle", "shmsim_block_local"},
                             name);
}

}  // namespace

CallsThatReach::CallsThatReach(const llvm::Module& module,
                               bool (*is_of_kind)(const llvm::CallBase&)) {
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (is_real_call(&instruction) && is_of_kind(llvm::cast<llvm::CallBase>(instruction))) {
        calls_.insert(&instruction);
      }
    }
  }
  for (std::size_t next = 0; next < calls_.size(); ++next) {
    for (const llvm::User* user : calls_[next]->getFunction()->users()) {
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user)) {
        calls_.insert(call);
      }
    }
  }
}

LoopPlanner::LoopPlanner(const llvm::Module& module, const Sites& sites)
    : sites_(sites), clock_reads_(module, reads_clock), refreshes_(module, refreshes) {}

std::vector<LoopPlan> LoopPlanner::plan(llvm::Function& function) const {
  const Flow flow(function);
  std::vector<LoopPlan> plans;
  for (const llvm::Loop* loop : flow.loops.getLoopsInPreorder()) {
    if (!sites_.is_user_code(loop->getStartLoc())) {
      continue;
    }
    LoopPlan& plan = plans.emplace_back();
    plan.header = loop->getHeader();
    loop->getLoopLatches(plan.latches);
    plan.location = loop->getStartLoc();
    plan.cost = cost_of_turn(*loop, flow);
    plan.refreshes = llvm::any_of(loop->blocks(), [&](const llvm::BasicBlock* block) {
      return llvm::any_of(*block, [&](const auto& step) { return refreshes_.contains(&step); });
    });
    plan.deciding = deciding_reads(*loop, flow);
    plan.state = carried_state(*loop, flow);
    if (!plan.deciding.empty()) {
      plan.flags |= abi::kExitReadsMemory;
    }
    if (llvm::any_of(plan.deciding,
                     [&](const auto* read) { return clock_reads_.contains(read); })) {
      plan.flags |= abi::kExitReadsClock;
    }
  }
  return plans;
}

llvm::Instruction* isolate_back_edge(const LoopPlan& loop) {
  // An inner loop's latch may be the outer one's too, but each split moves only its own edges.
  return llvm::SplitBlockPredecessors(loop.header, loop.latches, ".turn")->getTerminator();
}

void instrument_back_edge(const LoopPlan& loop, llvm::Instruction& back_edge, LoopExtras extras,
                          Sites& sites, Registers& registers) {
  Builder builder(&back_edge);
  builder.SetCurrentDebugLocation(loop.location);
  llvm::Value* turn = count_turns(builder, loop.header);
  llvm::Value* budget =
      registers.add(builder, builder.getInt64(-loop.cost), offsetof(abi::CoreRegisters, budget));
  branch_off(builder, builder.CreateIsNeg(budget));

  llvm::Value* state = hash_state(builder, loop, back_edge.getParent());
  if (extras.hash_block_locals) {
    state = call_hook(builder, "shmsim_hash_private_memory", builder.getInt64Ty(), {state});
  }
  llvm::Value* record = emit_record(*back_edge.getModule(), "shmsim.loop",
                                    {sites.record_of(loop.location), builder.getInt32(loop.flags)});
  llvm::Value* frame = builder.CreateIntrinsic(llvm::Intrinsic::frameaddress, {builder.getPtrTy()},
                                               {builder.getInt32(0)});
  sites.announce(builder, registers);
  call_hook(builder, "shmsim_loop_turn", builder.getVoidTy(), {record, turn, state, frame});
  if (extras.yield_thread) {
    call_hook(builder, "shmsim_yield_thread", builder.getVoidTy(), {record, turn});
  }

  // Inlining would move a caller's variables below the frame address, and so out of sight.
  llvm::Function& function = *back_edge.getFunction();
  function.removeFnAttr(llvm::Attribute::AlwaysInline);
  function.addFnAttr(llvm::Attribute::NoInline);
}

void raise_deciding_around(llvm::Instruction& read, abi::Deciding how, Registers& registers) {
  constexpr std::size_t kOffset = offsetof(abi::CoreRegisters, deciding);
  Builder builder(&read);
  // A caller's loop contains this one, so what it says stands.
  llvm::Value* outer = registers.load(builder, builder.getInt32Ty(), kOffset);
  registers.store(builder,
                  builder.CreateSelect(builder.CreateIsNull(outer), builder.getInt32(how), outer),
                  kOffset);
  builder.SetInsertPoint(read.getNextNode());
  registers.store(builder, outer, kOffset);
}

}  // namespace shmsim::compiler
