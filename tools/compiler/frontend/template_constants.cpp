#include "tools/compiler/frontend/template_constants.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Sema/SemaCUDA.h>

namespace shmsim::compiler {
namespace {

// A number is passed by value, so it needs none of this.
bool is_independent_object(const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType();
  return variable.isStaticLocal() && variable.isConstexpr() && !variable.isInvalidDecl() &&
         !type->isInstantiationDependentType() && (type->isRecordType() || type->isArrayType()) &&
         variable.hasInit() && !variable.getInit()->isInstantiationDependent();
}

// Each gets a namespace of its own, since its name enters the symbols of other functions.
void hoist(clang::Sema& sema, clang::VarDecl& variable) {
  clang::ASTContext& context = sema.getASTContext();
  const std::string name = "constant_" + std::to_string(variable.getID());
  auto* home = clang::NamespaceDecl::Create(context, context.getTranslationUnitDecl(), true, {}, {},
                                            &context.Idents.get(name), nullptr, false);
  variable.setDeclContext(home);
  variable.setLexicalDeclContext(home);
  sema.CUDA().MaybeAddConstantAttr(&variable);
  sema.getASTConsumer().HandleTopLevelDecl(clang::DeclGroupRef(&variable));
}

void hoist_from(clang::Sema& sema, const clang::DeclContext& scope) {
  for (clang::Decl* declaration : scope.decls()) {
    auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable != nullptr && is_independent_object(*variable)) {
      hoist(sema, *variable);
    } else if (const auto* inner = llvm::dyn_cast<clang::DeclContext>(declaration)) {
      hoist_from(sema, *inner);
    }
  }
}

}  // namespace

void hoist_constants(clang::Sema& sema, const clang::FunctionDecl& instance) {
  if (const clang::FunctionDecl* pattern = instance.getTemplateInstantiationPattern()) {
    hoist_from(sema, *pattern);
  }
}

}  // namespace shmsim::compiler
