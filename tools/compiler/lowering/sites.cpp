#include "tools/compiler/lowering/sites.h"

#include <llvm/IR/InstIterator.h>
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

constexpr std::size_t kSiteRegister = offsetof(abi::CoreRegisters, site);
constexpr std::size_t kCallersRegister = offsetof(abi::CoreRegisters, callers);

bool may_enter_user_code(const llvm::CallBase* call) {
  const llvm::Function* callee = call->getCalledFunction();
  return callee == nullptr || callee->hasFnAttribute(fact::kUser);
}

}  // namespace

// Free of effects, so that the optimiser takes it out of loops.
llvm::Value* extend_chain(Builder& builder, llvm::Value* call, llvm::Value* outer) {
  llvm::CallInst* chain =
      call_hook(builder, "shmsim_extend_chain", builder.getPtrTy(), {call, outer});
  chain->setDoesNotAccessMemory();
  chain->setDoesNotThrow();
  chain->addFnAttr(llvm::Attribute::WillReturn);
  return chain;
}

llvm::Constant* SiteRecords::get(const Place& place, llvm::StringRef callee,
                                 llvm::Constant* inlined_at) {
  Builder builder(module_.getContext());
  llvm::Constant* null = llvm::ConstantPointerNull::get(builder.getPtrTy());
  const std::vector<llvm::Constant*> fields = {text(place.file),
                                               text(place.function),
                                               callee.empty() ? null : text(callee),
                                               builder.getInt32(place.line),
                                               builder.getInt32(place.column),
                                               inlined_at != nullptr ? inlined_at : null};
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
      return records_.get(place_of(location), unqualified(called),
                          record_of_inlined_call(location->getInlinedAt()));
    }
    called = origin_of(location).name;
  }
  return nullptr;
}

llvm::Constant* Sites::record_of_inlined_call(const llvm::DILocation* call) {
  if (call == nullptr) {
    return nullptr;
  }
  if (!inlined_calls_.contains(call)) {
    llvm::Constant* outer = record_of_inlined_call(call->getInlinedAt());
    inlined_calls_[call] = is_user_code(call) ? records_.get(place_of(call), {}, outer) : outer;
  }
  return inlined_calls_[call];
}

void Sites::announce(Builder& builder, Registers& registers, llvm::StringRef callee) {
  if (llvm::Constant* record = record_of(builder.getCurrentDebugLocation(), callee)) {
    registers.store(builder, record, kSiteRegister);
  }
}

bool Sites::runs_user_code(const llvm::Function& function,
                           llvm::ArrayRef<llvm::CallBase*> calls) const {
  return llvm::any_of(calls, may_enter_user_code) ||
         llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
           return is_user_code(instruction.getDebugLoc());
         });
}

void Sites::track_callers(llvm::Function& function, llvm::ArrayRef<llvm::CallBase*> calls,
                          Registers& registers) {
  const bool calls_back = !function.hasFnAttribute(fact::kUser) && runs_user_code(function, calls);
  if (!calls_back && llvm::none_of(calls, may_enter_user_code)) {
    return;
  }
  // Both registers change together, so that a crash between two sites finds a chain that is whole.
  const auto set = [&](Builder& builder, llvm::Value* site, llvm::Value* callers) {
    registers.store(builder, site, kSiteRegister);
    registers.store(builder, callers, kCallersRegister);
  };
  Builder entry(registers.first_use());
  llvm::Value* callers = registers.load(entry, entry.getPtrTy(), kCallersRegister);

  // A library's function cannot know which line has called it, but the core does.
  if (calls_back) {
    llvm::Value* site = registers.load(entry, entry.getPtrTy(), kSiteRegister);
    for (llvm::BasicBlock& block : function) {
      if (llvm::isa<llvm::ReturnInst>(block.getTerminator())) {
        Builder exit(block.getTerminator());
        set(exit, site, callers);
      }
    }
    callers = extend_chain(entry, site, callers);
    registers.store(entry, callers, kCallersRegister);
  }

  for (llvm::CallBase* call : llvm::make_filter_range(calls, may_enter_user_code)) {
    const llvm::Function* callee = call->getCalledFunction();
    llvm::Constant* site = record_of(call->getDebugLoc(), callee ? name_of(*callee) : "");
    if (site != nullptr && llvm::isa<llvm::CallInst>(call)) {
      Builder builder(call);
      set(builder, site, extend_chain(builder, site, callers));
      builder.SetInsertPoint(call->getNextNode());
      set(builder, site, callers);
    }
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
