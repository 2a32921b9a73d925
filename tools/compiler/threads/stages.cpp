#include "tools/compiler/threads/stages.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "shmsim/sweep_abi.h"
#include "tools/compiler/lowering/divisions.h"
#include "tools/compiler/lowering/unset_values.h"
#include "tools/compiler/threads/dense_form.h"

namespace shmsim::compiler {
namespace {

enum StageParameter : unsigned {
  kBlock,  // Those of abi::SweepStage come first.
  kFirstThread,
  kLanes,
  kInTurn,
  kOnce,
  kResumes,  // The lanes go on at the loop's header.
  kIsWhole,  // They are all 32.
  kIsDense,
};

constexpr unsigned kLanesOfWarp = 32;
// Beside longer code the loop over the lanes costs little, and is not worth a second form.
constexpr unsigned kMostInstructionsToCopy = 300;

using Blocks = llvm::SmallPtrSet<llvm::BasicBlock*, 16>;

bool calls_library(const llvm::Instruction& instruction) {
  return is_real_call(&instruction) &&
         llvm::cast<llvm::CallInst>(instruction).getCalledOperand()->getName().contains("shmsim");
}

// `later` are the loop and what follows it.
bool lives_in_one_stage(llvm::AllocaInst& variable, const Blocks& later) {
  llvm::SmallSetVector<llvm::Instruction*, 16> uses;
  uses.insert(&variable);
  for (std::size_t next = 0; next < uses.size(); ++next) {
    if (!llvm::isa<llvm::LoadInst>(uses[next])) {
      for (llvm::User* user : uses[next]->users()) {
        uses.insert(llvm::cast<llvm::Instruction>(user));
      }
    }
  }
  const auto is_later = [&](llvm::Instruction* use) { return later.contains(use->getParent()); };
  return llvm::none_of(uses, is_later) ||
         (llvm::all_of(llvm::drop_begin(uses), is_later) &&
          llvm::any_of(uses, [](llvm::Instruction* use) { return use->isLifetimeStartOrEnd(); }));
}

// One function for both stages: a loop over the lanes, around a copy of the thread's code. Edges to
// the header of the thread's loop lead on to the next lane instead.
class StageWriter {
 public:
  StageWriter(const Outline& outline, PlanWriter& plan)
      : outline_(outline),
        plan_(plan),
        thread_(*outline.blocks.front()->getParent()),
        builder_(thread_.getContext()),
        both_(
            *add_function_beside(thread_, ".lanes", builder_.getInt32Ty(),
                                 {builder_.getPtrTy(), builder_.getInt64Ty(), builder_.getInt32Ty(),
                                  builder_.getPtrTy(), builder_.getPtrTy(), builder_.getInt1Ty(),
                                  builder_.getInt1Ty(), builder_.getInt1Ty()})),
        registers_(both_) {}

  Stages write(llvm::ArrayRef<llvm::BasicBlock*> pieces, const llvm::DominatorTree& dominators,
               Sites& sites) {
    begin_lanes();
    copy_thread();
    guard(sites);
    llvm::stripDebugInfo(both_);
    std::vector<llvm::AllocaInst*> variables;
    for (llvm::Instruction& instruction : llvm::instructions(both_)) {
      if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        variables.push_back(variable);
      }
      make_direct(instruction);
    }
    for (llvm::AllocaInst* variable : variables) {
      variable->moveBefore(entry_->getTerminator());
    }
    const bool has_dense_form =
        thread_.getInstructionCount() <= kMostInstructionsToCopy && DenseForm::can_be_had_of(both_);
    if (has_dense_form) {
      add_dense_form();
    }
    if (outline_.loop != nullptr) {
      cut_loop(variables);
    }
    record_pieces(pieces, dominators);
    end_lanes();
    both_.addFnAttr(llvm::Attribute::AlwaysInline);
    return {specialise(".start", false),
            outline_.loop ? specialise(".turn", true) : nullptr,
            has_dense_form ? specialise_dense() : nullptr,
            common_bytes_,
            own_bytes_,
            turn_calls_library_};
  }

 private:
  llvm::BasicBlock* add_block() { return llvm::BasicBlock::Create(both_.getContext(), "", &both_); }
  template <typename Kind>
  Kind* copy_of(Kind* original) {
    return llvm::cast<Kind>(copies_[original]);
  }
  Builder& at_end_of(llvm::BasicBlock* block) {
    builder_.SetInsertPoint(block->getTerminator());
    builder_.SetCurrentDebugLocation({});
    return builder_;
  }
  llvm::Value* load_from_block(std::size_t offset) {
    Builder entry(entry_->getTerminator());
    return entry.CreateLoad(entry.getPtrTy(), entry.CreateConstGEP1_64(
                                                  entry.getInt8Ty(), both_.getArg(kBlock), offset));
  }

  void begin_lanes() {
    entry_ = add_block();
    lane_ = add_block();
    next_lane_ = add_block();
    done_ = add_block();
    Builder(entry_).CreateBr(lane_);
    Builder(next_lane_).CreateUnreachable();
    Builder(done_).CreateUnreachable();
    builder_.SetInsertPoint(lane_);
    lanes_left_ = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    lanes_left_->addIncoming(both_.getArg(kLanes), entry_);
    count_ = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    count_->addIncoming(builder_.getInt64(0), entry_);
    llvm::Value* first_left =
        builder_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, lanes_left_, builder_.getTrue());
    llvm::Value* lane = builder_.CreateSelect(
        both_.getArg(kIsWhole), count_, builder_.CreateZExt(first_left, builder_.getInt64Ty()));
    lane_bit_ =
        builder_.CreateShl(builder_.getInt32(1), builder_.CreateTrunc(lane, builder_.getInt32Ty()));
    thread_number_ = builder_.CreateNUWAdd(both_.getArg(kFirstThread), lane);
  }

  void copy_thread() {
    llvm::Value* arguments = load_from_block(offsetof(abi::SweptBlock, arguments));
    for (llvm::Argument& argument : thread_.args()) {
      copies_[&argument] = load_argument(at_end_of(entry_), arguments, argument);
    }
    llvm::SmallVector<llvm::BasicBlock*> blocks;
    for (llvm::BasicBlock* block : outline_.blocks) {
      copies_[block] = blocks.emplace_back(llvm::CloneBasicBlock(block, copies_, "", &both_));
    }
    llvm::remapInstructionsInBlocks(blocks, copies_);
    Builder(lane_).CreateBr(blocks.front());
    llvm::SmallVector<llvm::Loop::Edge> exits;
    if (outline_.loop != nullptr) {
      outline_.loop->getExitEdges(exits);
    }
    for (const auto& [from, to] :
         llvm::SmallSetVector<llvm::Loop::Edge, 4>(exits.begin(), exits.end())) {
      exits_.emplace_back(from, llvm::SplitBlockPredecessors(copy_of(to), copy_of(from), ".exit"));
    }
    llvm::Value* indices = load_from_block(offsetof(abi::SweptBlock, thread_indices));
    for (llvm::Instruction& original : llvm::instructions(thread_)) {
      llvm::Instruction* copy = copy_of(&original);
      if (const auto axis = thread_axis_read_by(original)) {
        llvm::Value* index =
            at_end_of(lane_).CreateGEP(llvm::ArrayType::get(builder_.getInt32Ty(), 3), indices,
                                       {thread_number_, builder_.getInt32(*axis)});
        index = builder_.CreateLoad(original.getType(), index);
        copy->replaceAllUsesWith(index);
        thread_indices_.push_back(index);
      } else if (const auto offset = register_read_by(original)) {
        copy->replaceAllUsesWith(registers_.load(at_end_of(entry_), original.getType(), *offset));
      } else if (!original.getType()->isVoidTy() && plan_.is_uniform(&original)) {
        uniform_.insert(copy);
      }
    }
  }

  // The guards look for calls of the simulator, and leave it to those to store the site.
  void guard(Sites& sites) {
    const llvm::FunctionCallee hook = both_.getParent()->getOrInsertFunction(
        "shmsim.access", llvm::FunctionType::get(builder_.getVoidTy(), /*isVarArg=*/true));
    std::vector<llvm::CallInst*> stand_ins;
    for (const OutlinedAccess& access : outline_.accesses) {
      llvm::Instruction* copy = copy_of(access.instruction);
      stand_ins.push_back(Builder(copy).CreateCall(
          hook, llvm::to_vector(llvm::make_filter_range(copy->operand_values(),
                                                        llvm::IsaPred<llvm::Instruction>))));
    }
    guard_unset_values(both_, sites, registers_);
    guard_divisions(both_, sites);
    for (llvm::CallInst* stand_in : stand_ins) {
      stand_in->eraseFromParent();
    }
    for (llvm::Instruction& instruction : llvm::instructions(both_)) {
      if (calls_library(instruction)) {
        Builder builder(&instruction);
        sites.announce(builder, registers_);
      }
    }
  }

  // As the hooks do, it counts on neither the alignment nor the type, and copies bytes that
  // overlap.
  void make_direct(llvm::Instruction& access) {
    if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&access)) {
      block->dropUnknownNonDebugMetadata();
      block->setAttributes({});
      if (llvm::isa<llvm::MemCpyInst>(block)) {
        block->setCalledFunction(llvm::Intrinsic::getDeclaration(
            both_.getParent(), llvm::Intrinsic::memmove,
            {builder_.getPtrTy(), builder_.getPtrTy(), block->getLength()->getType()}));
      }
      return;
    }
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) || access.getParent() == entry_) {
      return;
    }
    access.dropUnknownNonDebugMetadata();
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
    load != nullptr ? load->setAlignment(llvm::Align(1))
                    : llvm::cast<llvm::StoreInst>(access).setAlignment(llvm::Align(1));
    if (uniform_.contains(&access)) {
      access.setMetadata(llvm::LLVMContext::MD_invariant_load,
                         llvm::MDNode::get(both_.getContext(), {}));
    }
    llvm::Use& pointer = access.getOperandUse(load != nullptr ? 0 : 1);
    if (pointer->getType()->getPointerAddressSpace() != 0) {
      llvm::Value* ub =
          registers_.load(at_end_of(entry_), builder_.getPtrTy(), offsetof(abi::CoreRegisters, ub));
      Builder builder(&access);
      pointer.set(builder.CreatePtrAdd(ub, builder.CreatePtrToInt(pointer, builder.getInt64Ty())));
    }
  }

  void add_dense_form() {
    for (llvm::Value* load : thread_indices_) {
      dense_.mark_as_lanes_own(load);
    }
    auto* rows = llvm::cast<llvm::Instruction>(load_from_block(offsetof(abi::SweptBlock, rows)));
    dense_.add(outline_, plan_, copies_, {both_.getArg(kIsDense), rows, thread_number_});
  }

  llvm::Value* add_lane_set() {
    llvm::Value* set = Builder(entry_, entry_->begin()).CreateAlloca(builder_.getInt32Ty());
    at_end_of(entry_).CreateStore(builder_.getInt32(0), set);
    return set;
  }

  void add_lane_to(llvm::Value* set) {
    builder_.CreateStore(
        builder_.CreateOr(builder_.CreateLoad(builder_.getInt32Ty(), set), lane_bit_), set);
  }

  // What comes from before the loop, and is used in it or behind it.
  std::vector<llvm::Instruction*> values_kept_for(const Blocks& later) {
    const auto is_later = [&](const llvm::Use& use) {
      auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      return later.contains(phi != nullptr ? phi->getIncomingBlock(use) : user->getParent());
    };
    std::vector<llvm::Instruction*> kept;
    for (llvm::Instruction& value : llvm::instructions(both_)) {
      llvm::BasicBlock* block = value.getParent();
      if (block != entry_ && block != lane_ && !later.contains(block) &&
          llvm::any_of(value.uses(), is_later)) {
        kept.push_back(&value);
      }
    }
    return kept;
  }

  void cut_loop(llvm::ArrayRef<llvm::AllocaInst*> variables) {
    enum class Kind : std::uint8_t { common, own, changing, in_memory };
    struct Kept {
      llvm::AllocaInst* variable;
      Kind kind;
      std::uint32_t offset = 0;
    };
    llvm::BasicBlock* header = copy_of(outline_.loop->getHeader());
    const Blocks later(llvm::df_begin(header), llvm::df_end(header));
    turn_calls_library_ = llvm::any_of(
        later, [](llvm::BasicBlock* block) { return llvm::any_of(*block, calls_library); });
    std::vector<Kept> kept;
    for (llvm::AllocaInst* variable : variables) {
      if (!lives_in_one_stage(*variable, later)) {
        kept.push_back({variable, Kind::in_memory});
      }
    }
    for (llvm::Instruction* value : values_kept_for(later)) {
      const Kind kind = uniform_.contains(value) ? Kind::common : Kind::own;
      kept.push_back({llvm::DemoteRegToStack(*value), kind});
    }
    for (llvm::PHINode* phi : llvm::to_vector(llvm::make_pointer_range(header->phis()))) {
      if (llvm::AllocaInst* variable = llvm::DemotePHIToStack(phi)) {
        kept.push_back({variable, Kind::changing});
      }
    }
    for (Kept& value : kept) {
      std::uint32_t& bytes = value.kind == Kind::common ? common_bytes_ : own_bytes_;
      value.offset =
          std::exchange(bytes, bytes + *value.variable->getAllocationSize(both_.getDataLayout()));
    }

    llvm::BasicBlock* pause = add_block();
    llvm::BasicBlock* first_pause = add_block();
    llvm::BasicBlock* resume = add_block();
    for (llvm::BasicBlock* from : llvm::to_vector(llvm::predecessors(header))) {
      from->getTerminator()->replaceSuccessorWith(header, pause);
    }
    Builder(pause).CreateCondBr(both_.getArg(kResumes), next_lane_, first_pause);
    Builder(first_pause).CreateBr(next_lane_);
    Builder(resume).CreateBr(header);
    llvm::Instruction* start = lane_->getTerminator();
    at_end_of(lane_).CreateCondBr(both_.getArg(kResumes), resume, start->getSuccessor(0));
    start->eraseFromParent();

    llvm::Value* common = load_from_block(offsetof(abi::SweptBlock, common_values));
    llvm::Value* own = load_from_block(offsetof(abi::SweptBlock, own_values));
    own = at_end_of(lane_).CreateGEP(llvm::ArrayType::get(builder_.getInt8Ty(), own_bytes_), own,
                                     thread_number_);
    for (const auto& [variable, kind, offset] : kept) {
      const bool is_common = kind == Kind::common;
      llvm::Type* type = variable->getAllocatedType();
      llvm::Value* place =
          at_end_of(is_common ? entry_ : lane_)
              .CreateConstGEP1_32(builder_.getInt8Ty(), is_common ? common : own, offset);
      if (kind == Kind::in_memory) {
        variable->replaceAllUsesWith(place);
        continue;
      }
      llvm::Value* value =
          at_end_of(is_common ? entry_ : resume).CreateAlignedLoad(type, place, llvm::Align(1));
      dense_.mark_as_lanes_own(value);
      at_end_of(resume).CreateStore(value, variable);
      value = at_end_of(kind == Kind::changing ? pause : first_pause).CreateLoad(type, variable);
      value = builder_.CreateAlignedStore(value, place, llvm::Align(1));
      if (!is_common) {
        dense_.mark_as_lanes_own(value);
      }
    }
  }

  // For a piece that all turns pass, those that miss it are few, and so cheaper to note.
  llvm::Value* lanes_that_run(llvm::BasicBlock* piece, const llvm::DominatorTree& dominators) {
    llvm::Value* set = add_lane_set();
    if (!outline_.is_in_loop(piece) ||
        !dominators.dominates(piece, outline_.loop->getLoopLatch())) {
      builder_.SetInsertPoint(copy_of(piece)->getFirstInsertionPt());
      add_lane_to(set);
      return at_end_of(done_).CreateLoad(builder_.getInt32Ty(), set);
    }
    for (const auto& [exiting, exit] : exits_) {
      if (!dominators.dominates(piece, exiting)) {
        at_end_of(exit);
        add_lane_to(set);
      }
    }
    return lanes_without(set);
  }

  // x86-64 chooses between floats without a branch only if nothing else uses the comparison.
  llvm::Value* second_test(llvm::Value* condition) {
    auto* test = llvm::dyn_cast<llvm::FCmpInst>(condition);
    llvm::Type* type = test != nullptr ? test->getOperand(0)->getType() : nullptr;
    if (type == nullptr || !(type->isFloatTy() || type->isDoubleTy())) {
      return condition;
    }
    return builder_.CreateFCmp(test->getPredicate(),
                               builder_.CreateArithmeticFence(test->getOperand(0), type),
                               test->getOperand(1));
  }

  // The side of a branch is noted ahead of it, so that the optimiser may still do away with it.
  llvm::Value* all_if_any_runs(llvm::BasicBlock* piece, const llvm::DominatorTree& dominators) {
    llvm::BasicBlock* before = copy_of(piece)->getSinglePredecessor();
    auto* fork =
        before != nullptr ? llvm::dyn_cast<llvm::BranchInst>(before->getTerminator()) : nullptr;
    llvm::Type* word = builder_.getInt32Ty();
    llvm::Value* lanes = nullptr;
    if (fork != nullptr && fork->isConditional()) {
      llvm::Value* set = add_lane_set();
      llvm::Value* runs = at_end_of(before).CreateXor(second_test(fork->getCondition()),
                                                      fork->getSuccessor(0) != copy_of(piece));
      builder_.CreateStore(
          builder_.CreateOr(builder_.CreateLoad(word, set), builder_.CreateZExt(runs, word)), set);
      lanes = at_end_of(done_).CreateLoad(word, set);
    } else {
      lanes = lanes_that_run(piece, dominators);
    }
    return builder_.CreateSExt(builder_.CreateIsNotNull(lanes), word);
  }

  llvm::Value* lanes_without(llvm::Value* set) {
    llvm::Value* others = at_end_of(done_).CreateLoad(builder_.getInt32Ty(), set);
    return builder_.CreateXor(both_.getArg(kLanes), others);
  }

  void record_pieces(llvm::ArrayRef<llvm::BasicBlock*> pieces,
                     const llvm::DominatorTree& dominators) {
    llvm::Type* word = builder_.getInt32Ty();
    std::uint32_t in_loop = 0;
    for (const auto [index, piece] : llvm::enumerate(pieces)) {
      const bool is_header = outline_.is_in_loop(piece) && piece == outline_.loop->getHeader();
      llvm::Value* lanes = is_header || outline_.has_access(piece)
                               ? lanes_that_run(piece, dominators)
                               : all_if_any_runs(piece, dominators);
      if (outline_.is_in_loop(piece)) {
        builder_.CreateStore(lanes,
                             builder_.CreateConstGEP1_32(word, both_.getArg(kInTurn), in_loop++));
      } else {
        llvm::Value* once = builder_.CreateConstGEP1_32(word, both_.getArg(kOnce), index);
        builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(word, once), lanes), once);
      }
    }
  }

  void end_lanes() {
    llvm::Value* ended = add_lane_set();
    for (llvm::BasicBlock& block : both_) {
      if (auto* end = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator())) {
        at_end_of(&block);
        add_lane_to(ended);
        builder_.CreateBr(next_lane_);
        end->eraseFromParent();
      }
    }
    llvm::Value* going_on = outline_.loop != nullptr ? lanes_without(ended) : builder_.getInt32(0);
    next_lane_->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(next_lane_);
    llvm::Value* left =
        builder_.CreateAnd(lanes_left_, builder_.CreateSub(lanes_left_, builder_.getInt32(1)));
    llvm::Value* count = builder_.CreateNUWAdd(count_, builder_.getInt64(1));
    llvm::Value* is_last = builder_.CreateSelect(
        both_.getArg(kIsWhole), builder_.CreateICmpEQ(count, builder_.getInt64(kLanesOfWarp)),
        builder_.CreateIsNull(left));
    dense_.mark_loop_over_lanes(builder_.CreateCondBr(is_last, done_, lane_));
    lanes_left_->addIncoming(left, next_lane_);
    count_->addIncoming(count, next_lane_);
    done_->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(done_);
    builder_.CreateRet(going_on);
  }

  llvm::Function* add_stage(llvm::StringRef suffix) {
    llvm::Function* stage =
        add_function_beside(thread_, suffix, both_.getReturnType(),
                            both_.getFunctionType()->params().take_front(kResumes));
    llvm::BasicBlock::Create(both_.getContext(), "", stage);
    return stage;
  }

  void run_lanes(Builder& builder, bool resumes, bool is_whole, bool is_dense = false) {
    llvm::SmallVector<llvm::Value*> arguments(
        llvm::make_pointer_range(builder.GetInsertBlock()->getParent()->args()));
    arguments.append(
        {builder.getInt1(resumes), builder.getInt1(is_whole), builder.getInt1(is_dense)});
    builder.CreateRet(builder.CreateCall(&both_, arguments));
  }

  llvm::Function* specialise_dense() {
    llvm::Function* stage = add_stage(".dense");
    Builder builder(&stage->getEntryBlock());
    run_lanes(builder, outline_.loop != nullptr, /*is_whole=*/true, /*is_dense=*/true);
    return stage;
  }

  llvm::Function* specialise(llvm::StringRef suffix, bool resumes) {
    llvm::Function* stage = add_stage(suffix);
    Builder builder(&stage->getEntryBlock());
    if (thread_.getInstructionCount() <= kMostInstructionsToCopy &&
        resumes == (outline_.loop != nullptr)) {
      auto* whole = llvm::BasicBlock::Create(both_.getContext(), "", stage);
      auto* some = llvm::BasicBlock::Create(both_.getContext(), "", stage);
      builder.CreateCondBr(builder.CreateICmpEQ(stage->getArg(kLanes), builder.getInt32(~0U)),
                           whole, some);
      builder.SetInsertPoint(whole);
      run_lanes(builder, resumes, /*is_whole=*/true);
      builder.SetInsertPoint(some);
    }
    run_lanes(builder, resumes, /*is_whole=*/false);
    return stage;
  }

  const Outline& outline_;
  PlanWriter& plan_;
  llvm::Function& thread_;
  Builder builder_;
  llvm::Function& both_;
  Registers registers_;
  llvm::ValueToValueMapTy copies_;
  llvm::SmallPtrSet<const llvm::Value*, 32> uniform_;  // Among the copies.
  std::vector<llvm::Value*> thread_indices_;
  DenseForm dense_{both_.getContext()};

  // Where the thread leaves its loop, and a block on that edge in the copy.
  std::vector<llvm::Loop::Edge> exits_;

  llvm::BasicBlock* entry_ = nullptr;
  llvm::BasicBlock* lane_ = nullptr;
  llvm::BasicBlock* next_lane_ = nullptr;
  llvm::BasicBlock* done_ = nullptr;
  llvm::PHINode* lanes_left_ = nullptr;
  llvm::PHINode* count_ = nullptr;
  llvm::Value* lane_bit_ = nullptr;
  llvm::Value* thread_number_ = nullptr;
  std::uint32_t common_bytes_ = 0;
  std::uint32_t own_bytes_ = 0;
  bool turn_calls_library_ = false;
};

}  // namespace

llvm::Function* add_function_beside(llvm::Function& model, llvm::StringRef suffix,
                                    llvm::Type* result, llvm::ArrayRef<llvm::Type*> parameters) {
  auto* function = llvm::Function::createWithDefaultAttr(
      llvm::FunctionType::get(result, parameters, /*isVarArg=*/false),
      llvm::GlobalValue::InternalLinkage, 0, model.getName() + suffix, model.getParent());
  for (const llvm::Attribute& attribute : model.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute() && !attribute.getKindAsString().starts_with("shmsim_")) {
      function->addFnAttr(attribute);
    }
  }
  return function;
}

Stages write_stages(const Outline& outline, const Flow& flow,
                    llvm::ArrayRef<llvm::BasicBlock*> pieces, PlanWriter& plan, Sites& sites) {
  return StageWriter(outline, plan).write(pieces, flow.dominators, sites);
}

}  // namespace shmsim::compiler
