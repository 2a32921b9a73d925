// Turns what clang emits for a core type into code for the simulated machine, and joins it to the
// host's. This folder knows LLVM and nothing of clang.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shmsim/abi.h"

namespace llvm {
class Module;
class PassBuilder;
}  // namespace llvm

namespace shmsim::compiler {

// What the front end knows of a function or a variable, as string attributes on it.
namespace fact {
inline constexpr llvm::StringLiteral kName = "shmsim_name";  // Qualified, without parameters.
inline constexpr llvm::StringLiteral kUser = "shmsim_user";  // Not from a system or shmsim header.
inline constexpr llvm::StringLiteral kDeviceOnly = "shmsim_device";
inline constexpr llvm::StringLiteral kKernel = "shmsim_kernel";
inline constexpr llvm::StringLiteral kHeader =
    "shmsim_header";                                         // That declares a library's function.
inline constexpr llvm::StringLiteral kStub = "shmsim_stub";  // What other files launch it by.
inline constexpr llvm::StringLiteral kObject =
    "shmsim_object";  // Bytes behind a kernel's parameter.
// Where a parameter lies among the kernel's arguments, and the size of the class that starts there.
inline constexpr llvm::StringLiteral kOffset = "shmsim_offset";
inline constexpr llvm::StringLiteral kRecord = "shmsim_record";
inline constexpr llvm::StringLiteral kArgumentBytes = "shmsim_argument_bytes";
inline constexpr llvm::StringLiteral kPlainName = "shmsim_plain_name";
inline constexpr llvm::StringLiteral kHostParameters = "shmsim_host_parameters";
inline constexpr llvm::StringLiteral kKernelType = "shmsim_type";  // An abi::KernelType.
inline constexpr llvm::StringLiteral kStartTogether = "shmsim_schedmode_1";
inline constexpr llvm::StringLiteral kBuffer = "shmsim_buffer";  // An abi::AddressSpace.
inline constexpr llvm::StringLiteral kBlockLocal = "shmsim_block_local";
inline constexpr llvm::StringLiteral kAlgorithm = "shmsim_algorithm";       // Of the C++ library.
inline constexpr llvm::StringLiteral kSimdEntry = "shmsim_simd_entry";      // A __simd_vf__.
inline constexpr llvm::StringLiteral kThreadEntry = "shmsim_thread_entry";  // A __simt_vf__.
inline constexpr llvm::StringLiteral kMostThreads = "shmsim_most_threads";
inline constexpr llvm::StringLiteral kMostRegisters = "shmsim_most_registers";
// It is `optnone` only to keep the host's pipeline from optimising it again.
inline constexpr llvm::StringLiteral kOptimized = "shmsim_optimized";

// These are the texts of annotations on local variables. The second is followed by the line and the
// column at which the scope ends, and then by the size of each array in the variable.
inline constexpr llvm::StringLiteral kVendorObject = "shmsim_vendor_object";
inline constexpr llvm::StringLiteral kArrays = "shmsim_arrays";
inline constexpr llvm::StringLiteral kWorkspace = "shmsim_workspace";  // On a parameter.
}  // namespace fact

enum class CoreKind : std::uint8_t { vector, cube };

struct Options {
  abi::Arch arch = abi::Arch::dav_2201;
  std::uint32_t kernel_flags = abi::kAutoSync | abi::kFlushCacheAtExit;
  std::optional<CoreKind> only_core;  // The arch names one, as dav-c220-vec does.
  bool relocatable = false;  // -dc: device functions and variables are shared between files.
  bool pure_simt = false;
  bool infer_kernel_type = true;
  // These four follow the vendor's build systems.
  std::optional<std::uint64_t> meta_type;  // A KernelMetaType, for all kernels.
  bool one_type_for_file = false;
  unsigned workspace_from_end = 0;  // Which parameter is the workspace, from 1; or none.
  std::optional<std::string> launch_header_folder;
  bool optimize = false;
  bool keep_debug_info = false;
};

// Appended to the names of device functions.
constexpr llvm::StringRef suffix_of(CoreKind core) {
  return core == CoreKind::vector ? ".vector" : ".cube";
}

// Appended to a kernel's name for an empty function that has its parameters as the host passes
// them. There is none where the kernel itself has.
inline constexpr llvm::StringLiteral kHostFormSuffix = ".host_form";

struct Place {
  std::string file;
  std::string function;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

// An error in the user's program.
struct Problem {
  Place place;
  std::string text;
};
using Problems = std::vector<Problem>;

// What a kernel's calls stand for on a card, as a set.
enum Work : std::uint8_t {
  kVectorWork = 1U << 0,
  kCubeWork = 1U << 1,
  kMeetsOwnKind = 1U << 2,
  kMeetsAnyKind = 1U << 3,
  kCopies = 1U << 4,  // Either type of core may make them.
};

// As one pass sees it.
struct KernelInfo {
  Place place;
  std::optional<abi::KernelType> type;  // If it is declared, or follows from the chip.
  std::optional<CoreKind> only_core;
  bool is_inferred = false;
  std::uint8_t work = 0;
  std::uint32_t flags = 0;
  std::uint32_t static_ub_bytes = 0;
  // For aclrtlaunch_NAME. Empty for a template, and for a kernel that other files cannot name.
  std::string plain_name;
  std::string host_parameters;  // Each with a comma before it.

  bool may_use_cube() const;
};

// The device code of one file for one core type.
struct DeviceCode {
  CoreKind core;
  std::string bitcode;
  std::map<std::string, KernelInfo> kernels;  // By symbol, without the suffix.
};

// `fit_to_host` may change the code once its work has been counted.
DeviceCode lower_device_code(llvm::Module& module, CoreKind core, const Options& options,
                             llvm::function_ref<void()> fit_to_host, Problems& problems);

// Makes the host's pipeline link in the device code and turn each kernel's stub into a launch. The
// vector code comes first, and serves cube cores too if it is alone.
void join_with_host(llvm::PassBuilder& pipeline, const std::vector<DeviceCode>& device_code,
                    const Options& options);

}  // namespace shmsim::compiler
