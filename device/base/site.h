// Places in the user's program.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shmsim/abi.h"

namespace shmsim {

struct SourceLocation {
  std::string file;  // The module and an offset where the program has no line table.
  std::string function;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  // The calls that led here, innermost first, which have none of their own. They reach up to the
  // kernel; in host code, up to the first function that was not inlined. A script's lines follow.
  std::vector<SourceLocation> callers = {};

  bool operator==(const SourceLocation&) const = default;
};

// For another process, as text without a zero byte. Outer callers that do not fit are left out.
std::string pack(const SourceLocation& where, std::size_t most_bytes = std::string::npos);
SourceLocation unpack_location(std::string_view packed);

// A place and the calls that led to it. Two words, so it can be recorded on every operation. It
// means nothing in another process.
class Site {
 public:
  Site() = default;
  explicit Site(const abi::SourceSite* in_kernel, const abi::CallChain* callers = nullptr)
      : bits_(reinterpret_cast<std::uintptr_t>(in_kernel)), callers_(callers) {}
  static Site returning_to(const void* host_code) {
    Site site;
    site.bits_ = reinterpret_cast<std::uintptr_t>(host_code) | kHostBit;
    return site;
  }
  // The same for a call of the host API, on the thread that makes it, with the lines of the script
  // that have led to it.
  static Site called_from(const void* host_code) {
    Site site = returning_to(host_code);
    site.callers_ = find_script_callers != nullptr ? find_script_callers() : nullptr;
    return site;
  }
  // Set before the first such call, in a program that has an interpreter.
  static inline const abi::CallChain* (*find_script_callers)() = nullptr;

  const abi::CallChain* callers() const { return callers_; }

  explicit operator bool() const { return bits_ != 0; }
  auto operator<=>(const Site&) const = default;
  std::size_t hash() const { return bits_ + 1021 * reinterpret_cast<std::uintptr_t>(callers_); }

  // Whether both are the same code of a kernel, whoever has called it.
  bool same_code(const Site& other) const {
    const abi::SourceSite* ours = in_kernel();
    const abi::SourceSite* theirs = other.in_kernel();
    return bits_ == other.bits_ ||
           (ours != nullptr && theirs != nullptr && ours->file == theirs->file &&
            ours->line == theirs->line && ours->column == theirs->column);
  }

  bool in_host_code() const { return (bits_ & kHostBit) != 0; }

  // In the program or library that holds the site.
  const void* address() const { return reinterpret_cast<const void*>(bits_ & ~kHostBit); }

  // The function that a kernel calls here, or null.
  const char* callee() const { return in_kernel() ? in_kernel()->callee : nullptr; }

  // Slow for host code the first time, as it reads the program's line table.
  SourceLocation locate() const;
  // Whether it is host code that shmsim's compiler has not built. As slow.
  bool is_foreign() const;

 private:
  static constexpr std::uintptr_t kHostBit = std::uintptr_t{1} << 63;

  const abi::SourceSite* in_kernel() const {
    return bits_ & kHostBit ? nullptr : reinterpret_cast<const abi::SourceSite*>(bits_);
  }

  std::uintptr_t bits_ = 0;
  const abi::CallChain* callers_ = nullptr;
};

// A call of the host API.
struct HostCall {
  const char* name;
  Site site;
};

}  // namespace shmsim

template <>
struct std::hash<shmsim::Site> {
  std::size_t operator()(const shmsim::Site& site) const { return site.hash(); }
};

// Must stand in the exported function itself, whose caller is the user.
#define SHMSIM_HOST_CALL \
  (::shmsim::HostCall{__func__, ::shmsim::Site::called_from(__builtin_return_address(0))})
