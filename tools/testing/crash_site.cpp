#include "tools/testing/crash_site.h"

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "device/base/system_headers.h"
#include "device/base/units.h"

namespace shmsim::testing {
namespace {

using Stack = std::array<void*, 64>;

constexpr std::size_t kInterruptedFrame = 2;  // After the handler and its way back.

int g_stack_file = -1;
std::array<struct sigaction, NSIG> g_former_actions;

void on_crash(int signal) {
  Stack stack{};
  ::backtrace(stack.data(), stack.size());
  [[maybe_unused]] const ssize_t written = ::pwrite(g_stack_file, stack.data(), sizeof stack, 0);
  ::sigaction(signal, &g_former_actions[signal], nullptr);
  ::raise(signal);
}

}  // namespace

void record_crash_into(const bootstrap::Descriptor& file) {
  g_stack_file = file.get();
  void* frame = nullptr;
  ::backtrace(&frame, 1);  // The first call loads a library.

  static std::array<std::byte, 256 * kKiB> room;  // The crash may be a stack overflow.
  const stack_t handler_stack{room.data(), 0, room.size()};
  ::sigaltstack(&handler_stack, nullptr);
  struct sigaction action{};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    ::sigaction(signal, &action, &g_former_actions[signal]);
  }
}

SourceLocation locate_crash(const bootstrap::Descriptor& file) {
  Stack stack{};
  if (::pread(file.get(), stack.data(), sizeof stack, 0) <= 0) {
    return {};
  }
  // The others are return addresses, which lie behind their instructions.
  stack[kInterruptedFrame] = static_cast<char*>(stack[kInterruptedFrame]) + 1;
  for (std::size_t frame = kInterruptedFrame; frame < stack.size() && stack[frame]; ++frame) {
    if (const SourceLocation where = Site::returning_to(stack[frame]).locate(); is_in_test(where)) {
      return where;
    }
  }
  return {};
}

bool is_in_test(const SourceLocation& where) {
  const SourceLocation& outermost = where.callers.empty() ? where : where.callers.back();
  return where.line != 0 && !where.file.starts_with("/usr/") && !is_system_header(where.file) &&
         !outermost.function.starts_with("shmsim::testing::");
}

}  // namespace shmsim::testing
