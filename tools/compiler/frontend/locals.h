// Tells the lowering about the local variables of the user's device code. Their types and scopes
// are known here, and do not depend on the level of optimisation.
#pragma once

#include <clang/AST/ASTConsumer.h>

#include <memory>

namespace shmsim::compiler {

std::unique_ptr<clang::ASTConsumer> annotate_locals();

}  // namespace shmsim::compiler
