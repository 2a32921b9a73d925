// What a bisheng command line asks for.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "shmsim/abi.h"

namespace shmsim::compiler {

using Arguments = std::vector<std::string>;

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Request {
  Arguments clang_arguments;  // The ordinary ones, in their order.
  Arguments device_flags;     // -D, -U and -I for the device passes alone.
  abi::Arch arch = abi::Arch::dav_2201;
  std::uint32_t kernel_flags = abi::kAutoSync | abi::kFlushCacheAtExit;
  bool relocatable = false;
  bool pure_simt = false;
  bool infer_kernel_type = true;
  bool has_inputs = false;
  bool plain_c = false;  // Build files make bisheng their C compiler too.
  bool links = true;
  bool names_optimization = false;
  bool wants_debug_info = false;
  bool wants_help = false;
  bool wants_version = false;
};

// Response files must have been expanded.
Request parse_request(std::span<const char* const> arguments);

}  // namespace shmsim::compiler
