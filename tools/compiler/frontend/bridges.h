// Calls from one calling convention into another.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/CodeGen/CGFunctionInfo.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Function.h>

namespace shmsim::compiler {

// For each of LLVM's parameters that one of the source has become, where in the value it starts.
// The address of a value is one piece.
llvm::SmallVector<std::uint64_t, 2> offsets_of_pieces(const clang::CodeGen::ABIArgInfo& passing,
                                                      const llvm::DataLayout& layout);

// Two generators' views of one function.
struct Conventions {
  const clang::FunctionDecl& declaration;
  clang::CodeGenerator& caller;
  clang::CodeGenerator& callee;
};

// Gives `bridge`, which has the caller's signature, a body that calls `target`.
void build_bridge(llvm::Function& bridge, llvm::Function& target, const Conventions& conventions);

}  // namespace shmsim::compiler
