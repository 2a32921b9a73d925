#include "tools/compiler/frontend/lending.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

#include "tools/compiler/frontend/host_pass.h"

namespace shmsim::compiler {
namespace {

std::vector<clang::FunctionDecl*>& unlent_functions() {
  static thread_local std::vector<clang::FunctionDecl*> functions;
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

// Empty outside the C++ library.
llvm::StringRef cxx_header_of(const clang::FunctionDecl& function) {
  const clang::SourceManager& sources = function.getASTContext().getSourceManager();
  const llvm::StringRef path = sources.getFilename(sources.getExpansionLoc(function.getLocation()));
  return sources.isInSystemHeader(function.getLocation()) && path.contains("/c++/")
             ? path.rsplit('/').second
             : "";
}

// Parts of the names of headers.
constexpr const char* kRunCallables[] = {"func",           "invoke",    "thread",    "future",
                                         "mutex",          "condition", "_ptr",      "refwrap",
                                         "predefined_ops", "variant",   "stop_token"};

class LibraryWatcher : public clang::ASTConsumer {
 public:
  LibraryWatcher() { unlent_functions().clear(); }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::for_each(group, note);
    return true;
  }

  // A device pass reads host code only to find the instances of kernels. Of the C++ library, only
  // what runs a program's callable can lead to one.
  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    const clang::FunctionDecl* function = declaration->getAsFunction();
    if (function == nullptr || function->hasAttr<clang::CUDADeviceAttr>()) {
      return false;
    }
    const llvm::StringRef header = cxx_header_of(*function);
    return !header.empty() && llvm::none_of(kRunCallables, [&](llvm::StringRef part) {
      return header.contains(part);
    });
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

}  // namespace

std::unique_ptr<clang::ASTConsumer> start_lending() { return std::make_unique<LibraryWatcher>(); }

// The program's own declarations in namespace std count too, as they must agree with the library's.
bool is_lent_by_cxx_library(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  const llvm::StringRef header = cxx_header_of(function);
  // clang declares the allocation functions of <new> for each side separately.
  return function.isInStdNamespace() ||
         (!header.empty() && header != "new" && (method == nullptr || method->isStatic()));
}

bool assigns_tuple(const clang::FunctionDecl& function) {
  return (function.getOverloadedOperator() == clang::OO_Equal ||
          (function.getIdentifier() != nullptr && function.getName() == "_M_assign")) &&
         cxx_header_of(function) == "tuple";
}

bool is_cxx_algorithm(const clang::FunctionDecl& function) {
  const llvm::StringRef header = cxx_header_of(function);
  return !function.isConstexpr() &&
         (header.contains("algo") || header == "stl_numeric.h" || header == "stl_heap.h");
}

void lend_c_library(const clang::FunctionDecl& device_function) {
  clang::ASTContext& context = device_function.getASTContext();
  if (is_host_pass(context.getLangOpts())) {
    return;
  }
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
