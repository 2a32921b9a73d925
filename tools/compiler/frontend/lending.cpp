#include "tools/compiler/frontend/lending.h"

#include <clang/AST/Attr.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaCUDA.h>

namespace shmsim::compiler {
namespace {

std::vector<clang::FunctionDecl*>& unlent_functions() {
  static std::vector<clang::FunctionDecl*> functions;
  return functions;
}

bool have_same_parameters(const clang::FunctionDecl& left, const clang::FunctionDecl& right) {
  return std::ranges::equal(
      left.parameters(), right.parameters(), [&](const auto* one, const auto* other) {
        return left.getASTContext().hasSameUnqualifiedType(one->getType(), other->getType());
      });
}

// The other global functions of the same name and parameters.
std::vector<clang::FunctionDecl*> twins_of(const clang::FunctionDecl& function) {
  std::vector<clang::FunctionDecl*> twins;
  const clang::DeclContext* scope = function.getDeclContext()->getRedeclContext();
  if (scope->isTranslationUnit()) {
    for (clang::NamedDecl* found : scope->lookup(function.getDeclName())) {
      auto* twin = llvm::dyn_cast<clang::FunctionDecl>(found);
      if (twin != nullptr && twin->getFirstDecl() != function.getFirstDecl() &&
          have_same_parameters(function, *twin)) {
        twins.push_back(twin);
      }
    }
  }
  return twins;
}

bool is_lendable(const clang::FunctionDecl& function) {
  const clang::SourceManager& sources = function.getASTContext().getSourceManager();
  return function.getBuiltinID() != 0 ||
         sources.getFilename(sources.getExpansionLoc(function.getLocation()))
             .ends_with("/mathcalls.h");
}

class CLibraryWatcher : public clang::ASTConsumer {
 public:
  CLibraryWatcher() { unlent_functions().clear(); }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::for_each(group, note);
    return true;
  }

 private:
  static void note(clang::Decl* declaration) {
    if (const auto* block = llvm::dyn_cast<clang::LinkageSpecDecl>(declaration)) {
      llvm::for_each(block->decls(), note);
    }
    auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function != nullptr && function->isExternC() && is_lendable(*function) &&
        !function->isVariadic() && !function->hasAttr<clang::CUDADeviceAttr>()) {
      unlent_functions().push_back(function);
    }
  }
};

// Acts like `#pragma clang force_cuda_host_device` around each header of the C++ library.
class CxxLibraryWatcher : public clang::PPCallbacks {
 public:
  explicit CxxLibraryWatcher(clang::CompilerInstance& compiler) : compiler_(compiler) {}

  void FileChanged(clang::SourceLocation location, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
    const llvm::StringRef path =
        compiler_.getSourceManager().getPresumedLoc(location).getFilename();
    // clang declares the allocation functions of <new> for each side separately.
    const bool inside =
        clang::SrcMgr::isSystem(kind) && path.contains("/c++/") && !path.ends_with("/new");
    if (inside == forcing_ || !compiler_.hasSema()) {
      return;
    }
    forcing_ = inside;
    if (inside) {
      compiler_.getSema().CUDA().PushForceHostDevice();
    } else {
      compiler_.getSema().CUDA().PopForceHostDevice();
    }
  }

 private:
  clang::CompilerInstance& compiler_;
  bool forcing_ = false;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> start_lending(clang::CompilerInstance& compiler) {
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<CxxLibraryWatcher>(compiler));
  return std::make_unique<CLibraryWatcher>();
}

void lend_c_library(const clang::FunctionDecl& device_function) {
  clang::ASTContext& context = device_function.getASTContext();
  for (clang::FunctionDecl* function : std::exchange(unlent_functions(), {})) {
    if (twins_of(*function).empty()) {
      function->addAttr(clang::CUDAHostAttr::CreateImplicit(context));
      function->addAttr(clang::CUDADeviceAttr::CreateImplicit(context));
    }
  }
  for (clang::FunctionDecl* twin : twins_of(device_function)) {
    if (context.getSourceManager().isInSystemHeader(twin->getLocation()) &&
        twin->hasAttr<clang::CUDAHostAttr>()) {
      for (clang::FunctionDecl* declaration : twin->redecls()) {
        declaration->dropAttr<clang::CUDADeviceAttr>();
      }
    }
  }
}

}  // namespace shmsim::compiler
