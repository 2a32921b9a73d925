// What it takes to launch a kernel that the host's pass may not have seen.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Function.h>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

void attach_launch_facts(llvm::Function& kernel, const clang::FunctionDecl& declaration,
                         clang::CodeGenerator& generator);

// One aclrtlaunch_NAME.h for each kernel that has such a call. A header that is right is left
// alone.
void write_launch_headers(const std::string& folder, const std::vector<DeviceCode>& device_code,
                          clang::DiagnosticsEngine& diagnostics);

}  // namespace shmsim::compiler
