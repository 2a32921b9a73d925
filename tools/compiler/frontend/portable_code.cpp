#include "tools/compiler/frontend/portable_code.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Linker/Linker.h>

#include "tools/compiler/frontend/bridges.h"
#include "tools/compiler/frontend/conversions.h"
#include "tools/compiler/frontend/launch_facts.h"
#include "tools/compiler/lowering/hooks.h"

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kBridgeSuffix = ".bridge";

// The inliner asks it which integers are native. Sizes and alignments are those of aarch64 too.
constexpr llvm::StringLiteral kLayoutOfX86 = "e-m:e-i64:64-i128:128-n8:16:32:64-S128";

// A generator chooses its convention once, as it starts, by the target's triple. Clang has no
// option for that, so the triple names x86-64 for just that long.
class ConventionChooser : public clang::MultiplexConsumer {
 public:
  ConventionChooser(std::vector<std::unique_ptr<clang::ASTConsumer>> consumers,
                    clang::CodeGenerator& generator)
      : MultiplexConsumer(std::move(consumers)), generator_(generator) {}

  void Initialize(clang::ASTContext& context) override {
    auto& triple = const_cast<llvm::Triple&>(context.getTargetInfo().getTriple());
    const llvm::Triple hosts = triple;
    triple.setArch(llvm::Triple::x86_64);
    MultiplexConsumer::Initialize(context);
    triple = hosts;
    generator_.GetModule()->setTargetTriple(hosts.str());
  }

 private:
  clang::CodeGenerator& generator_;
};

// One whose address is all that is used may have parameters of unknown size.
bool has_complete_signature(const clang::FunctionDecl& function) {
  const auto is_known = [](clang::QualType type) {
    return type->isVoidType() || !type->isIncompleteType();
  };
  return is_known(function.getReturnType()) &&
         llvm::all_of(function.parameters(),
                      [&](const auto* parameter) { return is_known(parameter->getType()); });
}

const llvm::Function& declare(clang::CodeGenerator& generator,
                              const clang::FunctionDecl& function) {
  const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function);
  return *llvm::cast<llvm::Function>(generator.GetAddrOfGlobal(
      constructor != nullptr ? clang::GlobalDecl(constructor, clang::Ctor_Complete)
                             : clang::GlobalDecl(&function),
      /*isForDefinition=*/false));
}

llvm::Function& declare_like(const llvm::Function& model, const llvm::Twine& name,
                             llvm::Module& module) {
  auto* function = llvm::Function::Create(model.getFunctionType(),
                                          llvm::GlobalValue::ExternalLinkage, name, module);
  function->setAttributes(model.getAttributes());
  return *function;
}

}  // namespace

std::unique_ptr<clang::ASTConsumer> PortableCode::join(
    clang::CompilerInstance& compiler, std::vector<std::unique_ptr<clang::ASTConsumer>> consumers,
    clang::CodeGenerator& generator) {
  if (compiler.getTarget().getTriple().isX86()) {
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }
  llvm::LLVMContext& context = generator.GetModule()->getContext();
  generator_ = &generator;
  host_generator_.reset(
      clang::CreateLLVMCodeGen(compiler.getDiagnostics(), "host", &compiler.getVirtualFileSystem(),
                               compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                               compiler.getCodeGenOpts(), context));
  host_generator_->Initialize(compiler.getASTContext());
  boundary_ = std::make_unique<llvm::Module>("boundary", context);
  boundary_->setDataLayout(compiler.getTarget().getDataLayoutString());
  return std::make_unique<ConventionChooser>(std::move(consumers), generator);
}

void PortableCode::note(const llvm::Function& function, const clang::FunctionDecl& declaration) {
  if (boundary_ == nullptr || declaration.isVariadic() || !has_complete_signature(declaration) ||
      llvm::isa<clang::CXXDestructorDecl>(declaration)) {
    return;
  }
  if (function.isDeclaration()) {
    const Conventions conventions = {declaration, *generator_, *host_generator_};
    const llvm::Function& hosts = declare(*host_generator_, declaration);
    if (hosts.getFunctionType() != function.getFunctionType() ||
        function.getAttributes().hasAttrSomewhere(llvm::Attribute::ByVal)) {
      build_bridge(declare_like(function, function.getName() + kBridgeSuffix, *boundary_),
                   declare_like(hosts, function.getName(), *boundary_), conventions);
    }
  } else if (declaration.hasAttr<clang::CUDAGlobalAttr>()) {
    llvm::Function& form =
        declare_like(declare(*host_generator_, declaration), function.getName(), *boundary_);
    attach_launch_facts(form, declaration, *host_generator_);
    form.addFnAttr(fact::kKernel);
    // Or the optimiser would describe its parameters as unused.
    form.addFnAttr(llvm::Attribute::NoInline);
    form.addFnAttr(llvm::Attribute::OptimizeNone);
    form.removeFnAttr(llvm::Attribute::OptimizeForSize);
    form.removeFnAttr(llvm::Attribute::MinSize);
    llvm::ReturnInst::Create(form.getContext(),
                             llvm::BasicBlock::Create(form.getContext(), "", &form));
  }
}

DeviceCode PortableCode::lower(llvm::Module& module, CoreKind core, const Options& options,
                               Problems& problems) {
  if (boundary_ == nullptr) {
    return lower_device_code(module, core, options, [] {}, problems);
  }
  module.setDataLayout(kLayoutOfX86);
  return lower_device_code(module, core, options, [&] { fit_to_host(module, core); }, problems);
}

void PortableCode::fit_to_host(llvm::Module& module, CoreKind core) {
  std::vector<std::string> bridges;
  for (llvm::Function& function : llvm::make_early_inc_range(*boundary_)) {
    if (llvm::StringRef name = function.getName(); name.consume_back(kBridgeSuffix)) {
      if (llvm::Function* called = module.getFunction(name)) {
        called->setName(function.getName());
        bridges.push_back(function.getName().str());
      } else {
        function.eraseFromParent();
      }
    } else if (!function.isDeclaration()) {
      function.setName(name + suffix_of(core) + kHostFormSuffix);
    }
  }
  module.setDataLayout(boundary_->getDataLayout());
  llvm::Linker::linkModules(module, std::move(boundary_));
  for (const std::string& name : bridges) {
    module.getFunction(name)->setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  // On x86-64 the sender of a small integer widens it, and on aarch64 the receiver.
  forget_promises(module, {llvm::Attribute::SExt, llvm::Attribute::ZExt});
  llvm::for_each(module, convert_floats_as_x86);
}

}  // namespace shmsim::compiler
