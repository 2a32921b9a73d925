// Which side a function without a qualifier belongs to.
//
// CUDA mode counts a function's side as part of its signature, and ranks overloads by it. Host code
// therefore means what it does to plain clang only while all of its functions have the same side.
// In the host's pass they do: nothing is shared with the device unless a qualifier says so. That
// pass reads almost no device code, and lets the rest call any function.
//
// A device pass shares constexpr functions, members that are defined in their class, and parts of
// the library. It emits no host code, but it reads all of it, so it never shares a function that
// may be virtual, and gives all declarations of a function one side.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

#include <memory>

namespace shmsim::compiler {

// Watches the declarations of one pass. It takes the preprocessor's token watcher.
std::unique_ptr<clang::ASTConsumer> assign_sides(clang::CompilerInstance& compiler);

// The attribute that calls back for each function, once its qualifiers are known and before clang
// compares it with any other.
inline constexpr char kSideAttribute[] = "shmsim_side";
void assign_side(clang::Sema& sema, clang::FunctionDecl& function);

// Called as a device function is declared: members of its name that have no qualifier are the
// host's after all.
void keep_twins_on_host(const clang::FunctionDecl& device_function);

}  // namespace shmsim::compiler
