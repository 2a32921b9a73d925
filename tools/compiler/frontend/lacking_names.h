// The public names of the vendor's that shmsim does not have, as shmsim/lacking.txt lists them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <string>
#include <vector>

namespace shmsim::compiler {

class LackingNames {
 public:
  // The scopes that are no namespace or class.
  static constexpr llvm::StringLiteral kGlobal = "::";
  static constexpr llvm::StringLiteral kMacro = "#define";
  static constexpr llvm::StringLiteral kHeader = "#include";

  struct Entry {
    std::string scope;
    std::string interface;
  };

  explicit LackingNames(llvm::StringRef text);

  llvm::ArrayRef<Entry> find(llvm::StringRef name) const;

 private:
  llvm::StringMap<std::vector<Entry>> entries_;
};

}  // namespace shmsim::compiler
