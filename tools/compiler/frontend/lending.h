// Lets kernels call parts of the standard library, which CUDA mode keeps for the host.
//
// The vendor's compiler has no containers, so of the C++ library only the free functions are lent,
// beside what is constexpr. Of the C library only the mathematics and clang's built-ins are, such
// as memcpy, and a program's own device function takes precedence.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Decl.h>

#include <memory>

namespace shmsim::compiler {

// Watches the headers of one pass, and spares it most of what is not lent.
std::unique_ptr<clang::ASTConsumer> start_lending();

bool is_lent_by_cxx_library(const clang::FunctionDecl& function);
// AscendC::Std::tuple is the library's, whose assignments are constexpr only from C++20 on.
bool assigns_tuple(const clang::FunctionDecl& function);
// Lent like the others, but the vendor's compiler has none of these.
bool is_cxx_algorithm(const clang::FunctionDecl& function);

// Called as a device function is declared. Waiting until then lets the C library's headers finish
// redeclaring their functions.
void lend_c_library(const clang::FunctionDecl& device_function);

}  // namespace shmsim::compiler
