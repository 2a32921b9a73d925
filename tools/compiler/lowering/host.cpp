// Launches. For each kernel clang gives the host a stub with the kernel's own signature. The stub
// is rewritten to pack its arguments, and each core type gets an entry that unpacks them.
#include <llvm/Demangle/Demangle.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "tools/compiler/lowering/entries.h"
#include "tools/compiler/lowering/kernels.h"
#include "tools/compiler/lowering/linkage.h"
#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kStubMark = "__device_stub__";

// The same for a kernel and its stub.
std::string signature_of(llvm::StringRef symbol) {
  // The demangler does not know bfloat16, so that gets the code of a float type that nobody uses.
  std::string known = symbol.str();
  for (std::size_t at = 0; (at = known.find("DF16b", at)) != std::string::npos;) {
    known.replace(at, 5, "DF61_");
  }
  std::string signature = llvm::demangle(known);
  const std::size_t mark = signature.find(kStubMark);
  return mark == std::string::npos ? signature : signature.erase(mark, kStubMark.size());
}

const llvm::Function& host_form_of(const llvm::Function& kernel) {
  const llvm::Function* form =
      kernel.getParent()->getFunction((kernel.getName() + kHostFormSuffix).str());
  return form != nullptr ? *form : kernel;
}

// For a kernel whose body the host's pass has not seen. It may have seen a declaration.
llvm::Function* add_stub(llvm::Function& kernel) {
  llvm::Module& module = *kernel.getParent();
  const llvm::StringRef name = kernel.getFnAttribute(fact::kStub).getValueAsString();
  llvm::Function* stub = module.getFunction(name);
  if (stub == nullptr) {
    const llvm::Function& form = host_form_of(kernel);
    stub = llvm::Function::createWithDefaultAttr(form.getFunctionType(), kernel.getLinkage(), 0,
                                                 name, &module);
    stub->setAttributes(form.getAttributes().removeFnAttributes(kernel.getContext()));
    stub->setUWTableKind(kernel.getUWTableKind());
  }
  return stub;
}

void note_arch_on_load(llvm::Module& module, abi::Arch arch) {
  Builder builder(module.getContext());
  auto* constructor = llvm::Function::createWithDefaultAttr(
      llvm::FunctionType::get(builder.getVoidTy(), false), llvm::GlobalValue::InternalLinkage, 0,
      "shmsim.note_arch", &module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", constructor));
  call_hook(builder, "shmsim_note_arch", builder.getVoidTy(),
            {builder.getInt32(static_cast<std::uint32_t>(arch))});
  builder.CreateRetVoid();
  constexpr int kBeforeUserConstructors = 101;
  llvm::appendToGlobalCtors(module, constructor, kBeforeUserConstructors);
}

class JoinPass : public llvm::PassInfoMixin<JoinPass> {
 public:
  JoinPass(const std::vector<DeviceCode>& device_code, const Options& options)
      : device_code_(device_code), options_(options) {}

  static bool isRequired() { return true; }

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*unused*/) {
    std::map<std::string, llvm::Function*> stubs;
    for (llvm::Function& function : module) {
      const bool is_stub = function.getName().contains(kStubMark);
      if (is_stub && !function.isDeclaration()) {
        stubs[signature_of(function.getName())] = &function;
      }
      // Findings name a host call by its return address, so two calls must not become one.
      if (is_stub || (function.isDeclaration() && function.getName().contains("acl"))) {
        function.addFnAttr(llvm::Attribute::NoMerge);
      }
    }
    if (!device_code_.empty()) {
      link_into_host(module, device_code_);
      connect_kernels(module, stubs);
      note_arch_on_load(module, options_.arch);
    }
    return llvm::PreservedAnalyses::none();
  }

 private:
  void connect_kernels(llvm::Module& module, std::map<std::string, llvm::Function*>& stubs) const {
    SiteRecords sites(module);
    Kernels all = device_code_.front().kernels;
    all.insert(device_code_.back().kernels.begin(), device_code_.back().kernels.end());
    for (const auto& [symbol, info] : all) {
      const CoreKind core =
          seen_by(device_code_.front(), symbol) ? CoreKind::vector : CoreKind::cube;
      llvm::Function* kernel = module.getFunction(symbol + suffix_of(core).str());
      auto stub = stubs.extract(signature_of(symbol));
      if (stub || (kernel != nullptr && kernel->hasFnAttribute(fact::kStub))) {
        connect(stub ? *stub.mapped() : *add_stub(*kernel), *kernel, symbol, info, sites);
      }
    }
    for (const auto& [signature, stub] : stubs) {
      module.getContext().emitError("kernel '" + signature + "' exists only in the host pass");
    }
    for (llvm::Function& function : module) {
      if (function.hasFnAttribute(fact::kKernel) && !function.isDeclaration()) {
        function.setLinkage(llvm::GlobalValue::InternalLinkage);
      }
    }
  }

  static const KernelInfo* seen_by(const DeviceCode& code, const std::string& symbol) {
    const auto found = code.kernels.find(symbol);
    return found != code.kernels.end() ? &found->second : nullptr;
  }

  llvm::Constant* entry_of(llvm::Module& module, const std::string& symbol, CoreKind core,
                           abi::KernelType type) const {
    llvm::Function* kernel = module.getFunction(symbol + suffix_of(core).str());
    if (kernel == nullptr) {
      module.getContext().emitError("kernel '" + signature_of(symbol) + "' does not exist in the " +
                                    suffix_of(core).drop_front() + " pass");
      return llvm::ConstantPointerNull::get(llvm::PointerType::get(module.getContext(), 0));
    }
    return emit_entry(*kernel, type, options_);
  }

  void connect(llvm::Function& stub, const llvm::Function& kernel, const std::string& symbol,
               const KernelInfo& info, SiteRecords& sites) const {
    llvm::Module& module = *stub.getParent();
    const abi::KernelType type =
        options_.one_type_for_file && !info.type
            ? type_of_file(device_code_)
            : type_of(seen_by(device_code_.front(), symbol), seen_by(device_code_.back(), symbol));
    const bool has_cube_code = uses_cube(type) && device_code_.size() > 1;
    llvm::Constant* cube =
        entry_of(module, symbol, has_cube_code ? CoreKind::cube : CoreKind::vector, type);
    llvm::Constant* vector = has_cube_code && uses_vector(type)
                                 ? entry_of(module, symbol, CoreKind::vector, type)
                                 : cube;
    const auto word = [&](auto value) {
      return Builder(module.getContext()).getInt32(static_cast<std::uint32_t>(value));
    };
    llvm::Constant* record =
        emit_record(module, "shmsim.kernel",
                    {word(abi::kVersion), word(options_.arch), word(type), word(info.flags),
                     word(info.static_ub_bytes), sites.get(info.place), vector, cube});
    rewrite_stub(stub, host_form_of(kernel), record);
    if (!stub.isDiscardableIfUnused()) {
      emit_name(kernel, symbol, record);
    }
    if (options_.launch_header_folder && !info.plain_name.empty()) {
      emit_launch_call(kernel, info.plain_name, record);
    }
    // Files that an ordinary compiler built know the kernel as a plain function.
    if (!stub.isDiscardableIfUnused() && module.getNamedValue(symbol) == nullptr) {
      llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, symbol, &stub);
    }
  }

  const std::vector<DeviceCode>& device_code_;
  const Options& options_;
};

// The code generator would take `optnone` for -O0.
struct ReleaseOptimized : llvm::PassInfoMixin<ReleaseOptimized> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*unused*/) {
    for (llvm::Function& function : module) {
      if (function.hasFnAttribute(fact::kOptimized)) {
        function.removeFnAttr(llvm::Attribute::OptimizeNone);
      }
    }
    return llvm::PreservedAnalyses::all();
  }
};

}  // namespace

void join_with_host(llvm::PassBuilder& pipeline, const std::vector<DeviceCode>& device_code,
                    const Options& options) {
  pipeline.registerPipelineStartEPCallback(
      [&](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*unused*/) {
        passes.addPass(JoinPass(device_code, options));
      });
  pipeline.registerOptimizerLastEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*unused*/) {
        passes.addPass(ReleaseOptimized());
      });
}

}  // namespace shmsim::compiler
