// The plugin's entry. clang compiles a file for the host. Beside that, the plugin compiles it for
// each core type that needs it, and the results join the host's module before optimisation.
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/MultiplexConsumer.h>

#include "tools/compiler/frontend/attributes.h"
#include "tools/compiler/frontend/device_pass.h"
#include "tools/compiler/frontend/forecast.h"
#include "tools/compiler/frontend/host_pass.h"
#include "tools/compiler/frontend/lacks.h"
#include "tools/compiler/frontend/launch_facts.h"
#include "tools/compiler/frontend/lending.h"
#include "tools/compiler/frontend/locals.h"
#include "tools/compiler/frontend/qualifier_macros.h"
#include "tools/compiler/frontend/sides.h"
#include "tools/compiler/frontend/skipped_code.h"
#include "tools/compiler/frontend/untyped_launches.h"
#include "tools/compiler/host_code/watching.h"

namespace shmsim::compiler {
namespace {

// What the driver asked for, and what came of it.
struct Job {
  Options options;
  SideFlags flags;
  SkippedCode skipped;  // By the host's pass.
  DiagnosticOrder diagnostics;
  std::vector<DeviceCode> device_code;
};

class DeviceCompiler : public clang::ASTConsumer {
 public:
  DeviceCompiler(clang::CompilerInstance& host, std::shared_ptr<Job> job)
      : host_(host), job_(std::move(job)) {
    watch_skipped_code(host.getPreprocessor(), job_->skipped);
    const Forecast forecast = forecast_for(host);
    if (forecast.has_kernels) {
      start(CoreKind::vector);
    }
    if (forecast.has_kernels && forecast.has_cube_code) {
      start(CoreKind::cube);
    }
  }

  void HandleTranslationUnit(clang::ASTContext& /*context*/) override {
    collect_device_code();
    passes_.clear();
  }

 private:
  void collect_device_code() {
    const bool is_needed = kernel_was_declared() || job_->options.relocatable;
    if (host_.getDiagnostics().hasErrorOccurred() ||
        !(is_needed || job_->skipped.names_kernel || job_->skipped.is_for_device)) {
      return;
    }
    std::optional<PassResult> vector = start(CoreKind::vector).finish();
    if (!vector) {
      return;
    }
    std::optional<PassResult> cube;
    if (needs_cube_pass(*vector) && !(cube = start(CoreKind::cube).finish())) {
      return;
    }
    if (!is_needed && vector->code.kernels.empty() && (!cube || cube->code.kernels.empty())) {
      return;
    }
    job_->device_code.push_back(std::move(vector->code));
    if (cube) {
      job_->device_code.push_back(std::move(cube->code));
    }
    if (const auto& folder = job_->options.launch_header_folder) {
      write_launch_headers(*folder, job_->device_code, host_.getDiagnostics());
    }
  }

  DevicePass& start(CoreKind core) {
    return passes_.try_emplace(core, host_, core, job_->options, job_->flags, job_->diagnostics)
        .first->second;
  }

  bool needs_cube_pass(const PassResult& vector) const {
    if (job_->options.relocatable) {
      return job_->options.arch != abi::Arch::dav_2002 && !job_->options.pure_simt;
    }
    const auto& kernels = vector.code.kernels;
    return vector.tested_core_type && job_->options.arch != abi::Arch::dav_2002 &&
           (kernels.empty() || vector.skipped_kernel ||
            llvm::any_of(kernels, [](const auto& kernel) { return kernel.second.may_use_cube(); }));
  }

  clang::CompilerInstance& host_;
  std::shared_ptr<Job> job_;
  std::map<CoreKind, DevicePass> passes_;
};

class Plugin : public clang::PluginASTAction {
 public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  // The driver is the only source of these.
  bool ParseArgs(const clang::CompilerInstance& compiler,
                 const std::vector<std::string>& arguments) override {
    Options& options = job_->options;
    for (llvm::StringRef argument : arguments) {
      if (argument.consume_front("arch=")) {
        options.arch = static_cast<abi::Arch>(std::stoul(argument.str()));
        generates_code_ = true;
      } else if (argument.consume_front("flags=")) {
        options.kernel_flags = std::stoul(argument.str());
      } else if (argument.consume_front("workspace=")) {
        options.workspace_from_end = std::stoul(argument.str());
      } else if (argument.consume_front("type=")) {
        argument.getAsInteger(10, options.meta_type.emplace());
      } else if (argument.consume_front("headers=")) {
        options.launch_header_folder = argument.str();
      } else if (argument.consume_front("device=")) {
        job_->flags.device.push_back(argument.str());
      } else if (argument.consume_front("host=")) {
        job_->flags.host.push_back(argument.str());
      }
    }
    options.relocatable = llvm::is_contained(arguments, "relocatable");
    options.pure_simt = llvm::is_contained(arguments, "simt");
    if (llvm::is_contained(arguments, "vector_only")) {
      options.only_core = CoreKind::vector;
    } else if (llvm::is_contained(arguments, "cube_only")) {
      options.only_core = CoreKind::cube;
    }
    options.infer_kernel_type = !llvm::is_contained(arguments, "no_inference");
    options.one_type_for_file = llvm::is_contained(arguments, "entries");
    options.optimize = compiler.getCodeGenOpts().OptimizationLevel > 0;
    if (options.arch == abi::Arch::dav_2201 && options.optimize &&
        !llvm::is_contained(arguments, "large_stack")) {
      options.kernel_flags |= abi::kDefaultStackOnly;
    }
    options.keep_debug_info = compiler.getCodeGenOpts().hasReducedDebugInfo();
    return compiler.getLangOpts().CUDA;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    const bool is_for_device = compiler.getLangOpts().CUDAIsDevice;
    const bool is_for_host = generates_code_ && !is_for_device;
    compiler.getFrontendOpts().SkipFunctionBodies = is_for_host || is_for_device;
    consumers.push_back(is_for_host ? begin_host_pass(compiler) : start_lending());
    keep_qualifiers(compiler.getPreprocessor());
    consumers.push_back(assign_sides(compiler));
    consumers.push_back(watch_lookups());
    if (job_->options.launch_header_folder) {
      consumers.push_back(allow_untyped_launches());
    }
    if (is_for_device) {
      consumers.push_back(annotate_locals());
    }
    if (is_for_host) {
      kernel_was_declared() = false;
      clang::DiagnosticsEngine& diagnostics = compiler.getDiagnostics();
      diagnostics.setClient(job_->diagnostics.without_repeats(diagnostics.takeClient()).release());
      reword_lacks(compiler);
      compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
          [job = job_](llvm::PassBuilder& pipeline) {
            watch_host_code(pipeline);
            join_with_host(pipeline, job->device_code, job->options);
          });
      consumers.push_back(std::make_unique<DeviceCompiler>(compiler, job_));
    }
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

 private:
  std::shared_ptr<Job> job_ = std::make_shared<Job>();
  bool generates_code_ = false;  // A linter loads the plugin for the language alone.
};

const clang::FrontendPluginRegistry::Add<Plugin> kPlugin("shmsim", "Compiles Ascend C");

}  // namespace
}  // namespace shmsim::compiler
