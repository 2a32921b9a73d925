#include "tools/compiler/frontend/host_pass.h"

#include <clang/AST/Attr.h>

namespace shmsim::compiler {
namespace {

// clang makes a stub only for a kernel that has a body.
void give_empty_body(clang::FunctionDecl* function) {
  if (function != nullptr && function->hasSkippedBody() &&
      function->hasAttr<clang::CUDAGlobalAttr>()) {
    function->setHasSkippedBody(false);
    function->setBody(clang::CompoundStmt::Create(function->getASTContext(), {}, {},
                                                  function->getEndLoc(), function->getEndLoc()));
  }
}

class BodySkipper : public clang::ASTConsumer {
 public:
  // clang does not ask about a constexpr function, or one whose result type is deduced.
  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    clang::FunctionDecl* function = declaration->getAsFunction();
    if (function != nullptr && function->hasAttr<clang::CUDAGlobalAttr>()) {
      kernels_.push_back(function);
      return true;
    }
    return function != nullptr && function->hasAttr<clang::CUDADeviceAttr>() &&
           !function->hasAttr<clang::CUDAHostAttr>();
  }

  // An instance that is made before its namespace ends has no body to copy.
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::for_each(std::exchange(kernels_, {}), give_empty_body);
    for (clang::Decl* declaration : group) {
      give_empty_body(llvm::dyn_cast<clang::FunctionDecl>(declaration));
    }
    return true;
  }

 private:
  std::vector<clang::FunctionDecl*> kernels_;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> begin_host_pass(clang::CompilerInstance& compiler) {
  set_host_pass(compiler.getLangOpts(), true);
  // Only a device pass sees every use and every body.
  for (const char* group : {"unused-function", "unused-variable", "unused-private-field",
                            "undefined-inline", "undefined-internal"}) {
    compiler.getDiagnostics().setSeverityForGroup(clang::diag::Flavor::WarningOrError, group,
                                                  clang::diag::Severity::Ignored);
  }
  return std::make_unique<BodySkipper>();
}

void set_host_pass(clang::LangOptions& language, bool on) {
  language.HIPStdPar = on;                     // Device code may call host functions,
  language.GPUExcludeWrongSideOverloads = on;  // while shared code still prefers them.
  language.GPUAllowDeviceInit = on;            // A constructor's body need not be known.
}

// Editors and linters set the first of those too.
bool is_host_pass(const clang::LangOptions& language) { return language.GPUAllowDeviceInit; }

}  // namespace shmsim::compiler
