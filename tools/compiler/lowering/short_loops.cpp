#include "tools/compiler/lowering/short_loops.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {
namespace {

constexpr unsigned kMostTests = 5;  // Of the loop's condition: one more than its turns.
constexpr std::size_t kMostInstructions = 32;

bool is_small_and_plain(const llvm::Loop& loop) {
  std::size_t instructions = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    instructions += block->sizeWithoutDebug();
    if (llvm::any_of(*block, [](const llvm::Instruction& step) { return is_real_call(&step); })) {
      return false;
    }
  }
  return loop.isInnermost() && instructions <= kMostInstructions;
}

}  // namespace

llvm::PreservedAnalyses ShortLoopUnroller::run(llvm::Function& function,
                                               llvm::FunctionAnalysisManager& analyses) {
  llvm::LoopInfo& loops = analyses.getResult<llvm::LoopAnalysis>(function);
  bool changed = false;
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (!is_small_and_plain(*loop)) {
      continue;
    }
    auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
    const unsigned tests = evolution.getSmallConstantTripCount(loop);
    if (tests == 0 || tests > kMostTests) {
      continue;
    }
    auto& dominators = analyses.getResult<llvm::DominatorTreeAnalysis>(function);
    auto& assumptions = analyses.getResult<llvm::AssumptionAnalysis>(function);
    llvm::simplifyLoop(loop, &dominators, &loops, &evolution, &assumptions, nullptr, false);
    llvm::formLCSSA(*loop, dominators, &loops, &evolution);
    llvm::UnrollLoopOptions whole{};
    whole.Count = tests;
    llvm::UnrollLoop(loop, whole, &loops, &evolution, &dominators, &assumptions,
                     &analyses.getResult<llvm::TargetIRAnalysis>(function), nullptr, false);
    changed = true;
  }
  return changed ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

}  // namespace shmsim::compiler
