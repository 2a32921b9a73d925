#include "device/host/machine.h"

#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>

#include "device/findings/finding_log.h"
#include "device/host/os_signals.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

thread_local bool t_is_machine_thread = false;
std::mutex g_starting;
WallClock::time_point g_process_start = WallClock::now();
int g_exit_status = 0;

// The child has no machine thread, and what the parent's left behind may be half changed.
[[maybe_unused]] const int kForgetOnFork = ::pthread_atfork(nullptr, nullptr, [] {
  detail::g_machine = nullptr;
  std::construct_at(&g_starting);
  t_is_machine_thread = false;
  g_process_start = WallClock::now();
  before_process_ends(nullptr);
});

// Tells the observers and the peers. It runs on the machine's thread, or else must not wait for it.
void wind_up(int status) {
  if (t_is_machine_thread) {
    for (const auto& observer : machine().observers) {
      observer->on_exit();
    }
  }
  for (Board* board : machine().coordinator.boards()) {
    board->own().exit_status = status;
    board->own().fate = Fate::exited;
  }
}

void tell_observers(const Finding& finding) {
  for (const auto& observer : t_is_machine_thread ? observers() : decltype(observers()){}) {
    observer->on_finding(finding);
  }
}

[[noreturn]] void run_machine() {
  t_is_machine_thread = true;
  catch_faults_on_this_thread();
  try {
    machine().observers = make_observers();
    machine().coordinator.run();
  } catch (const std::exception& error) {
    give_up(ExitStatus::cannot_run, error.what());
  }
}

// With less, any small allocation may be the one that fails, on any thread, with no word of why.
void require_address_space() {
  if (rlimit limit{}; ::getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < kGiB) {
    give_up(ExitStatus::cannot_run,
            fmt::format("{} MiB of address space are too few for a device (see 'ulimit -v')",
                        limit.rlim_cur / kMiB));
  }
}

// After the program's own exit handlers and destructors, which may still call the API.
__attribute__((destructor)) void at_unload() {
  const auto leave = [] {
    before_process_ends(nullptr);
    wind_up(g_exit_status);
  };
  if (machine_started()) {
    t_is_machine_thread ? leave() : run_on_machine({"exit", {}}, [&](Host&) { leave(); });
  }
  if (close_finding_log()) {
    end_process(static_cast<int>(ExitStatus::found_error));
  }
}

}  // namespace

void start_machine() {
  const std::lock_guard lock(g_starting);
  if (machine_started()) {
    return;
  }
  if (settings().explore != 0) {
    give_up(ExitStatus::usage,
            "SHMSIM_EXPLORE runs a job many times, which only 'shmsim run -n' can do; for PEs that "
            "are started otherwise, set SHMSIM_SEED");
  }
  require_address_space();
  [[maybe_unused]] static const int kKeepStatus =
      ::on_exit([](int status, void*) { g_exit_status = status & 0xFF; }, nullptr);
  open_finding_log();
  listen_to_findings(tell_observers);
  try {
    detail::g_machine = new Machine;
    before_process_ends(wind_up);
    catch_signals();
    start_library_thread("shmsim", run_machine);
  } catch (const std::exception& error) {
    give_up(ExitStatus::cannot_run, error.what());
  }
}

bool machine_started() { return detail::g_machine != nullptr; }

bool on_machine_thread() { return t_is_machine_thread; }

WallClock::time_point process_start() { return g_process_start; }

Attachments& machine_attachments() { return machine().attachments; }

}  // namespace shmsim
