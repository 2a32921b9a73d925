#include "tools/compiler/frontend/untyped_launches.h"

#include <clang/AST/Mangle.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

namespace shmsim::compiler {
namespace {

std::string stub_symbol_of(const clang::FunctionDecl& kernel) {
  if (kernel.isExternC()) {
    return "__device_stub__" + kernel.getName().str();
  }
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  std::unique_ptr<clang::MangleContext>(kernel.getASTContext().createMangleContext())
      ->mangleName({&kernel, clang::KernelReferenceKind::Stub}, stream);
  return symbol;
}

class OverloadAdder : public clang::SemaConsumer {
 public:
  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::for_each(group, [&](clang::Decl* declaration) { visit(declaration); });
    return true;
  }

 private:
  void visit(clang::Decl* declaration) {
    if (const auto* block = llvm::dyn_cast<clang::LinkageSpecDecl>(declaration)) {
      llvm::for_each(block->decls(), [&](clang::Decl* inner) { visit(inner); });
    }
    const auto* kernel = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (kernel != nullptr && kernel->hasAttr<clang::CUDAGlobalAttr>() && !kernel->isImplicit() &&
        kernel->isThisDeclarationADefinition() && kernel->isExternallyVisible() &&
        !kernel->isFunctionTemplateSpecialization() &&
        kernel->getDeclContext()->getRedeclContext()->isTranslationUnit()) {
      add_overload(*kernel);
    }
  }

  void add_overload(const clang::FunctionDecl& kernel) {
    clang::ASTContext& context = sema_->Context;
    llvm::SmallVector<clang::QualType> types;
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
      const clang::QualType type = parameter->getType().getUnqualifiedType();
      types.push_back(type->isPointerType() ? context.VoidPtrTy : type);
    }
    const clang::QualType type = context.getFunctionType(context.VoidTy, types, {});
    if (context.hasSameType(type, kernel.getType())) {
      return;
    }
    const clang::SourceLocation at = kernel.getLocation();
    auto* overload =
        clang::FunctionDecl::Create(context, context.getTranslationUnitDecl(), at, at,
                                    kernel.getDeclName(), type, nullptr, clang::SC_Extern);
    llvm::SmallVector<clang::ParmVarDecl*> parameters;
    for (const clang::QualType one : types) {
      parameters.push_back(clang::ParmVarDecl::Create(context, overload, at, at, nullptr, one,
                                                      nullptr, clang::SC_None, nullptr));
    }
    overload->setParams(parameters);
    overload->setImplicit();
    overload->addAttr(clang::NoDebugAttr::CreateImplicit(context));
    overload->addAttr(clang::CUDAGlobalAttr::CreateImplicit(context));
    overload->addAttr(clang::AsmLabelAttr::CreateImplicit(context, stub_symbol_of(kernel), false));
    context.getTranslationUnitDecl()->addDecl(overload);
    sema_->PushOnScopeChains(overload, sema_->TUScope, /*AddToContext=*/false);
  }

  clang::Sema* sema_ = nullptr;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> allow_untyped_launches() {
  return std::make_unique<OverloadAdder>();
}

}  // namespace shmsim::compiler
