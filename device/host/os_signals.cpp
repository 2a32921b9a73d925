#include "device/host/os_signals.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "device/core/core.h"
#include "device/host/host.h"
#include "device/host/loop.h"
#include "device/islands/replica.h"
#include "device/memory/allocation.h"
#include "device/memory/window.h"
#include "device/order/scheduler.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

constexpr std::array kFaults = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
constexpr std::uint64_t kHandlerStackBytes = kMiB;

std::array<struct sigaction, NSIG> g_before;

bool is_library_code(const void* code) {
  Dl_info module{};
  const std::string_view path = ::dladdr(code, &module) != 0 ? module.dli_fname : "";
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.starts_with("libc.so") || name.starts_with("libstdc++.so") ||
         name.starts_with("libshmsim.so");
}

// The innermost frame of the program's own code, above the handler.
Site faulting_site() {
  std::array<void*, 32> frames{};
  const int depth = ::backtrace(frames.data(), frames.size());
  const auto* frame = std::find_if_not(frames.begin(), frames.begin() + depth, is_library_code);
  return frame == frames.begin() + depth ? Site()
                                         : Site::returning_to(static_cast<char*>(*frame) + 1);
}

[[noreturn]] void report_device_fault(int signal, const void* address, const Fiber& fiber) {
  const std::string who = describe(*fiber.agent);
  const Site last_call = fiber.core != nullptr ? fiber.core->site() : Site();
  if (fiber.guards(address)) {
    fail(FindingKind::out_of_bounds, last_call ? last_call : faulting_site(),
         fmt::format("{} overflowed its stack of {} KiB", who, Fiber::kStackBytes / kKiB));
  }
  if (signal == SIGFPE || signal == SIGILL) {
    const Site exact = faulting_site();  // A kernel has a line table only with -g.
    fail(FindingKind::api_misuse, exact.locate().line != 0 || !last_call ? exact : last_call,
         fmt::format("{} crashed: {}", who,
                     signal == SIGFPE ? "integer division by zero" : "illegal instruction"));
  }
  fail(FindingKind::out_of_bounds, site_of_effect() ? site_of_effect() : last_call,
       fmt::format("{} crashed: it touched address {}, where there is no memory", who, address));
}

[[noreturn]] void report_host_dereference(GmAddress address) {
  std::vector<Note> notes;
  if (const Allocation* block = allocation_at(address)) {
    notes.push_back(
        {block->call.site.locate(), fmt::format("{} allocated it here", block->call.name)});
  }
  const Site site = faulting_site();
  notes.push_back({site.locate(), "missing step: copy the bytes with aclrtMemcpy"});
  fail(FindingKind::api_misuse, site,
       fmt::format("{} dereferences a pointer to device memory",
                   this_pe() ? describe(*this_pe(), AgentName{}) : "the host"),
       std::move(notes));
}

void on_fault(int signal, siginfo_t* details, void* context) {
  const bool is_real = details->si_code > 0 && machine_started();
  if (is_real && on_machine_thread() && Replica::admit_write(details->si_addr)) {
    return;
  }
  if (is_real && on_machine_thread() && the<Scheduler>().running() != nullptr) {
    report_device_fault(signal, details->si_addr, *the<Scheduler>().running());
  }
  if (is_real && signal == SIGSEGV && window_at(gm_address(details->si_addr)) != nullptr) {
    report_host_dereference(gm_address(details->si_addr));
  }
  const struct sigaction& before = g_before[signal];
  if ((before.sa_flags & SA_SIGINFO) != 0) {
    before.sa_sigaction(signal, details, context);
    return;
  }
  ::sigaction(signal, &before, nullptr);
  g_before[signal] = {};  // That handler may in turn pass the signal on to this one.
  ::raise(signal);
}

void catch_fault(int signal) {
  struct sigaction action{};
  struct sigaction before{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;  // A report may write to a replica.
  if (::sigaction(signal, &action, &before) == 0 && before.sa_sigaction != on_fault) {
    g_before[signal] = before;
  }
}

// The handler resets itself, so a second signal ends the process at once.
void on_interrupt(int signal) {
  if (machine_started()) {
    the<Loop>().interrupt(signal);
  } else {
    ::raise(signal);  // In a forked child.
  }
}

}  // namespace

void catch_signals() {
  std::ranges::for_each(kFaults, catch_fault);
  Replica::claim_faults = [] { catch_fault(SIGSEGV); };
  for (const int signal : {SIGINT, SIGTERM}) {
    struct sigaction action{};
    if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      action.sa_handler = on_interrupt;
      action.sa_flags = SA_RESTART | SA_RESETHAND;
      ::sigaction(signal, &action, nullptr);
    }
  }
}

void catch_faults_on_this_thread() {
  thread_local const SparseMemory memory = SparseMemory::anonymous("signals", kHandlerStackBytes);
  const stack_t stack{memory.data(), 0, memory.bytes()};
  ::sigaltstack(&stack, nullptr);
}

}  // namespace shmsim
