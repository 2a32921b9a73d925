// Which line of the user's code an instruction belongs to.
//
// Device code is always compiled with line tables. An instruction that was inlined from a header
// carries the chain of calls that led to it, and its site is the innermost link in user code.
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

  llvm::Constant* get(const Place& place, llvm::StringRef callee = {});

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

 private:
  struct Origin {
    std::string name;
    bool user = false;
  };

  Origin origin_of(const llvm::DILocation* location) const;

  llvm::DenseMap<const llvm::DISubprogram*, Origin> origins_;
  SiteRecords records_;
};

llvm::StringRef name_of(const llvm::Function& function);
llvm::StringRef unqualified(llvm::StringRef name);
Place place_of(const llvm::Function& function);

}  // namespace shmsim::compiler
