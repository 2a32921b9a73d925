#include "device/acl/call.h"

#include <optional>

#include "device/os/process.h"

namespace shmsim::acl {
namespace {

thread_local aclError last_error = ACL_SUCCESS;
thread_local std::string unread_message;
thread_local std::string read_message;  // Valid until the next one is read.

std::optional<Failure> failure_of(FunctionRef<void()> body) {
  try {
    body();
    return std::nullopt;
  } catch (Failure& failure) {
    return std::move(failure);
  }
}

aclError remember(const char* name, const std::optional<Failure>& failure) {
  if (!failure) {
    return ACL_SUCCESS;
  }
  last_error = failure->code;
  unread_message = fmt::format("{} failed with {}: {}", name, failure->code, failure->why);
  if (g_fork_hint != nullptr) {
    unread_message += fmt::format("; {}", g_fork_hint);
  }
  return failure->code;
}

}  // namespace

void throw_failure(aclError code, fmt::string_view why, fmt::format_args values) {
  throw Failure{code, fmt::vformat(why, values)};
}

aclError call(const HostCall& host_call, FunctionRef<void(Host&)> body) {
  const auto run = [&](Host& host) { return failure_of([&] { body(host); }); };
  return remember(host_call.name, on_machine(host_call, run));
}

aclError answer(const char* name, FunctionRef<void()> body) {
  return remember(name, failure_of(body));
}

aclError code_of(FunctionRef<void()> body) {
  const std::optional<Failure> failure = failure_of(body);
  return failure ? failure->code : ACL_SUCCESS;
}

extern "C" {

const char* aclGetRecentErrMsg() {
  read_message = std::exchange(unread_message, {});
  return read_message.empty() ? nullptr : read_message.c_str();
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) {
  return level == ACL_RT_THREAD_LEVEL ? last_error : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtGetLastError(aclrtLastErrLevel level) {
  return level == ACL_RT_THREAD_LEVEL ? std::exchange(last_error, ACL_SUCCESS)
                                      : ACL_ERROR_INVALID_PARAM;
}

}  // extern "C"
}  // namespace shmsim::acl
