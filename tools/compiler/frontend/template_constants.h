// Kernels keep traits in static constants of a function template, and name them as template
// arguments. clang 19 binds such an argument to the template's own variable, not the instance's,
// and later crashes on it. A constant that depends on nothing can as well be a global.
#pragma once

#include <clang/Sema/Sema.h>

namespace shmsim::compiler {

// Called before the body of `instance` is made.
void hoist_constants(clang::Sema& sema, const clang::FunctionDecl& instance);

}  // namespace shmsim::compiler
