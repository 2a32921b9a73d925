// Lets the simulator see the loops of user code: to charge their time, to let other cores run, and
// to recognise the ones that poll.
#pragma once

#include "tools/compiler/lowering/dependence.h"
#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {

// All that is learned about a loop before any code changes.
struct LoopPlan {
  llvm::BasicBlock* header = nullptr;
  llvm::SmallVector<llvm::BasicBlock*> latches;
  llvm::DebugLoc location;
  std::uint64_t cost = 0;  // Instructions of one turn, apart from inner loops.
  std::uint32_t flags = 0;
  bool refreshes = false;  // Something in the loop can bring a new value to its reads.
  Instructions deciding;
  Instructions state;
};

// The calls of a module that are of some kind, or that may lead to one.
class CallsThatReach {
 public:
  CallsThatReach(const llvm::Module& module, bool (*is_of_kind)(const llvm::CallBase&));

  bool contains(const llvm::Instruction* instruction) const { return calls_.contains(instruction); }

 private:
  llvm::SetVector<const llvm::Instruction*> calls_;
};

class LoopPlanner {
 public:
  LoopPlanner(const llvm::Module& module, const Sites& sites);

  std::vector<LoopPlan> plan(llvm::Function& function) const;

 private:
  const Sites& sites_;
  CallsThatReach clock_reads_;
  CallsThatReach refreshes_;
};

// Gives the loop one back-edge, and returns the branch that takes it. Blocks of the plans are no
// longer needed once every loop has one.
llvm::Instruction* isolate_back_edge(const LoopPlan& loop);

struct LoopExtras {
  bool hash_block_locals;
  bool yield_thread;  // The code may run in SIMT threads.
};

void instrument_back_edge(const LoopPlan& loop, llvm::Instruction& back_edge, LoopExtras extras,
                          Sites& sites, Registers& registers);

void raise_deciding_around(llvm::Instruction& read, abi::Deciding how, Registers& registers);

}  // namespace shmsim::compiler
