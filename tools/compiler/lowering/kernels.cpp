#include "tools/compiler/lowering/kernels.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>

#include <optional>

#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {
namespace {

using abi::KernelType;
using Reached = llvm::SetVector<const llvm::GlobalObject*>;
using DeclaredTypes = std::map<const llvm::Function*, KernelType>;

void add_globals(const llvm::User& user, Reached& reached) {
  for (const llvm::Value* operand : user.operand_values()) {
    if (const auto* global = llvm::dyn_cast<llvm::GlobalObject>(operand)) {
      reached.insert(global);
    } else if (const auto* constant = llvm::dyn_cast<llvm::Constant>(operand)) {
      add_globals(*constant, reached);
    }
  }
}

// KernelMetaType continues with AICORE, VECTORCORE, MIX_AICORE and MIX_VECTOR_CORE.
KernelType type_of_meta_type(std::uint64_t meta_type) {
  constexpr std::uint64_t kVectorCore = 7;
  if (meta_type <= static_cast<std::uint64_t>(KernelType::mix_1_2)) {
    return static_cast<KernelType>(meta_type);
  }
  return meta_type == kVectorCore ? KernelType::vector_only : KernelType::mix_1_2;
}

DeclaredTypes take_declared_types(llvm::Module& module, Problems& problems) {
  DeclaredTypes types;
  llvm::Function* marker = module.getFunction("shmsim_declare_kernel_type");
  while (marker != nullptr && !marker->use_empty()) {
    auto* call = llvm::cast<llvm::CallBase>(marker->user_back());
    if (const auto* type = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0))) {
      types[call->getFunction()] = type_of_meta_type(type->getZExtValue());
    } else {
      problems.push_back(
          {place_of(*call->getFunction()), "KERNEL_TASK_TYPE_DEFAULT needs a constant"});
    }
    call->eraseFromParent();
  }
  return types;
}

// The vendor's compiler infers a type from the instructions that a kernel needs. Here the calls
// stand for them. A kernel that tells the core types apart, or that uses SHMEM, stays mixed.
KernelType inferred_type(const Reached& reached) {
  const auto calls = [&](std::initializer_list<llvm::StringRef> prefixes) {
    return llvm::any_of(reached, [&](const llvm::GlobalObject* global) {
      const auto* function = llvm::dyn_cast<llvm::Function>(global);
      return function != nullptr && !function->hasFnAttribute(fact::kUser) &&
             llvm::any_of(prefixes, [&](llvm::StringRef prefix) {
               return unqualified(name_of(*function)).starts_with(prefix);
             });
    });
  };
  if (calls({"aclshmem", "shmem", "Mmad", "LoadData", "Fixpipe", "CrossCore"}) ||
      !calls({"DataCopy"})) {
    return KernelType::mix_1_2;
  }
  return calls({"SyncAll"}) ? KernelType::mix_0_1 : KernelType::vector_only;
}

KernelType type_of(const llvm::Function& kernel, const DeclaredTypes& declared, bool alone,
                   const Options& options) {
  if (options.arch == abi::Arch::dav_2002) {
    return KernelType::unified;
  }
  if (options.pure_simt) {
    return KernelType::vector_only;
  }
  if (kernel.hasFnAttribute(fact::kKernelType)) {
    return static_cast<KernelType>(kernel.getFnAttributeAsParsedInteger(fact::kKernelType));
  }
  const Reached reached = reachable_from(kernel);
  for (const llvm::GlobalObject* global : reached) {
    if (auto found = declared.find(llvm::dyn_cast<llvm::Function>(global));
        found != declared.end()) {
      return found->second;
    }
  }
  const bool infers = alone && options.infer_kernel_type && options.arch == abi::Arch::dav_2201;
  return infers ? inferred_type(reached) : KernelType::mix_1_2;
}

// What a kernel's calls do with the top of UB on dav-3510.
std::uint32_t ub_flags_of(const llvm::Function& kernel) {
  std::uint32_t flags = 0;
  for (const llvm::GlobalObject* global : reachable_from(kernel)) {
    const auto* function = llvm::dyn_cast<llvm::Function>(global);
    if (function != nullptr && name_of(*function) == "shmsim::simt::run_threads") {
      flags |= abi::kStartsThreads;
    } else if (function != nullptr && needs_library_ub(*function, abi::Arch::dav_3510)) {
      flags |= abi::kNeedsLibraryUb;
    }
  }
  return flags;
}

}  // namespace

// On dav-3510 only the forms with repeat parameters do.
bool needs_library_ub(const llvm::Function& function, abi::Arch arch) {
  static const llvm::Regex on_2201("^AscendC::(Select|AddDeqRelu)$");
  static const llvm::Regex on_3510(
      "^AscendC::(Copy|Exp|Ln|Abs|Reciprocal|Sqrt|Rsqrt|(Leaky)?Relu|Not|Shift(Left|Right)|Axpy|"
      "(Add|Sub|Mul|Div|Max|Min|And|Or)s?|Cast(Deq(uant)?)?|(Add|Sub)Relu(Cast)?|AddDeqRelu|"
      "MulAddDst|MulCast|FusedMulAdd(Relu)?|MulAddRelu)$");
  if (function.hasFnAttribute(fact::kUser)) {
    return false;
  }
  return arch == abi::Arch::dav_3510
             ? function.getName().contains("RepeatParams") && on_3510.match(name_of(function))
             : arch == abi::Arch::dav_2201 && on_2201.match(name_of(function));
}

bool KernelInfo::uses_cube() const {
  return type != KernelType::vector_only && type != KernelType::mix_0_1 &&
         type != KernelType::unified;
}

Reached reachable_from(const llvm::Function& function) {
  Reached reached;
  reached.insert(&function);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto* code = llvm::dyn_cast<llvm::Function>(reached[next]);
    if (code == nullptr) {
      add_globals(*reached[next], reached);
      continue;
    }
    for (const llvm::Instruction& instruction : llvm::instructions(*code)) {
      add_globals(instruction, reached);
    }
  }
  return reached;
}

Kernels describe_kernels(llvm::Module& module, const Options& options, Problems& problems) {
  const DeclaredTypes declared = take_declared_types(module, problems);
  const auto defined = llvm::make_filter_range(module, [](const llvm::Function& function) {
    return function.hasFnAttribute(fact::kKernel) && !function.isDeclaration();
  });
  const bool alone = llvm::hasSingleElement(defined);
  Kernels kernels;
  for (const llvm::Function& kernel : defined) {
    std::uint32_t flags = options.kernel_flags;
    if (kernel.hasFnAttribute(fact::kStartTogether)) {
      flags |= abi::kStartTogether;
    }
    if (options.arch == abi::Arch::dav_3510) {
      flags |= options.pure_simt ? abi::kStartsThreads : ub_flags_of(kernel);
    }
    kernels[kernel.getName().str()] = {place_of(kernel), type_of(kernel, declared, alone, options),
                                       flags};
  }
  return kernels;
}

}  // namespace shmsim::compiler
