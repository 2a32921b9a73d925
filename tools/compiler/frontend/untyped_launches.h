// In the files of an ascendc_library, `<<<>>>` takes void* for any pointer, as aclrtlaunch_NAME
// does.
#pragma once

#include <clang/AST/ASTConsumer.h>

#include <memory>

namespace shmsim::compiler {

// Gives each kernel at file scope an overload with such parameters, and the same symbol.
std::unique_ptr<clang::ASTConsumer> allow_untyped_launches();

}  // namespace shmsim::compiler
