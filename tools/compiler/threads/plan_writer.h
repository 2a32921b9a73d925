// Writes the function that works out a block's addresses ahead of its threads: abi::Sweep::plan.
//
// A value is uniform if it is the same for all threads of a block and in all turns. The plan
// repeats how it is computed, without branches. A linear value becomes a vector of its origin and
// its steps, which wraps round as the value's own type does. Where it gets wider, its bounds join
// the plan.
#pragma once

#include "tools/compiler/lowering/hooks.h"
#include "tools/compiler/threads/outline.h"

namespace shmsim::compiler {

// The struct in which a sweep is given the arguments of a function.
llvm::StructType* arguments_type(const llvm::Function& function);
llvm::Value* load_argument(Builder& builder, llvm::Value* arguments,
                           const llvm::Argument& argument);

class PlanWriter {
 public:
  // `plan` has no body yet.
  PlanWriter(const Outline& outline, const Flow& flow, llvm::Function& plan);

  // False if an address is not linear, or if nothing linear bounds the loop.
  bool write();

  // After that.
  std::uint32_t value_count() const { return static_cast<std::uint32_t>(values_.size()); }
  bool is_steered_by(const llvm::Instruction* load) const { return steering_.contains(load); }
  bool is_behind_test(const llvm::BasicBlock* block) const;
  // The way of a thread that has room. Nothing if all have.
  std::optional<llvm::BasicBlockEdge> passed_test() const { return passed_test_; }
  bool is_uniform(llvm::Value* value);

 private:
  struct Planned {
    llvm::Value* form;
    llvm::Value* lowest;
    llvm::Value* highest;
    llvm::BasicBlock* block;
  };
  using Choices = llvm::function_ref<llvm::Value*(llvm::Value*)>;

  // These return null if the value is of another kind.
  llvm::Value* uniform(llvm::Value* value);
  llvm::Value* repeat(llvm::Instruction& instruction);
  llvm::Value* repeat_load(llvm::LoadInst& load);
  llvm::Value* choose(llvm::PHINode& phi, Choices choices);
  llvm::Value* linear(llvm::Value* value, const llvm::BasicBlock* user);
  llvm::Value* derive(llvm::Instruction& instruction);
  llvm::Value* derive_offset(llvm::GetElementPtrInst& element, llvm::Value* base);
  llvm::Value* derive_division(llvm::BinaryOperator& operation, llvm::Value* dividend);
  llvm::Value* derive_counter(llvm::PHINode& counter);
  llvm::Value* step_to(llvm::Value* value, llvm::PHINode& counter);
  Planned find_room();
  bool guards_the_work(const llvm::BasicBlockEdge& edge) const;
  llvm::Value* room_at(llvm::BasicBlock& fork);

  // Whether threads may get there, as far as uniform conditions tell.
  llvm::Value* reaches(llvm::BasicBlock* block);
  llvm::Value* takes_edge(llvm::BasicBlock* from, llvm::BasicBlock* to);

  llvm::Value* form_of(llvm::Value* number, unsigned element = 0);
  llvm::Value* splat(llvm::Value* number);
  llvm::Value* widen(llvm::Value* form, bool is_signed, llvm::BasicBlock* block);
  Planned unbounded(llvm::Value* form, llvm::BasicBlock* block);

  const Outline& outline_;
  const Flow& flow_;
  llvm::Function& plan_;
  Builder builder_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> uniforms_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> forms_;
  llvm::DenseMap<llvm::BasicBlock*, llvm::Value*> reached_;
  llvm::SmallPtrSet<const llvm::Instruction*, 8> steering_;
  std::vector<Planned> bounds_;
  std::vector<Planned> values_;
  std::optional<llvm::BasicBlockEdge> passed_test_;
};

}  // namespace shmsim::compiler
