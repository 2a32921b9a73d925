#include "tools/compiler/threads/thread_steps.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

#include "tools/compiler/lowering/accesses.h"
#include "tools/compiler/lowering/dependence.h"
#include "tools/compiler/lowering/stacks.h"
#include "tools/compiler/lowering/unset_values.h"
#include "tools/compiler/threads/warps.h"

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kRunsInThreads = "shmsim_runs_in_threads";
constexpr llvm::StringLiteral kWholeThread = "shmsim_whole_thread";
// Metadata of an instruction: the part of its abi::ThreadAccess that counting finds.
constexpr llvm::StringLiteral kWait = "shmsim.wait";

// The hardware has 32-bit lanes.
constexpr std::uint32_t kInstructionsOfWideSum = 2;
constexpr std::uint32_t kInstructionsOfWideProduct = 4;
constexpr std::uint32_t kDivisionsInWideOne = 4;
constexpr std::uint32_t kInstructionsOfConstantDivision = 3;

// Without the namespace; for an intrinsic, the C function that it stands for.
llvm::StringRef called_name(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->isDeclaration()) {
    return {};
  }
  return callee->isIntrinsic() ? callee->getName().split('.').second.split('.').first
                               : unqualified(name_of(*callee));
}

bool is_one_of(llvm::StringRef name, std::initializer_list<llvm::StringRef> functions) {
  return llvm::is_contained(functions, name) ||
         (name.consume_back("f") && llvm::is_contained(functions, name));
}

bool is_thread_atomic(const llvm::Instruction& instruction) {
  return called_name(instruction) == "update_word";
}

// What follows it belongs to another stretch of time.
bool ends_step(const llvm::Instruction& instruction) {
  return is_one_of(called_name(instruction), {"wait_for_block", "core_cycles"});
}

// The pointers to UB or GM that it goes through; the one that it reads comes first.
llvm::SmallVector<const llvm::Value*, 2> shared_pointers(const llvm::Instruction& instruction) {
  llvm::SmallVector<const llvm::Value*, 2> pointers;
  if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
    pointers = {pointer};
  } else if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    pointers = {copy->getRawSource(), copy->getRawDest()};
  } else if (const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&instruction)) {
    pointers = {fill->getRawDest()};
  }
  llvm::erase_if(pointers, is_private);
  return pointers;
}

bool may_be_gm(const llvm::Value* pointer) {
  return pointer->getType()->getPointerAddressSpace() == 0 && !is_private(pointer);
}

bool may_wait_for_gm(const llvm::Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    return may_be_gm(load->getPointerOperand());
  }
  if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    return may_be_gm(copy->getRawSource());
  }
  return called_name(instruction) == "shmsim_load" ||
         (is_thread_atomic(instruction) && !instruction.use_empty());
}

// What a compiler for the card keeps in registers, or folds into another instruction.
bool leaves_no_instruction(const llvm::Instruction& instruction) {
  if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    return address->hasAllConstantIndices() || is_private(address);
  }
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
  return llvm::isa<llvm::PHINode, llvm::AllocaInst, llvm::FreezeInst, llvm::ExtractValueInst,
                   llvm::InsertValueInst, llvm::ReturnInst, llvm::LoadInst, llvm::StoreInst,
                   llvm::MemIntrinsic>(instruction) ||
         (instruction.isCast() && instruction.getType()->isFloatingPointTy() ==
                                      instruction.getOperand(0)->getType()->isFloatingPointTy()) ||
         instruction.isLifetimeStartOrEnd() || instruction.isDebugOrPseudoInst() ||
         is_stack_mark(instruction) || is_unset_value(instruction) ||
         (branch != nullptr && branch->isUnconditional());
}

// Returns whether it is more than plain arithmetic.
bool count_slow_work(const llvm::Instruction& instruction, abi::ThreadStep& counts) {
  const llvm::StringRef name = called_name(instruction);
  const bool divides =
      instruction.isIntDivRem() || instruction.getOpcode() == llvm::Instruction::FDiv;
  if (divides && !llvm::isa<llvm::Constant>(instruction.getOperand(1))) {
    counts.divisions += instruction.getType()->isIntegerTy(64) ? kDivisionsInWideOne : 1;
  } else if (is_one_of(name, {"sqrt", "exp", "exp2", "exp10", "log", "log2", "log10"})) {
    ++counts.divisions;
  } else if (is_one_of(name, {"sin", "cos", "tan"})) {
    ++counts.periodic_functions;
  } else if (instruction.getOpcode() == llvm::Instruction::FRem ||
             is_one_of(name, {"evaluate", "pow",   "cbrt",  "hypot",     "expm1",  "log1p",
                              "erf",      "erfc",  "fmod",  "remainder", "remquo", "asin",
                              "acos",     "atan",  "atan2", "sinh",      "cosh",   "tanh",
                              "asinh",    "acosh", "atanh", "lgamma",    "tgamma", "j0",
                              "j1",       "jn",    "y0",    "y1",        "yn"})) {
    ++counts.functions;
  } else {
    return false;
  }
  return true;
}

std::uint32_t instructions_for(const llvm::Instruction& instruction) {
  if (instruction.isIntDivRem()) {
    const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
    return divisor != nullptr && divisor->getValue().isPowerOf2() ? 1
                                                                  : kInstructionsOfConstantDivision;
  }
  if (!instruction.isBinaryOp() || !instruction.getType()->isIntegerTy(64)) {
    return 1;
  }
  return instruction.getOpcode() == llvm::Instruction::Mul ? kInstructionsOfWideProduct
                                                           : kInstructionsOfWideSum;
}

class StepCounter {
 public:
  StepCounter(const Flow& flow, const Sites& sites) : flow_(flow), sites_(sites) {}

  // Instructions come in an order in which each follows its operands.
  void count(llvm::Instruction& instruction, abi::ThreadStep& counts) {
    // Without one it is a library's own work, or fetches the arguments of a thread.
    const llvm::DILocation* users_line = users_call_of(instruction.getDebugLoc());
    const auto pointers = shared_pointers(instruction);
    const llvm::StringRef called = called_name(instruction);
    counts.ub_accesses += pointers.size() - llvm::count_if(pointers, may_be_gm) +
                          is_one_of(called, {"shmsim_ub_load", "shmsim_ub_store"});
    if (users_line != nullptr) {
      note_wait(instruction);
      counts.instructions += pointers.size();
    }
    if (is_hoisted(instruction) || leaves_no_instruction(instruction) ||
        count_slow_work(instruction, counts) || users_line == nullptr) {
      return;
    }
    counts.instructions += users_line == instruction.getDebugLoc().get()
                               ? instructions_for(instruction)
                               : counted_calls_.insert(users_line).second;
  }

  void end_step() {
    depths_.clear();
    waits_ = 0;
  }

 private:
  void note_wait(llvm::Instruction& instruction) {
    std::uint32_t depth = 0;
    for (const llvm::Value* operand : instruction.operands()) {
      depth = std::max(depth, depths_.lookup(operand));
    }
    if (may_wait_for_gm(instruction)) {
      // Past these, numbers start again as in a new step, and so do chains.
      const auto wrapped = [](std::uint32_t count) {
        return static_cast<std::uint8_t>(count % UINT8_MAX + 1);
      };
      const abi::ThreadAccess wait{0, false, wrapped(waits_++), wrapped(depth++)};
      llvm::Constant* word = Builder(&instruction).getInt32(std::bit_cast<std::uint32_t>(wait));
      instruction.setMetadata(
          kWait, llvm::MDNode::get(word->getContext(), llvm::ConstantAsMetadata::get(word)));
    }
    depths_[&instruction] = depth;
  }

  // It is the same in every turn of its loop.
  bool is_hoisted(const llvm::Instruction& instruction) {
    const llvm::Loop* loop = flow_.loops.getLoopFor(instruction.getParent());
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    const bool reads_variable =
        load != nullptr &&
        llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(load->getPointerOperand()));
    if (loop == nullptr || reads_variable || instruction.isTerminator() ||
        llvm::isa<llvm::PHINode, llvm::CallBase, llvm::StoreInst>(instruction) ||
        !llvm::all_of(instruction.operands(), [&](const llvm::Value* operand) {
          return loop->isLoopInvariant(operand) || hoisted_.contains(operand);
        })) {
      return false;
    }
    return hoisted_.insert(&instruction).second;
  }

  const llvm::DILocation* users_call_of(const llvm::DILocation* location) const {
    while (location != nullptr && !sites_.is_user_code(location)) {
      location = location->getInlinedAt();
    }
    return location;
  }

  const Flow& flow_;
  const Sites& sites_;
  std::uint32_t waits_ = 0;
  llvm::DenseMap<const llvm::Value*, std::uint32_t> depths_;
  llvm::DenseSet<const llvm::Value*> hoisted_;
  llvm::DenseSet<const llvm::DILocation*> counted_calls_;
};

// Whether lanes may run different code in one turn, or wait for each other there.
bool lanes_may_part(const llvm::Loop& loop, const Flow& flow,
                    const llvm::DenseSet<const llvm::BasicBlock*>& counted) {
  const auto runs_other_code = [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return (callee != nullptr && !callee->isDeclaration()) || is_warp_call(instruction);
  };
  const llvm::BasicBlock* latch = loop.getLoopLatch();
  return latch == nullptr || !loop.isInnermost() ||
         llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
           return (counted.contains(block) && !flow.dominators.dominates(block, latch)) ||
                  llvm::any_of(*block, runs_other_code);
         });
}

std::uint64_t promised_alignment(const llvm::Instruction& access) {
  if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&access)) {
    const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block);
    return (may_be_gm(block->getRawDest()) ? block->getDestAlign() : copy->getSourceAlign())
        .valueOrOne()
        .value();
  }
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
  return (load != nullptr ? load->getAlign() : llvm::cast<llvm::StoreInst>(access).getAlign())
      .value();
}

llvm::Function* callee_named(llvm::Function& caller, llvm::StringRef name) {
  for (llvm::Instruction& instruction : llvm::instructions(caller)) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
        callee != nullptr && name_of(*callee) == name) {
      return callee;
    }
  }
  return nullptr;
}

// The function that it has the library call for each thread, if any.
llvm::Function* closure_started_by(llvm::Function& function) {
  llvm::Function* maker = callee_named(function, "shmsim::simt::closure_of");
  if (maker == nullptr || callee_named(function, "shmsim::simt::run_threads") == nullptr) {
    return nullptr;
  }
  for (llvm::Instruction& instruction : llvm::instructions(*maker)) {
    if (llvm::isa<llvm::StoreInst>(instruction) &&
        llvm::isa<llvm::Function>(instruction.getOperand(0))) {
      return llvm::cast<llvm::Function>(instruction.getOperand(0));
    }
  }
  return nullptr;
}

}  // namespace

void mark_thread_starters(llvm::Module& module, const Options& options) {
  llvm::SetVector<llvm::Function*> starters;
  for (llvm::Function& function : module) {
    if (options.pure_simt || function.hasFnAttribute(fact::kThreadEntry)) {
      starters.insert(&function);
    }
    // AscendC::ParallelEXE hands over a closure that calls no marked function.
    if (llvm::Function* whole = options.pure_simt && function.hasFnAttribute(fact::kKernel)
                                    ? &function
                                    : closure_started_by(function)) {
      whole->addFnAttr(kWholeThread);
      starters.insert(whole);
    }
  }
  // The chain of callers ends at the closure that the library calls for each thread.
  for (std::size_t next = 0; next < starters.size(); ++next) {
    starters[next]->addFnAttr(kRunsInThreads);
    for (llvm::User* user : starters[next]->users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(user);
          call != nullptr && call->getCalledFunction() == starters[next]) {
        starters.insert(call->getFunction());
      }
    }
  }
}

bool is_whole_thread(const llvm::Function& function) {
  return function.hasFnAttribute(kWholeThread);
}

llvm::SetVector<const llvm::Function*> find_thread_code(const llvm::Module& module) {
  llvm::SetVector<const llvm::Function*> code;
  for (const llvm::Function& function : module) {
    if (function.hasFnAttribute(kRunsInThreads)) {
      code.insert(&function);
    }
  }
  for (std::size_t next = 0; next < code.size(); ++next) {
    for (const llvm::Instruction& instruction : llvm::instructions(*code[next])) {
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call != nullptr && call->getCalledFunction() != nullptr) {
        code.insert(call->getCalledFunction());
      }
    }
  }
  return code;
}

ThreadSteps::ThreadSteps(llvm::Function& function, const Sites& sites) : function_(function) {
  const Flow flow(function);
  StepCounter counter(flow, sites);
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    steps_.push_back({block, nullptr, {}});
    for (llvm::Instruction& instruction : *block) {
      counter.count(instruction, steps_.back().counts);
      if (ends_step(instruction)) {
        counter.end_step();
        steps_.push_back({block, &instruction, {}});
      }
    }
    counter.end_step();
  }
  std::erase_if(steps_, [](const Step& step) {
    const abi::ThreadStep& counts = step.counts;
    return (counts.instructions | counts.divisions | counts.functions | counts.periodic_functions |
            counts.ub_accesses) == 0;
  });
  llvm::DenseSet<const llvm::BasicBlock*> counted;
  for (const Step& step : steps_) {
    counted.insert(step.block);
  }
  for (const llvm::Loop* loop : flow.loops.getLoopsInPreorder()) {
    if (lanes_may_part(*loop, flow, counted)) {
      parting_headers_.insert(loop->getHeader());
    }
  }
}

const abi::ThreadStep* ThreadSteps::first_step_of(const llvm::BasicBlock* block) const {
  const auto found = std::ranges::find(steps_, block, &Step::block);
  return found != steps_.end() ? &found->counts : nullptr;
}

// Instrumentation has added blocks to the loops, but has kept their headers.
void ThreadSteps::note_loop_moves() const {
  using Edge = std::pair<llvm::BasicBlock*, llvm::BasicBlock*>;
  const Flow flow(function_);
  llvm::MapVector<Edge, llvm::SmallVector<abi::LoopMove, 2>> moves;
  // An edge leaves loops before it reaches a header.
  auto loops = flow.loops.getLoopsInPreorder();
  const auto parts = [&](const llvm::Loop* loop) {
    return loop != nullptr && parting_headers_.contains(loop->getHeader());
  };
  llvm::erase_if(loops, [&](auto* loop) { return !parts(loop) && !parts(loop->getParentLoop()); });
  for (const llvm::Loop* loop : loops) {
    llvm::SmallVector<Edge> exits;
    loop->getExitEdges(exits);
    for (const Edge& exit : llvm::SmallSetVector<Edge, 4>(exits.begin(), exits.end())) {
      moves[exit].push_back(abi::LoopMove::leaves);
    }
  }
  for (const llvm::Loop* loop : loops) {
    llvm::BasicBlock* header = loop->getHeader();
    for (llvm::BasicBlock* from :
         llvm::SmallSetVector<llvm::BasicBlock*, 4>(pred_begin(header), pred_end(header))) {
      if (!loop->contains(from)) {
        moves[{from, header}].push_back(abi::LoopMove::enters);
      } else if (parts(loop)) {
        moves[{from, header}].push_back(abi::LoopMove::turns);
      }
    }
  }
  for (const auto& [edge, on_edge] : moves) {
    Builder builder(
        llvm::SplitBlockPredecessors(edge.second, edge.first, ".move")->getTerminator());
    for (const abi::LoopMove move : on_edge) {
      call_hook(builder, "shmsim_note_loop_move", builder.getVoidTy(),
                {builder.getInt32(static_cast<std::uint32_t>(move))});
    }
  }
}

void ThreadSteps::instrument(Registers& registers) const {
  for (const auto& [block, after, counts] : steps_) {
    Builder builder(after != nullptr        ? after->getNextNode()
                    : block->isEntryBlock() ? registers.first_use()
                                            : &*block->getFirstInsertionPt());
    const auto words = std::bit_cast<std::array<std::uint32_t, sizeof counts / 4>>(counts);
    llvm::GlobalVariable* record =
        emit_record(*block->getModule(), "shmsim.step",
                    {llvm::ConstantDataArray::get(block->getContext(), words)});
    record->setConstant(false);
    llvm::Value* runs = builder.CreateLoad(builder.getInt32Ty(), record);
    builder.CreateStore(builder.CreateAdd(runs, builder.getInt32(1)), record);
    llvm::Value* turn_bits = builder.CreateConstInBoundsGEP1_32(
        builder.getInt8Ty(), record, offsetof(abi::ThreadStep, turn_bits));
    llvm::Value* turn_bit = builder.CreateLoad(
        builder.getInt32Ty(),
        block->getModule()->getOrInsertGlobal("shmsim_turn_bit", builder.getInt32Ty()));
    builder.CreateStore(
        builder.CreateOr(builder.CreateLoad(builder.getInt32Ty(), turn_bits), turn_bit), turn_bits);
    branch_off(builder, builder.CreateIsNull(runs));
    call_hook(builder, "shmsim_note_step", builder.getVoidTy(), {record});
  }
  note_loop_moves();
}

abi::ThreadAccess thread_access_of(const llvm::Instruction& instruction) {
  abi::ThreadAccess access{};
  if (const llvm::MDNode* wait = instruction.getMetadata(kWait)) {
    access = std::bit_cast<abi::ThreadAccess>(static_cast<std::uint32_t>(
        llvm::mdconst::extract<llvm::ConstantInt>(wait->getOperand(0))->getZExtValue()));
  }
  if (is_thread_atomic(instruction)) {
    access.drops_result = instruction.use_empty();
  } else if (llvm::any_of(shared_pointers(instruction), may_be_gm)) {
    access.alignment = static_cast<std::uint8_t>(
        std::min<std::uint64_t>(promised_alignment(instruction), abi::kWidestThreadAccess));
  }
  return access;
}

void describe_thread_access(llvm::Instruction& instruction) {
  const auto access = std::bit_cast<std::uint32_t>(thread_access_of(instruction));
  if (access == 0) {
    return;
  }
  Builder builder(&instruction);
  llvm::Value* description =
      instruction.getModule()->getOrInsertGlobal("shmsim_thread_access", builder.getInt32Ty());
  builder.CreateAlignedStore(builder.getInt32(access), description, llvm::Align(1));
  builder.SetInsertPoint(instruction.getNextNode());
  builder.CreateAlignedStore(builder.getInt32(0), description, llvm::Align(1));
}

}  // namespace shmsim::compiler
