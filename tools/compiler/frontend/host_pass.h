// Keeps the host's pass to host code. It skips the bodies of kernels and device functions, which
// may use what only a device pass declares or shares.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

#include <memory>

namespace shmsim::compiler {

std::unique_ptr<clang::ASTConsumer> begin_host_pass(clang::CompilerInstance& compiler);

// Sets or clears what the host's pass lets go unchecked, because a device pass checks it.
void set_host_pass(clang::LangOptions& language, bool on);
bool is_host_pass(const clang::LangOptions& language);

}  // namespace shmsim::compiler
