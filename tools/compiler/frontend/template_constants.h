// Constants that kernels use as bisheng lets them, and clang does not.
#pragma once

#include <clang/Sema/Sema.h>

namespace shmsim::compiler {

// Kernels keep traits in static constants of a function template, and name them as template
// arguments. clang 19 binds such an argument to the template's own variable, not the instance's,
// and later crashes on it. A constant that depends on nothing can as well be a global.
// Called before the body of `instance` is made.
void hoist_constants(clang::Sema& sema, const clang::FunctionDecl& instance);

// A static const member may be made by an __aicore__ constructor. No device code runs before a
// kernel, so that has to run in the compiler. Called as `owner` becomes complete.
void fold_static_members(clang::Sema& sema, const clang::TagDecl& owner);

}  // namespace shmsim::compiler
