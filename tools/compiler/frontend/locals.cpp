#include "tools/compiler/frontend/locals.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>

#include <numeric>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {
namespace {

using Sizes = llvm::SmallVector<std::uint64_t>;

std::uint64_t sum_of(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
}

bool is_in_system_header(const clang::Decl& declaration) {
  return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

// Its members are shmsim's, and say nothing about the vendor's class of that name.
bool stands_in_for_vendors(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || !is_in_system_header(*record)) {
    return false;
  }
  const std::string name = record->getQualifiedNameAsString();
  return (name.starts_with("AscendC::") && !name.starts_with("AscendC::Std::")) ||
         name.starts_with("shmsim::") || name.starts_with("cooperative_groups::");
}

llvm::SmallVector<clang::QualType> parts_of(const clang::CXXRecordDecl& record) {
  llvm::SmallVector<clang::QualType> parts;
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    parts.push_back(base.getType());
  }
  for (const clang::FieldDecl* field : record.fields()) {
    parts.push_back(field->getType());
  }
  return parts;
}

// The least that an object takes on a card.
std::uint64_t bytes_of(const clang::ASTContext& context, clang::QualType type) {
  constexpr std::uint64_t kLeastVendorObject = 8;
  const std::uint64_t whole = context.getTypeSizeInChars(type).getQuantity();
  if (const clang::ConstantArrayType* array = context.getAsConstantArrayType(type)) {
    return array->getZExtSize() * bytes_of(context, array->getElementType());
  }
  if (stands_in_for_vendors(type)) {
    return std::min(whole, kLeastVendorObject);
  }
  std::uint64_t surplus = 0;
  if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
    for (const clang::QualType part : parts_of(*record)) {
      if (!part->isIncompleteType()) {
        surplus += context.getTypeSizeInChars(part).getQuantity() - bytes_of(context, part);
      }
    }
  }
  return whole - std::min(whole, surplus);
}

// An optimiser takes an object apart, so only the arrays in it need memory.
Sizes arrays_in(const clang::ASTContext& context, clang::QualType type) {
  if (type->isConstantArrayType()) {
    return {bytes_of(context, type)};
  }
  Sizes sizes;
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || stands_in_for_vendors(type)) {
    return sizes;
  }
  for (const clang::QualType part : parts_of(*record)) {
    const Sizes more = arrays_in(context, part);
    if (!record->isUnion()) {
      sizes.append(more);
    } else if (sum_of(more) > sum_of(sizes)) {
      sizes = more;
    }
  }
  return sizes;
}

void annotate_local(clang::VarDecl& variable, clang::SourceLocation scope_end) {
  clang::ASTContext& context = variable.getASTContext();
  const auto add = [&](const std::string& text) {
    variable.addAttr(clang::AnnotateAttr::Create(context, text, nullptr, 0));
  };
  const clang::QualType type = variable.getType();
  if (stands_in_for_vendors(context.getBaseElementType(type))) {
    add(fact::kVendorObject.str());
  }
  // A table of constants is not on the stack, and a result lies in its caller's variable.
  const Sizes sizes = arrays_in(context, type);
  if (sizes.empty() || variable.isNRVOVariable() ||
      (type.isConstant(context) && variable.hasInit() &&
       variable.getInit()->isConstantInitializer(context, false))) {
    return;
  }
  const clang::PresumedLoc end = context.getSourceManager().getPresumedLoc(scope_end);
  std::string text = fact::kArrays.str();
  llvm::raw_string_ostream stream(text);
  stream << ' ' << end.getLine() << ' ' << end.getColumn();
  llvm::for_each(sizes, [&](std::uint64_t bytes) { stream << ' ' << bytes; });
  add(text);
}

void visit_statement(clang::Stmt& statement, clang::SourceLocation scope_end) {
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
    for (clang::Decl* declaration : declarations->decls()) {
      auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr && variable->hasLocalStorage() && !variable->isInvalidDecl() &&
          !variable->isTemplated() && !variable->hasAttr<clang::AnnotateAttr>()) {
        annotate_local(*variable, scope_end);
      }
    }
  }
  for (clang::Stmt* child : statement.children()) {
    if (child != nullptr) {
      visit_statement(*child,
                      llvm::isa<clang::DeclStmt>(child) ? statement.getEndLoc() : scope_end);
    }
  }
}

void visit_declaration(clang::Decl* declaration) {
  if (is_in_system_header(*declaration) || declaration->isInvalidDecl()) {
    return;
  }
  if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
    llvm::for_each(llvm::cast<clang::DeclContext>(declaration)->decls(), visit_declaration);
  }
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
  if (function != nullptr && function->doesThisDeclarationHaveABody() &&
      function->getBody() != nullptr && !function->isDependentContext() &&
      (function->hasAttr<clang::CUDADeviceAttr>() || function->hasAttr<clang::CUDAGlobalAttr>())) {
    visit_statement(*function->getBody(), function->getEndLoc());
  }
}

class LocalAnnotator : public clang::ASTConsumer {
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::for_each(group, visit_declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override {
    visit_declaration(function);
  }
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> annotate_locals() { return std::make_unique<LocalAnnotator>(); }

}  // namespace shmsim::compiler
