#include "tools/compiler/frontend/sides.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaCUDA.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Sema/TemplateInstCallback.h>

#include "tools/compiler/frontend/brackets.h"
#include "tools/compiler/frontend/host_pass.h"
#include "tools/compiler/frontend/lending.h"
#include "tools/compiler/frontend/qualifier_macros.h"
#include "tools/compiler/frontend/template_constants.h"

namespace shmsim::compiler {
namespace {

using clang::CUDAFunctionTarget;
using clang::FunctionDecl;

// Nothing leaves the side to clang, which shares constexpr functions and lambdas, and infers the
// side of a defaulted member from those that it calls.
using Side = std::optional<CUDAFunctionTarget>;

bool is_implicitly_shared(const FunctionDecl& function) {
  const auto* host = function.getAttr<clang::CUDAHostAttr>();
  const auto* device = function.getAttr<clang::CUDADeviceAttr>();
  return host != nullptr && host->isImplicit() && device != nullptr && device->isImplicit();
}

// A lambda is its function's, so that a call in it picks the same one of two twins.
Side side_of_lambda(clang::Sema& sema, const FunctionDecl& lambda) {
  const auto* owner = llvm::dyn_cast_or_null<FunctionDecl>(lambda.getParentFunctionOrMethod());
  if (owner == nullptr) {
    return std::nullopt;
  }
  const CUDAFunctionTarget side = sema.CUDA().IdentifyTarget(owner);
  return side == CUDAFunctionTarget::Global ? CUDAFunctionTarget::Device : side;
}

Side side_of_earlier_declaration(clang::Sema& sema, FunctionDecl& function) {
  const clang::DeclContext* scope = function.getDeclContext()->getRedeclContext();
  if (scope->isRecord() && !function.isOutOfLine()) {
    return std::nullopt;
  }
  for (clang::NamedDecl* found : scope->lookup(function.getDeclName())) {
    FunctionDecl* earlier =
        llvm::isa<clang::UsingShadowDecl>(found) ? nullptr : found->getAsFunction();
    if (earlier == nullptr || earlier->isImplicit() ||
        sema.IsOverload(&function, earlier, false, /*ConsiderCudaAttrs=*/false)) {
      continue;
    }
    const CUDAFunctionTarget side = sema.CUDA().IdentifyTarget(earlier);
    if (side == CUDAFunctionTarget::Host ||
        (side == CUDAFunctionTarget::HostDevice &&
         (is_implicitly_shared(*earlier) || function.isConstexpr()))) {
      return side;
    }
  }
  return std::nullopt;
}

// A class whose implicit members would call both host and device members has none.
bool is_called_by_implicit_members(const FunctionDecl& function) {
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function)) {
    return constructor->isDefaultConstructor() || constructor->isCopyOrMoveConstructor();
  }
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr &&
         (llvm::isa<clang::CXXDestructorDecl>(method) || method->isCopyAssignmentOperator() ||
          method->isMoveAssignmentOperator());
}

// The parser has not yet recorded these words.
bool says_override(const clang::Sema& sema, const FunctionDecl& function) {
  const clang::FunctionTypeLoc type = function.getFunctionTypeLoc();
  const std::optional<clang::Token> next =
      type ? clang::Lexer::findNextToken(type.getEndLoc(), sema.getSourceManager(),
                                         sema.getLangOpts())
           : std::nullopt;
  return next && next->is(clang::tok::raw_identifier) &&
         (next->getRawIdentifier() == "override" || next->getRawIdentifier() == "final");
}

bool may_be_virtual(const clang::Sema& sema, const FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method == nullptr || method->isStatic() || llvm::isa<clang::CXXConstructorDecl>(method) ||
      !method->getParent()->hasDefinition()) {
    return false;
  }
  return method->isVirtualAsWritten() || method->getParent()->isPolymorphic() ||
         (method->getParent()->getNumBases() != 0 && says_override(sema, function));
}

llvm::SmallVector<FunctionDecl*> members_named_like(const FunctionDecl& function) {
  llvm::SmallVector<FunctionDecl*> members;
  if (llvm::isa<clang::CXXMethodDecl>(function) && !function.isOutOfLine()) {
    for (clang::NamedDecl* found : function.getDeclContext()->lookup(function.getDeclName())) {
      if (!llvm::isa<clang::UsingShadowDecl>(found) && found->getAsFunction() != nullptr) {
        members.push_back(found->getAsFunction());
      }
    }
  }
  return members;
}

// The vendor's template libraries leave the qualifier off some members that their kernels call.
bool is_shared_member(clang::Sema& sema, const FunctionDecl& function) {
  return llvm::isa<clang::CXXMethodDecl>(function) && function.isInlined() &&
         !function.isOutOfLine() && !function.isConstexpr() &&
         !sema.getSourceManager().isInSystemHeader(function.getLocation()) &&
         !may_be_virtual(sema, function) &&
         llvm::none_of(members_named_like(function), [&](const FunctionDecl* other) {
           return sema.CUDA().IdentifyTarget(other) == CUDAFunctionTarget::Device &&
                  other->getNumParams() == function.getNumParams();
         });
}

// Unit tests for that mode are written for a compiler that has no sides.
bool is_shared_in_cpu_mode(clang::Sema& sema, const FunctionDecl& function) {
  return function.isInlineSpecified() && !llvm::isa<clang::CXXMethodDecl>(function) &&
         is_cpu_mode(sema.getPreprocessor()) &&
         !sema.getSourceManager().isInSystemHeader(function.getLocation());
}

Side side_of(clang::Sema& sema, FunctionDecl& function) {
  if (clang::isLambdaCallOperator(&function)) {
    return side_of_lambda(sema, function);
  }
  if (const Side earlier = side_of_earlier_declaration(sema, function)) {
    return earlier;
  }
  if (!is_host_pass(sema.getLangOpts()) && assigns_tuple(function)) {
    return CUDAFunctionTarget::HostDevice;
  }
  if (is_called_by_implicit_members(function)) {
    return std::nullopt;
  }
  if (is_host_pass(sema.getLangOpts()) ||
      (function.isConstexpr() && may_be_virtual(sema, function))) {
    return CUDAFunctionTarget::Host;
  }
  return llvm::isa<clang::CXXDeductionGuideDecl>(function) || is_lent_by_cxx_library(function) ||
                 is_shared_member(sema, function) || is_shared_in_cpu_mode(sema, function)
             ? Side(CUDAFunctionTarget::HostDevice)
             : std::nullopt;
}

// A device pass must emit a shared function that other files can call, and would refuse the host
// code in it. One that is inline is emitted only if a kernel calls it.
void emit_only_if_called(clang::Decl* declaration) {
  auto* function = llvm::dyn_cast_or_null<FunctionDecl>(declaration);
  if (function == nullptr || !is_implicitly_shared(*function)) {
    return;
  }
  function->setImplicitlyInline();
  if (function->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition) {
    function->setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation);
  }
}

class InstantiationWatcher : public clang::TemplateInstantiationCallback {
  using Context = clang::Sema::CodeSynthesisContext;

  void initialize(const clang::Sema& /*sema*/) override {}
  void finalize(const clang::Sema& /*sema*/) override {}
  void atTemplateBegin(const clang::Sema& sema, const Context& context) override {
    auto* function = llvm::dyn_cast_or_null<FunctionDecl>(context.Entity);
    if (context.Kind == Context::TemplateInstantiation && function != nullptr) {
      emit_only_if_called(function);
      hoist_constants(const_cast<clang::Sema&>(sema), *function);
    }
  }
  void atTemplateEnd(const clang::Sema& /*sema*/, const Context& /*context*/) override {}
};

// Acts like a `#pragma clang attribute` around the whole file.
class SideAssigner : public clang::SemaConsumer {
 public:
  explicit SideAssigner(clang::LangOptions& language) : language_(language) {}

  void InitializeSema(clang::Sema& sema) override {
    sema_ = &sema;
    clang::IdentifierInfo* name = sema.getPreprocessor().getIdentifierInfo(kSideAttribute);
    clang::ParsedAttr* attribute =
        pool_.create(name, {}, nullptr, {}, nullptr, 0, clang::ParsedAttr::Form::GNU());
    attribute->setIsPragmaClangAttribute();
    sema.PragmaAttributeStack.push_back(
        {{}, name, {{{}, attribute, {clang::attr::SubjectMatchRule_function}, true}}});
    if (!is_host_pass(language_)) {
      sema.TemplateInstCallbacks.push_back(std::make_unique<InstantiationWatcher>());
    }
    sema.getPreprocessor().setTokenWatcher(
        [this, &sema](const clang::Token& token) { on_token(sema, token); });
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      const auto* function = llvm::dyn_cast<FunctionDecl>(declaration);
      if (!is_host_pass(language_) && function != nullptr && function->isTemplateInstantiation()) {
        emit_only_if_called(declaration);
      }
    }
    return true;
  }

  void HandleTagDeclDefinition(clang::TagDecl* type) override {
    if (!is_host_pass(language_)) {
      fold_static_members(*sema_, *type);
    }
  }

 private:
  void on_token(clang::Sema& sema, const clang::Token& token) {
    brackets_.read(sema.getPreprocessor(), const_cast<clang::Token&>(token));
    // `operator<<<T>` holds no launch, so the token after the keyword is read as plain C++.
    language_.CUDA = !token.is(clang::tok::kw_operator) || !precedes_chevrons(sema, token);
    if (token.is(clang::tok::eof)) {
      llvm::erase_if(sema.PragmaAttributeStack, [](const auto& group) {
        return group.Namespace != nullptr && group.Namespace->getName() == kSideAttribute;
      });
    } else if (!is_host_pass(language_)) {
      emit_only_if_called(llvm::dyn_cast_or_null<FunctionDecl>(sema.CurContext));
    }
  }

  static bool precedes_chevrons(const clang::Sema& sema, const clang::Token& token) {
    const std::optional<clang::Token> next = clang::Lexer::findNextToken(
        token.getLocation(), sema.getSourceManager(), sema.getLangOpts());
    return next && next->isOneOf(clang::tok::lesslessless, clang::tok::greatergreatergreater);
  }

  clang::LangOptions& language_;
  clang::Sema* sema_ = nullptr;
  BracketReader brackets_;
  clang::AttributeFactory factory_;
  clang::AttributePool pool_{factory_};
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> assign_sides(clang::CompilerInstance& compiler) {
  return std::make_unique<SideAssigner>(compiler.getLangOpts());
}

void keep_twins_on_host(const FunctionDecl& device_function) {
  for (FunctionDecl* member : members_named_like(device_function)) {
    if (is_implicitly_shared(*member) && !member->isConstexpr() && member->isUserProvided() &&
        member->getNumParams() == device_function.getNumParams()) {
      member->dropAttr<clang::CUDADeviceAttr>();
    }
  }
}

void assign_side(clang::Sema& sema, FunctionDecl& function) {
  if (function.hasAttr<clang::CUDAHostAttr>() || function.hasAttr<clang::CUDADeviceAttr>() ||
      function.hasAttr<clang::CUDAGlobalAttr>()) {
    return;
  }
  const Side side = side_of(sema, function);
  if (side && side != CUDAFunctionTarget::Device) {
    function.addAttr(clang::CUDAHostAttr::CreateImplicit(sema.Context));
  }
  if (side && side != CUDAFunctionTarget::Host) {
    function.addAttr(clang::CUDADeviceAttr::CreateImplicit(sema.Context));
  }
}

}  // namespace shmsim::compiler
