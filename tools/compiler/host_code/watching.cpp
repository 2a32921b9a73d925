#include "tools/compiler/host_code/watching.h"

#include <llvm/Passes/PassBuilder.h>

#include "tools/compiler/host_code/host_accesses.h"
#include "tools/compiler/host_code/host_order.h"
#include "tools/compiler/host_code/host_polls.h"

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kHostFunction = "shmsim_host_function";

void mark_line_tables(llvm::Module& module) {
  constexpr unsigned kProducerOperand = 1;
  for (llvm::DICompileUnit* unit : module.debug_compile_units()) {
    unit->replaceOperandWith(
        kProducerOperand,
        llvm::MDString::get(module.getContext(), unit->getProducer().str() + abi::kProducerMark));
  }
}

// Loops are still as the program wrote them.
struct BeforeOptimizing : llvm::PassInfoMixin<BeforeOptimizing> {
  static bool isRequired() { return true; }
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*unused*/) {
    mark_line_tables(module);
    for (llvm::Function& function : module) {
      if (!function.isDeclaration()) {
        function.addFnAttr(kHostFunction);
      }
    }
    show_host_polls(module);
    return llvm::PreservedAnalyses::none();
  }
};

// Hooks that come this late hinder no optimisation.
struct AfterOptimizing : llvm::PassInfoMixin<AfterOptimizing> {
  static bool isRequired() { return true; }
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*unused*/) {
    const bool pinned = may_use_pinned_memory(module);
    const bool fences = has_fences(module);
    for (llvm::Function& function : module) {
      if (function.hasFnAttribute(kHostFunction) && !function.isDeclaration()) {
        show_host_accesses(function, pinned);
        show_host_order(function, fences);
      }
    }
    return llvm::PreservedAnalyses::none();
  }
};

}  // namespace

void watch_host_code(llvm::PassBuilder& pipeline) {
  pipeline.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*unused*/) {
        passes.addPass(BeforeOptimizing());
      });
  pipeline.registerOptimizerLastEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*unused*/) {
        passes.addPass(AfterOptimizing());
      });
}

}  // namespace shmsim::compiler
