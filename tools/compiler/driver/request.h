// What a bisheng command line asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "shmsim/abi.h"
#include "tools/compiler/driver/files.h"

namespace shmsim::compiler {

using Arguments = std::vector<std::string>;

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Request {
  Arguments clang_arguments;  // The ordinary ones, in their order.
  // Preprocessor flags for one side, as "NAME=value" with the option's name and no dash. The
  // host's are among `clang_arguments` too.
  Arguments device_flags;
  Arguments host_flags;
  Files files;
  abi::Arch arch = abi::Arch::dav_2201;
  std::uint32_t kernel_flags = abi::kAutoSync | abi::kFlushCacheAtExit;
  std::string only_core;  // "vector" or "cube", if the arch names one.
  bool relocatable = false;
  bool pure_simt = false;
  bool infer_kernel_type = true;
  bool asks_for_large_stack = false;
  bool builds_operator = false;  // It has the macros of the vendor's operator framework.
  // --shmsim-entries[=FOLDER]: kernels get the entries that the vendor's build systems generate.
  std::optional<std::string> launch_header_folder;
  std::string kernel_type;  // --shmsim-kernel-type: a KernelMetaType, for all kernels.
  bool has_entries = false;
  bool defines_workspace = false;  // HAVE_WORKSPACE.
  bool defines_tiling = false;     // HAVE_TILING.
  bool cpu_mode = false;           // ASCENDC_CPU_DEBUG.
  bool has_inputs = false;
  bool plain_c = false;  // Build files make bisheng their C compiler too.
  bool names_optimization = false;
  bool wants_debug_info = false;
  bool wants_help = false;
  bool wants_version = false;
};

// Response files must have been expanded.
Request parse_request(std::span<const char* const> arguments);

}  // namespace shmsim::compiler
