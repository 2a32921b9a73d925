// Compiles the host's file again, for one core type, inside the same process.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include <optional>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

struct DevicePass {
  DeviceCode code;
  bool tested_core_type;  // If not, the other core type's pass would give the same code.
  bool skipped_kernel;
};

// Preprocessor flags for one side, each "NAME=value" with the option's name and no dash.
struct SideFlags {
  std::vector<std::string> host;
  std::vector<std::string> device;
};

// Errors go to the host's diagnostics.
std::optional<DevicePass> run_device_pass(clang::CompilerInstance& host, CoreKind core,
                                          const Options& options, const SideFlags& flags);

}  // namespace shmsim::compiler
