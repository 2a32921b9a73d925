// Gives device code the results and the simulated time on any host that it has on x86-64.
//
// Time is counted in clang's output, which already follows a calling convention: how it packs a
// class into registers decides what is inlined, what folds, and how many instructions remain. So
// device functions call each other by the convention of x86-64 everywhere, which LLVM can compile
// for any CPU. Types keep the host's layout. Once the work is counted, the calls that leave device
// code get bridges to the host's convention. On x86-64 there is nothing to do.
#pragma once

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/Module.h>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

// Its functions are called in this order.
class PortableCode {
 public:
  // Makes one consumer of a pass's, among which is that of the generator.
  std::unique_ptr<clang::ASTConsumer> join(
      clang::CompilerInstance& compiler, std::vector<std::unique_ptr<clang::ASTConsumer>> consumers,
      clang::CodeGenerator& generator);

  // For each function of the generator's module.
  void note(const llvm::Function& function, const clang::FunctionDecl& declaration);

  DeviceCode lower(llvm::Module& module, CoreKind core, const Options& options, Problems& problems);

 private:
  void fit_to_host(llvm::Module& module, CoreKind core);

  clang::CodeGenerator* generator_ = nullptr;
  // It only declares functions. Both are null on x86-64.
  std::unique_ptr<clang::CodeGenerator> host_generator_;
  // The bridges, and the host's forms of the kernels.
  std::unique_ptr<llvm::Module> boundary_;
};

}  // namespace shmsim::compiler
