#include "tools/compiler/frontend/lacking_names.h"

#include <llvm/ADT/StringExtras.h>

namespace shmsim::compiler {

LackingNames::LackingNames(llvm::StringRef text) {
  Entry current;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("[")) {
      current.interface = line.trim("[]");
    } else if (line.starts_with(" ")) {
      for (const llvm::StringRef name : llvm::split(line.trim(), ' ')) {
        entries_[name].push_back(current);
      }
    } else if (!line.starts_with("//")) {
      current.scope = line;
    }
  }
}

llvm::ArrayRef<LackingNames::Entry> LackingNames::find(llvm::StringRef name) const {
  const auto found = entries_.find(name);
  return found == entries_.end() ? llvm::ArrayRef<Entry>() : llvm::ArrayRef(found->second);
}

}  // namespace shmsim::compiler
