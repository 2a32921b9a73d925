// The steps that device code goes through.
//
// It is instrumented after inlining, so that variables on the stack cost nothing, but before any
// optimisation that could merge, move or invent an access to GM or UB. The instrumented code is
// optimised here too, while the other passes run, and the host's pipeline only generates its code.
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/IPO/Inliner.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>

#include "tools/compiler/lowering/accesses.h"
#include "tools/compiler/lowering/comparisons.h"
#include "tools/compiler/lowering/derivations.h"
#include "tools/compiler/lowering/divisions.h"
#include "tools/compiler/lowering/flag_pairs.h"
#include "tools/compiler/lowering/kernels.h"
#include "tools/compiler/lowering/launch_bounds.h"
#include "tools/compiler/lowering/linkage.h"
#include "tools/compiler/lowering/loops.h"
#include "tools/compiler/lowering/refusals.h"
#include "tools/compiler/lowering/short_loops.h"
#include "tools/compiler/lowering/simd_functions.h"
#include "tools/compiler/lowering/stacks.h"
#include "tools/compiler/lowering/unset_values.h"
#include "tools/compiler/lowering/variables.h"
#include "tools/compiler/threads/repeated_loads.h"
#include "tools/compiler/threads/sweeps.h"
#include "tools/compiler/threads/thread_steps.h"
#include "tools/compiler/threads/warps.h"

namespace shmsim::compiler {
namespace {

using PassMaker = llvm::function_ref<llvm::ModulePassManager(llvm::PassBuilder&)>;

void run_passes(llvm::Module& module, PassMaker make, llvm::TargetMachine* target = nullptr) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(target);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes = make(builder);
  passes.addPass(llvm::GlobalDCEPass());
  passes.run(module, modules);
}

void run_passes(llvm::Module& module, llvm::ModulePassManager passes) {
  run_passes(module, [&](llvm::PassBuilder& /*builder*/) { return std::move(passes); });
}

void optimize(llvm::Module& module) {
  std::string error;
  const std::unique_ptr<llvm::TargetMachine> target(
      llvm::TargetRegistry::lookupTarget(module.getTargetTriple(), error)
          ->createTargetMachine(module.getTargetTriple(), "", "", {}, llvm::Reloc::PIC_));
  const auto usual = [](llvm::PassBuilder& builder) {
    return builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2);
  };
  run_passes(module, usual, target.get());
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && !function.hasOptNone()) {
      function.addFnAttr(fact::kOptimized);
      function.removeFnAttr(llvm::Attribute::AlwaysInline);
      function.removeFnAttr(llvm::Attribute::OptimizeForSize);
      function.removeFnAttr(llvm::Attribute::MinSize);
      function.addFnAttr(llvm::Attribute::NoInline);
      function.addFnAttr(llvm::Attribute::OptimizeNone);
    }
  }
}

void inline_marked_functions(llvm::Module& module) {
  llvm::ModulePassManager passes;
  passes.addPass(llvm::AlwaysInlinerPass(/*InsertLifetime=*/false));
  run_passes(module, std::move(passes));
}

void inline_and_promote(llvm::Module& module) {
  llvm::FunctionPassManager tidy;
  tidy.addPass(llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
  tidy.addPass(llvm::InstSimplifyPass());
  tidy.addPass(llvm::SimplifyCFGPass(llvm::SimplifyCFGOptions().speculateBlocks(false)));
  tidy.addPass(ShortLoopUnroller());
  llvm::ModuleInlinerWrapperPass inliner;
  inliner.getPM().addPass(llvm::createCGSCCToFunctionPassAdaptor(std::move(tidy)));
  llvm::ModulePassManager passes;
  passes.addPass(std::move(inliner));
  run_passes(module, std::move(passes));
}

bool enters_library(const llvm::CallBase* call) {
  const llvm::Function* callee = call->getCalledFunction();
  return callee != nullptr && !callee->hasFnAttribute(fact::kUser);
}

void announce_call(llvm::CallBase& call, Sites& sites, Registers& registers) {
  Builder builder(&call);
  sites.announce(builder, registers, name_of(*call.getCalledFunction()));
}

struct Role {
  bool runs_in_threads;
  bool may_be_swept;  // It is optimised, and all that a thread runs.
};

void instrument(llvm::Function& function, const LoopPlanner& planner, LoopExtras extras, Role role,
                Sites& sites, Problems& problems) {
  const auto steps =
      role.runs_in_threads ? std::optional(ThreadSteps(function, sites)) : std::nullopt;
  const std::vector<LoopPlan> loops = planner.plan(function);
  llvm::Constant* sweep = role.may_be_swept ? write_sweep(function, *steps, loops, sites) : nullptr;
  const std::vector<ComparedRead> compared_reads = find_compared_reads(function);
  std::vector<llvm::Instruction*> accesses;
  std::vector<llvm::CallBase*> calls;
  std::vector<llvm::Instruction*> stack_marks;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (is_shared_access(instruction)) {
      accesses.push_back(&instruction);
    } else if (is_stack_mark(instruction)) {
      stack_marks.push_back(&instruction);
    } else if (is_real_call(&instruction)) {
      calls.push_back(llvm::cast<llvm::CallBase>(&instruction));
    }
  }

  Registers registers(function);
  for (const ComparedRead& compared : compared_reads) {
    show_comparison(compared, registers);
  }
  Instructions deciding;
  Instructions polling;
  std::vector<llvm::Instruction*> back_edges;
  for (const LoopPlan& loop : loops) {
    deciding.set_union(loop.deciding);
    if (loop.refreshes) {
      polling.set_union(loop.deciding);
    }
    back_edges.push_back(isolate_back_edge(loop));
  }
  for (const auto [loop, back_edge] : llvm::zip(loops, back_edges)) {
    instrument_back_edge(loop, *back_edge, extras, sites, registers);
  }
  for (llvm::Instruction* read : deciding) {
    raise_deciding_around(*read, polling.contains(read) ? abi::kPolls : abi::kSpins, registers);
  }
  sites.track_callers(function, calls, registers);
  for (llvm::CallBase* call : llvm::make_filter_range(calls, enters_library)) {
    announce_call(*call, sites, registers);
  }
  if (steps) {
    for (llvm::Instruction* access : accesses) {
      describe_thread_access(*access);
    }
    for (llvm::CallBase* call : calls) {
      describe_thread_access(*call);
    }
  }
  for (llvm::Instruction* access : accesses) {
    lower_access(*access, sites, registers, problems);
  }
  for (llvm::Instruction* mark : stack_marks) {
    lower_stack_mark(*mark, sites, registers);
  }
  guard_unset_values(function, sites, registers);
  show_derivations(function);
  guard_divisions(function, sites);
  if (steps) {
    steps->instrument(registers);
  }
  if (sweep != nullptr) {
    offer_sweep(function, sweep);
  }
}

}  // namespace

DeviceCode lower_device_code(llvm::Module& module, CoreKind core, const Options& options,
                             llvm::function_ref<void()> fit_to_host, Problems& problems) {
  keep_reachable(module, options);
  llvm::for_each(module, mark_parameters_on_stack);
  Sites sites(module);
  refuse_what_cards_lack(module, options, sites, problems);
  const RegisterFiles register_files = enforce_launch_bounds(module, options, problems);
  mark_stack_use(module, take_locals(module, options), register_files, sites, problems);
  Kernels kernels = describe_kernels(module, options, problems);
  place_buffers(module, kernels, problems);
  lower_address_space_casts(module);
  lower_built_in_variables(module);
  lower_loop_turns(module, problems);
  move_simd_functions_to_vector_pipe(module);
  const LoopExtras extras = {.hash_block_locals = lower_block_locals(module) || options.relocatable,
                             .yield_thread = options.arch == abi::Arch::dav_3510};

  mark_thread_starters(module, options);
  const bool has_warp_calls = mark_warp_callers(module);
  if (options.optimize) {
    // Without these no load can be made ahead of the test that guards it.
    forget_promises(module,
                    {llvm::Attribute::Dereferenceable, llvm::Attribute::DereferenceableOrNull});
    llvm::for_each(module, freeze_quotients);
    inline_and_promote(module);
  } else if (has_warp_calls) {
    inline_marked_functions(module);
  }
  if (has_warp_calls) {
    llvm::for_each(module, number_warp_calls);
  }
  const llvm::SetVector<const llvm::Function*> thread_code = find_thread_code(module);
  for (llvm::Function& function : module) {
    if (options.optimize && !function.isDeclaration() && thread_code.contains(&function)) {
      remove_repeated_loads(function);
    }
  }
  const LoopPlanner planner(module, sites);
  // Sweeps add functions.
  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module))) {
    if (!function->isDeclaration()) {
      const Role role = {thread_code.contains(function),
                         options.optimize && is_whole_thread(*function)};
      instrument(*function, planner, extras, role, sites, problems);
      if (options.optimize && !options.keep_debug_info) {
        join_flag_pairs(*function, sites);
      }
    }
  }
  name_for_core(module, core, options, problems);
  fit_to_host();
  if (!options.keep_debug_info) {
    llvm::StripDebugInfo(module);
  }
  if (options.optimize && problems.empty()) {
    optimize(module);
  }

  DeviceCode code{core, {}, std::move(kernels)};
  llvm::raw_string_ostream stream(code.bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return code;
}

}  // namespace shmsim::compiler
