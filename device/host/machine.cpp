// Builds the parts of this process's machine, starts its thread, and winds it up.
#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>

#include "device/core/backlog.h"
#include "device/core/command_queue.h"
#include "device/core/core.h"
#include "device/host/host_threads.h"
#include "device/host/loop.h"
#include "device/host/os_signals.h"
#include "device/host/waiter_records.h"
#include "device/islands/replica.h"
#include "device/job/ending.h"
#include "device/job/hang.h"
#include "device/job/jobs.h"
#include "device/job/step.h"
#include "device/job/turns.h"
#include "device/job/watchdog.h"
#include "device/memory/global_memory.h"
#include "device/order/chaos.h"
#include "device/order/observer.h"
#include "device/os/process.h"
#include "device/workers/workers.h"

namespace shmsim {
namespace {

thread_local bool t_is_machine_thread = false;
std::mutex g_starting;
WallClock::time_point g_process_start = WallClock::now();
int g_exit_status = 0;

Neighbours count_neighbours() {
  const Board& board = the<Jobs>().board();
  const auto here = static_cast<std::uint32_t>(board.here().size());
  return {here, here - std::min(here, board.header().idle_count.load())};
}

// From the lowest folder up. Never destroyed: its thread runs until the process ends.
struct Machine {
  const pid_t process = ::getpid();
  MachineState state;
  Observers observers;
  Chaos chaos{settings().seed};
  Scheduler scheduler{settings().takes_turns(), {Core::make_current, Core::run_queued_work}};
  Parking parking{GlobalMemory::compare};
  Workers workers{settings().cpus_per_pe, count_neighbours};
  GlobalMemory memory;
  Backlogs backlogs;
  HeldQueues held_queues;
  Jobs jobs;
  Turns turns{settings().takes_turns()};
  Pacer pacer{{}, keep_in_step};
  Watchdog watchdog;
  Hangs hangs{record_waiters};
  HostThreads hosts;
  Loop loop{g_process_start};
};
std::atomic<Machine*> g_machine = nullptr;

// The child has no machine thread, and what the parent's left behind may be half changed.
[[maybe_unused]] const int kForgetOnFork = ::pthread_atfork(nullptr, nullptr, [] {
  if (g_machine.exchange(nullptr) != nullptr) {
    g_fork_hint =
        "this process is a fork of one that had begun to use a device, and inherits none of its "
        "contexts, streams, device memory or SHMEM instances; fork before the first ACL call";
  }
  std::construct_at(&g_starting);
  t_is_machine_thread = false;
  g_process_start = WallClock::now();
});

// Tells the peers and the observers. It runs on the machine's thread, or else must not wait for it.
void wind_up(int status) {
  note_own_exit(status);
  if (t_is_machine_thread) {
    Replica::hold_all();
    announce(&Observer::on_exit);
    finish_with_islands();
  }
}

void tell_observers(const Finding& finding) {
  if (t_is_machine_thread) {
    Replica::hold_all();
    announce(&Observer::on_finding, finding);
  }
}

[[noreturn]] void run_machine() {
  t_is_machine_thread = true;
  SharedLock::hold_as_this_thread();
  catch_faults_on_this_thread();
  try {
    for (const auto& [name, factory] : observer_factories()) {
      if (auto observer = factory(settings())) {
        the<Observers>().push_back(std::move(observer));
      }
    }
    the<Loop>().run();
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
  if (const int status = stop_machine(g_exit_status); status != g_exit_status) {
    end_process(status);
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
  folder_of_outputs();
  open_finding_log();
  listen_to_findings(tell_observers);
  try {
    g_machine = new Machine;
    before_process_ends(wind_up);
    catch_signals();
    start_library_thread("shmsim", run_machine);
  } catch (const std::exception& error) {
    give_up(ExitStatus::cannot_run, error.what());
  }
}

int stop_machine(int status) {
  const auto leave = [&] {
    before_process_ends(nullptr);
    wind_up(status);
    the<Loop>().halt();
  };
  if (machine_started()) {
    note_own_exit(status);  // At once, as the machine may be busy.
    t_is_machine_thread ? leave() : run_on_machine({"exit", {}}, [&](Host&) { leave(); });
  }
  return close_finding_log() ? raw(ExitStatus::found_error) : status;
}

bool machine_started() { return g_machine != nullptr; }

bool on_machine_thread() { return t_is_machine_thread; }

void note_abrupt_exit(int status) {
  if (const Machine* machine = g_machine; machine != nullptr && machine->process == ::getpid()) {
    note_own_exit(status);
  }
}

}  // namespace shmsim
