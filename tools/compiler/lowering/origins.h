// Follows meaningless values through one function's arithmetic and scalar variables. Each value
// that may stem from one gets a twin, its origin: the address of the site that made it, or 0.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <vector>

#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {

class Origins {
 public:
  using Rule = bool (*)(const llvm::User&);

  // `inherits` says whether a computation hands an operand's origin on.
  Origins(llvm::Function& function, Rule inherits);

  void add(llvm::Instruction* result, llvm::Value* origin);
  // After all are added. Returns the instructions that the function had.
  std::vector<llvm::Instruction*> follow();
  // Calls the hook with the origin, when one of the values has any.
  void report_before(llvm::Instruction& use, llvm::ArrayRef<llvm::Value*> values,
                     llvm::StringRef hook, llvm::function_ref<void(Builder&)> prepare = {}) const;

 private:
  llvm::Instruction* heir_of(const llvm::Instruction& value, llvm::User& user) const;
  llvm::Value* of(const llvm::Value* value) const;
  llvm::Value* join(Builder& builder, llvm::Value* joined,
                    llvm::ArrayRef<llvm::Value*> values) const;
  void trace(llvm::Instruction& instruction);
  llvm::Value* origin_of(Builder& builder, llvm::Instruction& instruction) const;

  llvm::Function& function_;
  Rule inherits_;
  llvm::Constant* none_;
  llvm::SetVector<llvm::Instruction*> followed_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> own_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> origins_;  // For a variable, another variable.
};

}  // namespace shmsim::compiler
