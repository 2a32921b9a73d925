#include "tools/compiler/frontend/lambdas.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaCUDA.h>

namespace shmsim::compiler {
namespace {

template <typename Attribute>
bool has_implicit(const clang::Decl& declaration) {
  const auto* attribute = declaration.getAttr<Attribute>();
  return attribute != nullptr && attribute->isImplicit();
}

void assign_side(clang::Sema& sema, clang::FunctionDecl& lambda) {
  const auto* owner =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(lambda.getParentFunctionOrMethod());
  if (owner == nullptr || !has_implicit<clang::CUDAHostAttr>(lambda) ||
      !has_implicit<clang::CUDADeviceAttr>(lambda)) {
    return;
  }
  const clang::CUDAFunctionTarget side = sema.CUDA().IdentifyTarget(owner);
  if (side == clang::CUDAFunctionTarget::Host) {
    lambda.dropAttr<clang::CUDADeviceAttr>();
  } else if (side != clang::CUDAFunctionTarget::HostDevice) {
    lambda.dropAttr<clang::CUDAHostAttr>();
  }
}

}  // namespace

// The first token of a body is read after clang has marked the lambda, and before any call in it.
void keep_lambdas_on_their_side(clang::CompilerInstance& compiler) {
  compiler.getPreprocessor().setTokenWatcher([&compiler](const clang::Token& /*token*/) {
    if (compiler.hasSema() && clang::isLambdaCallOperator(compiler.getSema().CurContext)) {
      clang::Sema& sema = compiler.getSema();
      assign_side(sema, *llvm::cast<clang::FunctionDecl>(sema.CurContext));
    }
  });
}

}  // namespace shmsim::compiler
