// Which line of the user's code an instruction belongs to.
//
// Device code is always compiled with line tables. An instruction that was inlined from a header
// carries the chain of calls that led to it, and its site holds the links that are in user code.
// Calls that are not inlined add their links as they run, so no function is ever copied for this.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {

// Emits abi::SourceSite records, each once.
class SiteRecords {
 public:
  explicit SiteRecords(llvm::Module& module) : module_(module) {}

  llvm::Constant* get(const Place& place, llvm::StringRef callee = {},
                      llvm::Constant* inlined_at = nullptr);

 private:
  llvm::Constant* text(llvm::StringRef characters);

  llvm::Module& module_;
  llvm::StringMap<llvm::Constant*> texts_;
  std::map<std::vector<llvm::Constant*>, llvm::Constant*> records_;
};

class Sites {
 public:
  // Before any inlining, as it remembers functions that will be gone.
  explicit Sites(llvm::Module& module);

  bool is_user_code(const llvm::DILocation* location) const;
  Place place_of(const llvm::DILocation* location) const;  // Empty outside user code.
  // Null outside user code. `callee` counts only if the location itself is the user's.
  llvm::Constant* record_of(const llvm::DILocation* location, llvm::StringRef callee = {});

  // Tells the core that the builder's location is running.
  void announce(Builder& builder, Registers& registers, llvm::StringRef callee = {});

  // Keeps the core's `callers` right in a function and in all that it calls. `calls` are those that
  // the program itself makes there, and so no hooks.
  void track_callers(llvm::Function& function, llvm::ArrayRef<llvm::CallBase*> calls,
                     Registers& registers);

 private:
  struct Origin {
    std::string name;
    bool user = false;
  };

  Origin origin_of(const llvm::DILocation* location) const;
  llvm::Constant* record_of_inlined_call(const llvm::DILocation* call);
  bool runs_user_code(const llvm::Function& function, llvm::ArrayRef<llvm::CallBase*> calls) const;

  llvm::DenseMap<const llvm::DISubprogram*, Origin> origins_;
  llvm::DenseMap<const llvm::DILocation*, llvm::Constant*> inlined_calls_;
  SiteRecords records_;
};

llvm::StringRef name_of(const llvm::Function& function);
llvm::StringRef unqualified(llvm::StringRef name);
Place place_of(const llvm::Function& function);

// The `callers` of the function that a call enters.
llvm::Value* extend_chain(Builder& builder, llvm::Value* call, llvm::Value* outer);

}  // namespace shmsim::compiler
