// CUDA mode makes every lambda host and device code at once, so a call in it could pick the wrong
// one of a host and a device function of the same name. Here it belongs to its function's side.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

namespace shmsim::compiler {

void keep_lambdas_on_their_side(clang::CompilerInstance& compiler);

}  // namespace shmsim::compiler
