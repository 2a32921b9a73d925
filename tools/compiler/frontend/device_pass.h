// Compiles the host's file again, for one core type, inside the same process.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include <optional>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

struct DevicePass {
  DeviceCode code;
  bool tested_core_type;  // If not, the other core type's pass would give the same code.
};

// `flags` are -D, -U and -I flags for device code alone. Errors go to the host's diagnostics.
std::optional<DevicePass> run_device_pass(clang::CompilerInstance& host, CoreKind core,
                                          const Options& options,
                                          llvm::ArrayRef<std::string> flags);

}  // namespace shmsim::compiler
