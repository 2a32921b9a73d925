// Emitting the records and calls of shmsim/abi.h.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <cstddef>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

using Builder = llvm::IRBuilder<>;

// The hook's signature follows from the arguments.
llvm::CallInst* call_hook(Builder& builder, llvm::StringRef name, llvm::Type* result,
                          llvm::ArrayRef<llvm::Value*> arguments);

// Moves the builder into new, unlikely code that runs ahead of its place if the condition holds.
void branch_off(Builder& builder, llvm::Value* condition);
// Reads `shmsim_watched`, which is false in a program that is linked without the library.
llvm::Value* is_watched(Builder& builder);
// For a hook that is called only then.
llvm::Value* call_watching_hook(Builder& builder, llvm::StringRef name,
                                llvm::ArrayRef<llvm::Value*> arguments,
                                llvm::Type* result = nullptr);

// A private constant struct with the natural layout of its fields.
llvm::GlobalVariable* emit_record(llvm::Module& module, llvm::StringRef name,
                                  llvm::ArrayRef<llvm::Constant*> fields);

// The running core's abi::CoreRegisters, as one function sees them.
class Registers {
 public:
  explicit Registers(llvm::Function& function) : function_(function) {}

  // The earliest place in the function at which they can be used.
  llvm::Instruction* first_use();
  llvm::Value* address(Builder& builder, std::size_t offset);
  llvm::Value* load(Builder& builder, llvm::Type* type, std::size_t offset);
  void store(Builder& builder, llvm::Value* value, std::size_t offset);
  // Returns the sum.
  llvm::Value* add(Builder& builder, llvm::Constant* amount, std::size_t offset);

 private:
  llvm::Instruction* base();

  llvm::Function& function_;
  llvm::Instruction* base_ = nullptr;
};

// Whether a pointer certainly leads to the stack, a constant or the registers, which compiled code
// touches itself.
bool is_private(const llvm::Value* pointer);
// On clang's own output. An object with a copy constructor is passed as a plain pointer to the
// caller's copy; this makes it private.
void mark_parameters_on_stack(llvm::Function& function);

// A call that runs code, unlike an intrinsic or inline assembly.
bool is_real_call(const llvm::Value* value);
// One that has the simulator do something with its arguments. The hooks of a loop are given all
// that it carries, used or not.
bool is_simulator_call(const llvm::Instruction& instruction);
// A call's arguments, and what has just been stored in the records on the stack that it is given.
llvm::SmallVector<llvm::Value*> values_given_to(llvm::CallBase& call);

// Takes these attributes from the parameters and results of all functions and calls.
void forget_promises(llvm::Module& module, llvm::ArrayRef<llvm::Attribute::AttrKind> kinds);

llvm::Constant* all_ones(llvm::Type* type, const llvm::DataLayout& layout);

}  // namespace shmsim::compiler
