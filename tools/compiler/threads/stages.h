// Writes the functions of a sweep that run threads: see abi::SweepStage.
#pragma once

#include "tools/compiler/lowering/sites.h"
#include "tools/compiler/threads/outline.h"
#include "tools/compiler/threads/plan_writer.h"

namespace shmsim::compiler {

struct Stages {
  llvm::Function* start;
  llvm::Function* turn;   // Null without a loop.
  llvm::Function* dense;  // May be null.
  std::uint32_t common_bytes;
  std::uint32_t own_bytes;
  bool turn_calls_library;
};

// An empty, private function that is compiled as `model` is.
llvm::Function* add_function_beside(llvm::Function& model, llvm::StringRef suffix,
                                    llvm::Type* result, llvm::ArrayRef<llvm::Type*> parameters);

// `pieces` are the blocks whose lanes are recorded, in the order of the outline.
Stages write_stages(const Outline& outline, const Flow& flow,
                    llvm::ArrayRef<llvm::BasicBlock*> pieces, PlanWriter& plan, Sites& sites);

}  // namespace shmsim::compiler
