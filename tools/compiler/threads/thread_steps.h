// Lets the simulator count what each SIMT thread runs, so that it can price a warp by its lanes.
#pragma once

#include <llvm/ADT/SetVector.h>

#include "shmsim/thread_abi.h"
#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {

// Before inlining, which may dissolve the functions that threads start in.
void mark_thread_starters(llvm::Module& module, const Options& options);

// After it: whether the function is all that a thread runs, and all functions that threads may run.
bool is_whole_thread(const llvm::Function& function);
llvm::SetVector<const llvm::Function*> find_thread_code(const llvm::Module& module);

// Counted before any instrumentation, and added after all of it.
class ThreadSteps {
 public:
  ThreadSteps(llvm::Function& function, const Sites& sites);

  const abi::ThreadStep* first_step_of(const llvm::BasicBlock* block) const;  // Null if none.
  bool notes_moves_of(const llvm::Loop& loop) const {
    return parting_headers_.contains(loop.getHeader());
  }

  void instrument(Registers& registers) const;

 private:
  struct Step {
    llvm::BasicBlock* block;
    llvm::Instruction* after;  // Null at the start of the block.
    abi::ThreadStep counts;
  };

  void note_loop_moves() const;

  llvm::Function& function_;
  std::vector<Step> steps_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> parting_headers_;  // Of loops where lanes may part.
};

// Of an access or an atomic that has been counted.
abi::ThreadAccess thread_access_of(const llvm::Instruction& instruction);

// Sets shmsim_thread_access around an access or an atomic, before that becomes a hook.
void describe_thread_access(llvm::Instruction& instruction);

}  // namespace shmsim::compiler
