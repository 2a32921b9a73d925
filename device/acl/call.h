// How an ACL call reaches the machine, and how its failure reaches the program.
#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

#include "acl/acl.h"
#include "device/base/function_ref.h"
#include "device/host/host.h"

namespace shmsim::acl {

// Thrown by a call that a card would reject, and by a command that fails on the device.
struct Failure {
  aclError code;
  std::string why;
};

[[noreturn]] void throw_failure(aclError code, fmt::string_view why, fmt::format_args values);

template <typename... Values>
[[noreturn]] void refuse(aclError code, fmt::format_string<Values...> why, Values&&... values) {
  throw_failure(code, why, fmt::make_format_args(values...));
}

template <typename... Values>
void require(bool condition, aclError code, fmt::format_string<Values...> why, Values&&... values) {
  if (!condition) {
    refuse(code, why, std::forward<Values>(values)...);
  }
}

// Where a call puts a result.
template <typename Value>
Value& output(Value* pointer) {
  require(pointer != nullptr, ACL_ERROR_INVALID_PARAM, "the pointer for the result is null");
  return *pointer;
}

// Runs the body on the machine. A Failure becomes the result and the thread's last error.
aclError call(const HostCall& host_call, FunctionRef<void(Host&)> body);

// The same on the caller's thread, for questions that must not start a machine: test programs ask
// them before they fork.
aclError answer(const char* name, FunctionRef<void()> body);

// For callers inside the library, which have their own way to report a failure.
aclError code_of(FunctionRef<void()> body);

}  // namespace shmsim::acl
