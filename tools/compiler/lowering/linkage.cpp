#include "tools/compiler/lowering/linkage.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {
namespace {

// On a variable that is visible only until the three modules have been joined.
constexpr llvm::StringLiteral kFilePrivate = "shmsim_file_private";

void make_private(llvm::GlobalObject& object) {
  object.setLinkage(llvm::GlobalValue::InternalLinkage);
}

bool is_exported(const llvm::Function& function, const Options& options) {
  return function.hasFnAttribute(fact::kKernel) ||
         (options.relocatable && !function.isDiscardableIfUnused());
}

// Constants may differ between the core types, so each has its own.
bool has_one_copy(const llvm::GlobalVariable& variable) {
  return variable.hasAttribute(fact::kName) && !variable.isDeclaration() &&
         (!variable.isConstant() || variable.hasExternalLinkage());
}

void report_undefined(const llvm::Function& function, Problems& problems) {
  const auto* call = llvm::dyn_cast<llvm::Instruction>(function.user_back());
  problems.push_back({call != nullptr ? place_of(*call->getFunction()) : Place{},
                      "device function '" + name_of(function).str() +
                          "' is not defined in this file; compile both files with -dc"});
}

// The host has a stand-in for each device variable, which the real one replaces.
llvm::GlobalVariable* set_aside_stand_in(llvm::Module& host, llvm::StringRef name) {
  llvm::GlobalVariable* stand_in = host.getNamedGlobal(name);
  if (stand_in == nullptr || !stand_in->hasLocalLinkage()) {
    return nullptr;
  }
  stand_in->setName("");
  return stand_in;
}

}  // namespace

void keep_reachable(llvm::Module& module, const Options& options) {
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    if (variable.hasAppendingLinkage()) {
      variable.eraseFromParent();
    } else if (!variable.isDeclaration()) {
      variable.setComdat(nullptr);
      if (!options.relocatable || !has_one_copy(variable)) {
        make_private(variable);
      }
    }
  }
  for (llvm::Function& function : module) {
    function.setComdat(nullptr);
    if (!function.isDeclaration() && !is_exported(function, options)) {
      make_private(function);
    }
  }
  module.setModuleInlineAsm("");
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

void name_for_core(llvm::Module& module, CoreKind core, const Options& options,
                   Problems& problems) {
  for (llvm::Function& function : module) {
    const bool awaited = function.isDeclaration() && !function.use_empty() &&
                         function.hasFnAttribute(fact::kUser) &&
                         function.hasFnAttribute(fact::kDeviceOnly);
    if (awaited && !options.relocatable) {
      report_undefined(function, problems);
    }
    if (awaited || !function.isDeclaration()) {
      function.setName(function.getName() + suffix_of(core));
    }
  }
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (has_one_copy(variable) && variable.hasLocalLinkage()) {
      variable.addAttribute(kFilePrivate);
      variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
  }
}

void link_into_host(llvm::Module& host, const std::vector<DeviceCode>& device_code) {
  std::map<std::string, llvm::GlobalVariable*> stand_ins;
  for (const DeviceCode& code : device_code) {
    std::unique_ptr<llvm::Module> module = llvm::cantFail(
        llvm::parseBitcodeFile({code.bitcode, suffix_of(code.core)}, host.getContext()));
    for (llvm::GlobalVariable& variable : module->globals()) {
      if (variable.isDeclaration() || variable.hasLocalLinkage()) {
        continue;
      }
      if (llvm::GlobalVariable* stand_in = set_aside_stand_in(host, variable.getName())) {
        stand_ins[variable.getName().str()] = stand_in;
      }
      const llvm::GlobalVariable* existing = host.getNamedGlobal(variable.getName());
      if (existing != nullptr && !existing->isDeclaration()) {
        variable.setInitializer(nullptr);
        variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
      }
    }
    llvm::Linker::linkModules(host, std::move(module));
  }
  for (const auto& [name, stand_in] : stand_ins) {
    stand_in->replaceAllUsesWith(host.getNamedGlobal(name));
    stand_in->eraseFromParent();
  }
  for (llvm::GlobalVariable& variable : host.globals()) {
    if (variable.hasAttribute(kFilePrivate)) {
      make_private(variable);
    }
  }
}

}  // namespace shmsim::compiler
