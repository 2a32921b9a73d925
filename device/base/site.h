// Places in the user's program.
#pragma once

#include <cstdint>
#include <string>

#include "shmsim/abi.h"

namespace shmsim {

struct SourceLocation {
  std::string file;  // The module and an offset where the program has no line table.
  std::string function;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  bool operator==(const SourceLocation&) const = default;
};

// One word, so it can be recorded on every operation. It means nothing in another process.
class Site {
 public:
  Site() = default;
  explicit Site(const abi::SourceSite* in_kernel)
      : bits_(reinterpret_cast<std::uintptr_t>(in_kernel)) {}
  static Site returning_to(const void* host_code) {
    Site site;
    site.bits_ = reinterpret_cast<std::uintptr_t>(host_code) | kHostBit;
    return site;
  }

  explicit operator bool() const { return bits_ != 0; }
  bool operator==(const Site&) const = default;
  std::uintptr_t key() const { return bits_; }

  bool in_host_code() const { return (bits_ & kHostBit) != 0; }

  // The function that a kernel calls here, or null.
  const char* callee() const { return in_kernel() ? in_kernel()->callee : nullptr; }

  // Slow for host code the first time, as it reads the program's line table.
  SourceLocation locate() const;

 private:
  static constexpr std::uintptr_t kHostBit = std::uintptr_t{1} << 63;

  const abi::SourceSite* in_kernel() const {
    return bits_ & kHostBit ? nullptr : reinterpret_cast<const abi::SourceSite*>(bits_);
  }

  std::uintptr_t bits_ = 0;
};

// A call of the host API.
struct HostCall {
  const char* name;
  Site site;
};

}  // namespace shmsim

// Must stand in the exported function itself, whose caller is the user.
#define SHMSIM_HOST_CALL \
  (::shmsim::HostCall{__func__, ::shmsim::Site::returning_to(__builtin_return_address(0))})
