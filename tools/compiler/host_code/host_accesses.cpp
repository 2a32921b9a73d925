#include "tools/compiler/host_code/host_accesses.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "tools/compiler/host_code/host_order.h"

namespace shmsim::compiler {
namespace {

struct HostAccess {
  llvm::Value* pointer;
  llvm::Value* bytes;
  std::uint32_t flags;
};
using HostAccesses = llvm::SmallVector<HostAccess, 2>;

// Pinned memory is reached through a pointer that a call has handed out, and holds plain data.
bool may_be_pinned(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects);
  return llvm::any_of(objects, [](const llvm::Value* object) {
    const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
    return !llvm::isIdentifiedObject(object) && !llvm::isa<llvm::Constant>(object) &&
           (argument == nullptr || argument->getDereferenceableBytes() == 0);
  });
}

HostAccesses accesses_of(llvm::Instruction& instruction, bool pinned) {
  HostAccesses accesses;
  const auto add = [&](llvm::Value* pointer, llvm::Value* bytes, bool writes) {
    const bool signals = instruction.isVolatile() || instruction.isAtomic();
    if (pointer->getType()->getPointerAddressSpace() == 0 &&
        (signals || (pinned && may_be_pinned(pointer)))) {
      accesses.push_back(
          {pointer, bytes, (writes ? abi::kHostWrites : 0U) | (signals ? abi::kHostSignals : 0U)});
    }
  };
  const auto bytes_of = [&](llvm::Type* type) {
    return Builder(instruction.getContext())
        .getInt64(instruction.getDataLayout().getTypeStoreSize(type));
  };
  if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    add(block->getRawDest(), block->getLength(), true);
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block)) {
      add(copy->getRawSource(), copy->getLength(), false);
    }
  } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
    add(instruction.getOperand(0), bytes_of(instruction.getOperand(1)->getType()), false);
  } else if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
    if (llvm::Type* type = llvm::getLoadStoreType(&instruction);
        instruction.isAtomic() || !type->isPtrOrPtrVectorTy()) {
      add(pointer, bytes_of(type), llvm::isa<llvm::StoreInst>(instruction));
    }
  }
  return accesses;
}

void call_hooks(Builder& builder, const HostAccesses& accesses) {
  for (const auto& [pointer, bytes, flags] : accesses) {
    call_watching_hook(
        builder, "shmsim_host_access",
        {pointer, builder.CreateZExt(bytes, builder.getInt64Ty()), builder.getInt32(flags)});
  }
}

template <typename Test>
bool any_instruction(const llvm::Loop& loop, Test test) {
  return llvm::any_of(loop.blocks(),
                      [&](llvm::BasicBlock* block) { return llvm::any_of(*block, test); });
}

// Tests inside a tight loop would slow it, so it gets a copy with hooks, and one test ahead of
// both.
bool deserves_copy(const llvm::Loop& loop) {
  return loop.isInnermost() && loop.getLoopPredecessor() != nullptr &&
         !any_instruction(loop,
                          [](llvm::Instruction& step) {
                            return is_real_call(&step) || step.isAtomic() || step.isVolatile() ||
                                   step.isEHPad();
                          }) &&
         any_instruction(loop,
                         [](llvm::Instruction& step) { return !accesses_of(step, true).empty(); });
}

// Whether the process is watched, and one of the pointers that the loop starts from may be pinned.
llvm::Value* needs_watching(const llvm::Loop& loop, llvm::Instruction& jump) {
  llvm::SmallSetVector<llvm::Value*, 4> starts;
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& step : *block) {
      for (const HostAccess& access : accesses_of(step, true)) {
        llvm::Value* start = llvm::getUnderlyingObject(access.pointer);
        auto* phi = llvm::dyn_cast<llvm::PHINode>(start);
        starts.insert(phi != nullptr && phi->getParent() == loop.getHeader()
                          ? phi->getIncomingValueForBlock(jump.getParent())
                          : start);
      }
    }
  }
  Builder builder(&jump);
  llvm::Value* watched = is_watched(builder);
  if (!llvm::all_of(starts,
                    [&](const llvm::Value* start) { return loop.isLoopInvariant(start); })) {
    return watched;
  }
  llvm::BasicBlock* before = jump.getParent();
  branch_off(builder, watched);
  llvm::Value* any = builder.getInt32(0);
  for (llvm::Value* start : starts) {
    any = builder.CreateOr(
        call_watching_hook(builder, "shmsim_host_is_pinned", {start}, any->getType()), any);
  }
  llvm::PHINode* needs = Builder(&jump).CreatePHI(builder.getInt1Ty(), 2);
  needs->addIncoming(builder.getFalse(), before);
  needs->addIncoming(builder.CreateIsNotNull(any), builder.GetInsertBlock());
  return needs;
}

// Values leave the loop only through the phis of its exits. Returns the copy's blocks.
llvm::SmallVector<llvm::BasicBlock*> add_watched_copy(const llvm::Loop& loop,
                                                      llvm::BasicBlock& entrance) {
  llvm::Instruction* jump = entrance.getTerminator();
  llvm::Value* watched = needs_watching(loop, *jump);
  llvm::ValueToValueMapTy copies;
  llvm::SmallVector<llvm::BasicBlock*> blocks;
  for (llvm::BasicBlock* block : loop.blocks()) {
    copies[block] =
        blocks.emplace_back(llvm::CloneBasicBlock(block, copies, ".watched", block->getParent()));
  }
  llvm::remapInstructionsInBlocks(blocks, copies);
  for (const auto [block, copy] : llvm::zip(loop.blocks(), blocks)) {
    for (llvm::BasicBlock* next : llvm::successors(block)) {
      if (loop.contains(next)) {
        continue;
      }
      for (llvm::PHINode& phi : next->phis()) {
        llvm::Value* value = phi.getIncomingValueForBlock(block);
        llvm::Value* copied = copies.lookup(value);
        phi.addIncoming(copied != nullptr ? copied : value, copy);
      }
    }
  }
  Builder builder(jump);
  builder.CreateCondBr(watched, blocks.front(), loop.getHeader());
  jump->eraseFromParent();
  for (llvm::BasicBlock* block : blocks) {
    for (llvm::Instruction& step : *block) {
      builder.SetInsertPoint(&step);
      call_hooks(builder, accesses_of(step, true));
    }
  }
  return blocks;
}

using Blocks = llvm::SmallPtrSet<const llvm::BasicBlock*, 16>;

// Returns the blocks that need no tests.
Blocks copy_tight_loops(llvm::Function& function) {
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  std::vector<std::pair<const llvm::Loop*, llvm::BasicBlock*>> chosen;
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (!deserves_copy(*loop)) {
      continue;
    }
    if (llvm::BasicBlock* entrance = llvm::InsertPreheaderForLoop(
            loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false)) {
      chosen.emplace_back(loop, entrance);
    }
  }
  for (const auto& [loop, entrance] : chosen) {
    llvm::formLCSSA(*loops.getLoopFor(loop->getHeader()), dominators, &loops, nullptr);
  }
  Blocks done;
  for (const auto& [loop, entrance] : chosen) {
    const auto copy = add_watched_copy(*loop, *entrance);
    done.insert(copy.begin(), copy.end());
    done.insert(loop->block_begin(), loop->block_end());
  }
  return done;
}

// Its work is nearly all on containers, and would only lengthen the build.
bool is_of_standard_library(const llvm::Function& function) {
  return llvm::any_of(std::array{"_ZNSt", "_ZNKSt", "_ZSt", "_ZN9__gnu_cxx"},
                      [&](const char* prefix) { return function.getName().starts_with(prefix); });
}

}  // namespace

bool may_use_pinned_memory(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    const llvm::StringRef name = function.getName();
    return name.starts_with("aclrtMallocHost") || name.starts_with("aclrtHostRegister") ||
           (name.starts_with("aclrtMem") && name.contains("Async"));
  });
}

void show_host_accesses(llvm::Function& function, bool pinned) {
  pinned &= !is_of_standard_library(function);
  const Blocks done = pinned ? copy_tight_loops(function) : Blocks();
  std::vector<std::pair<llvm::Instruction*, HostAccesses>> found;
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& step : block) {
      if (HostAccesses accesses = accesses_of(step, pinned);
          !accesses.empty() && !done.contains(&block)) {
        found.emplace_back(&step, std::move(accesses));
      }
    }
  }
  for (const auto& [step, accesses] : found) {
    Watching builder(*step, Watching::before);
    call_hooks(builder, accesses);
  }
}

}  // namespace shmsim::compiler
