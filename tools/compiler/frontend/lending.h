// Lets kernels call the standard library, which CUDA mode keeps for the host.
//
// All of the C++ library becomes host and device code. Of the C library only the mathematics and
// clang's built-ins do, such as memcpy, and a program's own device function takes precedence.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

#include <memory>

namespace shmsim::compiler {

// Watches the headers of one pass.
std::unique_ptr<clang::ASTConsumer> start_lending(clang::CompilerInstance& compiler);

// Called as a device function is declared. Waiting until then lets the C library's headers finish
// redeclaring their functions.
void lend_c_library(const clang::FunctionDecl& device_function);

}  // namespace shmsim::compiler
