#include "tools/compiler/frontend/template_constants.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ComputeDependence.h>
#include <clang/AST/RecursiveASTVisitor.h>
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

// Whether there was any.
bool hoist_from(clang::Sema& sema, const clang::DeclContext& scope) {
  bool found = false;
  for (clang::Decl* declaration : scope.decls()) {
    auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable != nullptr && is_independent_object(*variable)) {
      hoist(sema, *variable);
      found = true;
    } else if (const auto* inner = llvm::dyn_cast<clang::DeclContext>(declaration)) {
      found |= hoist_from(sema, *inner);
    }
  }
  return found;
}

// `&constant` was parsed as dependent. An instance takes the expression over as it is, now that it
// names a global, and so would stay dependent.
struct AddressRenewer : clang::RecursiveASTVisitor<AddressRenewer> {
  struct Opened : clang::Expr {
    using Expr::setDependence;
  };

  explicit AddressRenewer(const clang::ASTContext& given) : context(given) {}

  bool VisitUnaryOperator(clang::UnaryOperator* address) {
    if (address->getOpcode() == clang::UO_AddrOf) {
      (address->*&Opened::setDependence)(clang::computeDependence(address, context));
    }
    return true;
  }

  const clang::ASTContext& context;
};

// clang decides once whether a class is a literal type, and keeps that private. An explicit
// instantiation may name any member.
void make_literal(const clang::CXXRecordDecl& record);
template <auto kData>
struct LiteralMaker {
  friend void make_literal(const clang::CXXRecordDecl& record) {
    (record.*kData)().HasConstexprNonCopyMoveConstructor = true;
    (record.*kData)().HasNonLiteralTypeFieldsOrBases = false;
  }
};
template struct LiteralMaker<&clang::CXXRecordDecl::data>;

bool is_for_device(const clang::CXXConstructorDecl* constructor) {
  return constructor->hasAttr<clang::CUDADeviceAttr>() &&
         !constructor->hasAttr<clang::CUDAHostAttr>();
}

// The declaration of a static member does not instantiate its class. Only a class for the device is
// made ahead of its time, as a program may yet specialise any other.
void instantiate_if_for_device(clang::Sema& sema, const clang::VarDecl& member) {
  const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      member.getType()->getAsCXXRecordDecl());
  const clang::CXXRecordDecl* pattern =
      instance != nullptr ? instance->getSpecializedTemplate()->getTemplatedDecl()->getDefinition()
                          : nullptr;
  if (pattern != nullptr && llvm::any_of(pattern->ctors(), is_for_device)) {
    sema.isCompleteType(member.getLocation(), member.getType());
  }
}

// Of the __aicore__ constructors of a class and its parts. Whether there is any.
bool make_constexpr(clang::QualType type) {
  clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) {
    return false;
  }
  bool found = false;
  for (const clang::CXXBaseSpecifier& base : record->bases()) {
    found |= make_constexpr(base.getType());
  }
  for (const clang::FieldDecl* field : record->fields()) {
    found |= make_constexpr(field->getType());
  }
  for (clang::CXXConstructorDecl* constructor : record->ctors()) {
    if (is_for_device(constructor)) {
      constructor->setConstexprKind(clang::ConstexprSpecKind::Constexpr);
      found = true;
    }
  }
  if (found) {
    make_literal(*record);
  }
  return found;
}

}  // namespace

void hoist_constants(clang::Sema& sema, const clang::FunctionDecl& instance) {
  const clang::FunctionDecl* pattern = instance.getTemplateInstantiationPattern();
  if (pattern != nullptr && hoist_from(sema, *pattern)) {
    AddressRenewer(sema.getASTContext()).TraverseStmt(pattern->getBody());
  }
}

void fold_static_members(clang::Sema& sema, const clang::TagDecl& owner) {
  for (clang::Decl* declaration : owner.decls()) {
    auto* member = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (member == nullptr || member->isConstexpr() || !member->getType().isConstQualified() ||
        member->getType()->isDependentType()) {
      continue;
    }
    instantiate_if_for_device(sema, *member);
    if (make_constexpr(member->getType())) {
      member->addAttr(clang::CUDAConstantAttr::CreateImplicit(owner.getASTContext()));
    }
  }
}

}  // namespace shmsim::compiler
