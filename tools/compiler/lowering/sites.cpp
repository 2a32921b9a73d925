#include "tools/compiler/lowering/sites.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace shmsim::compiler {
namespace {

// Absolute, so that a finding can quote the line wherever the program runs.
std::string path_of(const llvm::DIScope& scope) {
  llvm::SmallString<256> path(scope.getFilename());
  llvm::sys::fs::make_absolute(scope.getDirectory(), path);
  llvm::sys::path::remove_dots(path);
  return path.str().str();
}

}  // namespace

llvm::Constant* SiteRecords::get(const Place& place, llvm::StringRef callee) {
  Builder builder(module_.getContext());
  const std::vector<llvm::Constant*> fields = {
      text(place.file), text(place.function),
      callee.empty() ? llvm::ConstantPointerNull::get(builder.getPtrTy()) : text(callee),
      builder.getInt32(place.line), builder.getInt32(place.column)};
  llvm::Constant*& record = records_[fields];
  if (record == nullptr) {
    record = emit_record(module_, "shmsim.site", fields);
  }
  return record;
}

llvm::Constant* SiteRecords::text(llvm::StringRef characters) {
  llvm::Constant*& global = texts_[characters];
  if (global == nullptr) {
    global = Builder(module_.getContext()).CreateGlobalString(characters, "", 0, &module_);
  }
  return global;
}

Sites::Sites(llvm::Module& module) : records_(module) {
  for (const llvm::Function& function : module) {
    if (const llvm::DISubprogram* subprogram = function.getSubprogram()) {
      origins_[subprogram] = {name_of(function).str(), function.hasFnAttribute(fact::kUser)};
    }
  }
}

Sites::Origin Sites::origin_of(const llvm::DILocation* location) const {
  return origins_.lookup(location->getScope()->getSubprogram());
}

bool Sites::is_user_code(const llvm::DILocation* location) const {
  return location != nullptr && origin_of(location).user;
}

Place Sites::place_of(const llvm::DILocation* location) const {
  while (location != nullptr && !is_user_code(location)) {
    location = location->getInlinedAt();
  }
  if (location == nullptr) {
    return {};
  }
  const unsigned line = location->getLine() != 0 ? location->getLine()
                                                 : location->getScope()->getSubprogram()->getLine();
  return {path_of(*location->getScope()), origin_of(location).name, line, location->getColumn()};
}

llvm::Constant* Sites::record_of(const llvm::DILocation* location, llvm::StringRef callee) {
  std::string called = callee.str();
  for (; location != nullptr; location = location->getInlinedAt()) {
    if (is_user_code(location)) {
      return records_.get(place_of(location), unqualified(called));
    }
    called = origin_of(location).name;
  }
  return nullptr;
}

void Sites::announce(Builder& builder, Registers& registers, llvm::StringRef callee) {
  if (llvm::Constant* record = record_of(builder.getCurrentDebugLocation(), callee)) {
    registers.store(builder, record, offsetof(abi::CoreRegisters, site));
  }
}

llvm::StringRef name_of(const llvm::Function& function) {
  return function.hasFnAttribute(fact::kName)
             ? function.getFnAttribute(fact::kName).getValueAsString()
             : function.getName();
}

llvm::StringRef unqualified(llvm::StringRef name) {
  const std::size_t scope = name.rfind("::");
  return scope == llvm::StringRef::npos ? name : name.drop_front(scope + 2);
}

Place place_of(const llvm::Function& function) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  if (subprogram == nullptr) {
    return {"", name_of(function).str()};
  }
  return {path_of(*subprogram), name_of(function).str(), subprogram->getLine(), 1};
}

}  // namespace shmsim::compiler
