// The shape of a thread function that can be swept: see shmsim/sweep_abi.h.
#pragma once

#include <optional>
#include <vector>

#include "tools/compiler/lowering/dependence.h"

namespace shmsim::compiler {

// A copy is two.
struct OutlinedAccess {
  llvm::Instruction* instruction;
  llvm::Value* pointer;
  std::uint32_t bytes;
  bool writes;
};

struct Outline {
  // Nothing if the function has several loops or large variables, or does more than to compute,
  // load and store.
  static std::optional<Outline> of(llvm::Function& function, const Flow& flow);

  bool is_in_loop(const llvm::BasicBlock* block) const {
    return loop != nullptr && loop->contains(block);
  }

  bool has_access(const llvm::BasicBlock* block) const {
    return llvm::any_of(accesses, [&](const OutlinedAccess& access) {
      return access.instruction->getParent() == block;
    });
  }

  const llvm::Loop* loop = nullptr;
  // Both in an order in which a thread can reach them, with all of the loop together.
  std::vector<llvm::BasicBlock*> blocks;
  std::vector<OutlinedAccess> accesses;
};

// The offset in abi::CoreRegisters, if it is a load from there.
std::optional<std::uint64_t> register_read_by(const llvm::Value& value);
// The same for `threadIdx`, from 0 to 2.
std::optional<unsigned> thread_axis_read_by(const llvm::Value& value);

}  // namespace shmsim::compiler
