// Compiles the host's file again, for one core type, on a thread beside the host's pass.
#pragma once

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/thread.h>

#include <optional>

#include "tools/compiler/frontend/diagnostic_order.h"
#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

struct PassResult {
  DeviceCode code;
  bool tested_core_type;  // If not, the other core type's pass would give the same code.
  bool skipped_kernel;
};

// Preprocessor flags for one side, each "NAME=value" with the option's name and no dash.
struct SideFlags {
  std::vector<std::string> host;
  std::vector<std::string> device;
};

class DevicePass {
 public:
  // Starts it. Until finish(), it touches nothing of the host's.
  DevicePass(clang::CompilerInstance& host, CoreKind core, const Options& options,
             const SideFlags& flags, DiagnosticOrder& order);
  // Stops it, if it turned out not to be needed.
  ~DevicePass();
  DevicePass(const DevicePass&) = delete;
  DevicePass& operator=(const DevicePass&) = delete;

  // Errors go to the host's diagnostics.
  std::optional<PassResult> finish();

 private:
  class Action;

  void run(CoreKind core, const Options& options);

  clang::CompilerInstance& host_;
  DiagnosticOrder& order_;
  DiagnosticOrder::Turn turn_ = DiagnosticOrder::Turn::behind;
  std::shared_ptr<clang::CompilerInvocation> invocation_;
  std::vector<std::pair<std::string, clang::SrcMgr::CharacteristicKind>> headers_;
  Problems problems_;
  std::optional<PassResult> result_;
  llvm::thread thread_;
};

}  // namespace shmsim::compiler
