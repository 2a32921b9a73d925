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
  // The type for a tiling key overrides the default.
  for (const char* name : {"shmsim_declare_kernel_type", "shmsim_declare_type_for_key"}) {
    llvm::Function* marker = module.getFunction(name);
    while (marker != nullptr && !marker->use_empty()) {
      auto* call = llvm::cast<llvm::CallBase>(marker->user_back());
      if (const auto* type = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0))) {
        types[call->getFunction()] = type_of_meta_type(type->getZExtValue());
      } else {
        problems.push_back({place_of(*call->getFunction()), "a kernel's type must be a constant"});
      }
      call->eraseFromParent();
    }
  }
  return types;
}

// The vendor's compiler infers a type from the instructions that a kernel needs. Here the calls
// stand for them.
std::uint8_t work_of(const llvm::Function& function) {
  static const llvm::Regex meets_own_kind("::(sync_cores|soft_core_barrier)$|barrier(_all)?_vec$");
  static const llvm::Regex meets_any_kind("_cross_core_flag$|shmem_(barrier|sync)(_all)?$");
  static const llvm::Regex copies(
      "^AscendC::DataCopy|::c_api::copy_|^shmsim::shmem::.*(transfer|with_signal)");
  const llvm::StringRef name = name_of(function);
  const llvm::StringRef header = function.getFnAttribute(fact::kHeader).getValueAsString();
  if (function.hasFnAttribute(fact::kUser)) {
    return 0;
  }
  if (header.contains("shmsim/ascendc/cube/") || header.contains("shmsim/ascendc/matmul/")) {
    return kCubeWork;
  }
  if (header.contains("shmsim/ascendc/vector/") || header.contains("shmsim/ascendc/library/") ||
      header.contains("shmsim/ascendc/reg/") || name == "shmsim::simt::run_threads") {
    return kVectorWork;
  }
  if (header.ends_with("_copy.h") || copies.match(name)) {
    return kCopies;
  }
  return meets_own_kind.match(name)   ? kMeetsOwnKind
         : meets_any_kind.match(name) ? kMeetsAnyKind
                                      : 0;
}

std::uint8_t work_in(const llvm::Function& kernel) {
  std::uint8_t work = 0;
  for (const llvm::GlobalObject* global : reachable_from(kernel)) {
    if (const auto* function = llvm::dyn_cast<llvm::Function>(global)) {
      work |= work_of(*function);
    }
  }
  return work;
}

std::optional<KernelType> stated_type(const llvm::Function& kernel, const DeclaredTypes& declared,
                                      const Options& options) {
  if (options.arch == abi::Arch::dav_2002) {
    return KernelType::unified;
  }
  if (options.pure_simt) {
    return KernelType::vector_only;
  }
  if (options.meta_type) {
    return type_of_meta_type(*options.meta_type);
  }
  if (kernel.hasFnAttribute(fact::kKernelType)) {
    return static_cast<KernelType>(kernel.getFnAttributeAsParsedInteger(fact::kKernelType));
  }
  for (const llvm::GlobalObject* global : reachable_from(kernel)) {
    if (auto found = declared.find(llvm::dyn_cast<llvm::Function>(global));
        found != declared.end()) {
      return found->second;
    }
  }
  return std::nullopt;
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

bool uses_cube(KernelType type) {
  return type != KernelType::vector_only && type != KernelType::mix_0_1 &&
         type != KernelType::unified;
}

bool uses_vector(KernelType type) {
  return type != KernelType::cube_only && type != KernelType::mix_1_0;
}

bool KernelInfo::may_use_cube() const {
  return type ? uses_cube(*type) : only_core != CoreKind::vector;
}

KernelType type_of(const KernelInfo* on_vector, const KernelInfo* on_cube) {
  const KernelInfo& first = on_vector != nullptr ? *on_vector : *on_cube;
  const KernelInfo& last = on_cube != nullptr ? *on_cube : *on_vector;
  if (first.type || last.type) {
    return first.type ? *first.type : *last.type;
  }
  const std::uint8_t work = first.work | last.work;
  const bool meets = (work & (kMeetsOwnKind | kMeetsAnyKind)) != 0;
  if (on_vector == nullptr || first.only_core == CoreKind::cube) {
    return meets ? KernelType::mix_1_0 : KernelType::cube_only;
  }
  const bool is_for_vector = first.is_inferred && (first.work & (kVectorWork | kCopies)) != 0 &&
                             (work & (kCubeWork | kMeetsAnyKind)) == 0;
  if (on_cube == nullptr || first.only_core == CoreKind::vector || is_for_vector) {
    return meets ? KernelType::mix_0_1 : KernelType::vector_only;
  }
  return KernelType::mix_1_2;
}

KernelType type_of_file(const std::vector<DeviceCode>& device_code) {
  std::uint8_t on_vector = 0;
  std::uint8_t on_cube = 0;
  for (const DeviceCode& code : device_code) {
    for (const auto& [symbol, kernel] : code.kernels) {
      if (kernel.type) {
        return *kernel.type;
      }
      (code.core == CoreKind::vector ? on_vector : on_cube) |= kernel.work;
    }
  }
  const bool has_cube_pass = device_code.size() > 1;
  const bool meets = ((on_vector | on_cube) & (kMeetsOwnKind | kMeetsAnyKind)) != 0;
  if (((has_cube_pass ? on_cube : on_vector) & kCubeWork) == 0 &&
      !device_code.front().kernels.empty()) {
    return meets ? KernelType::mix_0_1 : KernelType::vector_only;
  }
  // Where the vector cores have code of their own, any call there may be theirs.
  if ((has_cube_pass ? on_vector : on_vector & kVectorWork) != 0) {
    return KernelType::mix_1_2;
  }
  return meets ? KernelType::mix_1_0 : KernelType::cube_only;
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
    const std::optional<KernelType> type = stated_type(kernel, declared, options);
    kernels[kernel.getName().str()] = {
        .place = place_of(kernel),
        .type = type,
        .only_core = options.only_core,
        .is_inferred = alone && options.infer_kernel_type && options.arch == abi::Arch::dav_2201,
        .work = type ? std::uint8_t{0} : work_in(kernel),
        .flags = flags,
        .plain_name = kernel.getFnAttribute(fact::kPlainName).getValueAsString().str(),
        .host_parameters = kernel.getFnAttribute(fact::kHostParameters).getValueAsString().str()};
  }
  return kernels;
}

}  // namespace shmsim::compiler
