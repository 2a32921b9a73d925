#include "device/host/host.h"

#include <pthread.h>

#include <algorithm>

#include "device/host/host_threads.h"
#include "device/job/jobs.h"
#include "device/job/overview.h"
#include "device/job/step.h"
#include "device/job/turns.h"
#include "device/order/parking.h"
#include "device/order/scheduler.h"

namespace shmsim {
namespace {

// Plain data, so that it is still there for the destructors of the program's globals.
struct ThisThread {
  const HostThreads* machine;  // A forked child must not use its parent's record.
  HostThread* record;
};
thread_local ThisThread t_thread;

HostThread* record_if_any() {
  return machine_started() && t_thread.machine == &the<HostThreads>() ? t_thread.record : nullptr;
}

void say_goodbye(void*) {
  if (HostThread* thread = record_if_any()) {
    run_on_machine({"the end of a thread", {}},
                   [&](Host&) { thread->state = HostThread::State::ended; });
    t_thread = {};
    the<HostThreads>().let_go(*thread);
  }
}

HostThread& this_thread() {
  static const pthread_key_t kGoodbye = [] {
    pthread_key_t key{};
    ::pthread_key_create(&key, say_goodbye);
    return key;
  }();
  if (record_if_any() == nullptr) {
    start_machine();
    t_thread = {&the<HostThreads>(), &the<HostThreads>().add_this_thread()};
    ::pthread_setspecific(kGoodbye, t_thread.record);
  }
  return *t_thread.record;
}

Time last_entry_into_collective(const Board& board) {
  Time last{};
  for (const Overview job(board); const Slot& slot : job.slots()) {
    if (slot.collectives_entered == board.own().collectives_entered) {
      last = std::max<Time>(last, slot.collective_entered_at);
    }
  }
  return last;
}

}  // namespace

void run_on_machine(const HostCall& call, FunctionRef<void(Host&)> body) {
  if (on_machine_thread()) {
    fail(FindingKind::api_misuse, call.site,
         std::string(call.name) + " is a host function, and was called from device code");
  }
  if (this_thread().body != nullptr) {
    t_thread = {};  // A signal handler has interrupted a call, most likely to exit.
  }
  HostThread& thread = this_thread();
  thread.call = call;
  thread.body = &body;
  the<HostThreads>().call(thread);
  thread.body = nullptr;
  if (thread.error) {
    std::rethrow_exception(std::exchange(thread.error, nullptr));
  }
}

const Host& calling_host() {
  const Agent* agent = the<Scheduler>().running()->agent;
  const auto is_caller = [&](const HostThread* thread) { return &thread->host->agent == agent; };
  return *(*std::ranges::find_if(the<HostThreads>().all(), is_caller))->host;
}

Time host_time() {
  const HostThread* thread = record_if_any();
  return thread != nullptr ? thread->time.load() : Time{};
}

void note_spin(Spin spin) {
  if (HostThread* thread = record_if_any()) {
    thread->spins.fetch_add(raw(spin), std::memory_order_relaxed);
  }
}

void host_polled(Host& host) {
  const Time next = std::min(the<Scheduler>().next_time(), the<Parking>().next_retry());
  host.agent.advance_to(next == kNever ? host.agent.now() : next);
  host.agent.spend(Scheduler::kQuantum);
  // A poll that can give up waits for this host, which has just said that it waits for the poll.
  if (next != kNever && the<Parking>().next_retry() == next) {
    const auto words = [] { return std::string("asking whether work has finished"); };
    WaitList().wait_for(host.agent, {host.call.site, words, true}, std::chrono::milliseconds(1),
                        [] { return false; });
  }
}

BlockedOutside::BlockedOutside(const HostCall& call, Kind kind) : announced_(machine_started()) {
  if (!announced_) {
    return;
  }
  HostThread& thread = this_thread();
  run_on_machine(call, [&](Host& host) {
    thread.outside.push_back({call, kind});
    // Else the turn would go on or not, depending on how soon the call returns.
    the<Turns>().end();
    note_host_ready();
    Slot& own = the<Jobs>().board().own();
    if (kind == Kind::collective) {
      own.collective_entered_at = host.agent.now();
      ++own.collectives_entered;
    } else if (kind == Kind::bounded) {
      ++own.rendezvous_entered;
      the<Jobs>().board().header().last_rendezvous = WallClock::now();
    }
  });
}

BlockedOutside::~BlockedOutside() {
  if (!announced_) {
    return;
  }
  HostThread& thread = this_thread();
  run_on_machine(thread.call, [&](Host& host) {
    if (thread.outside.back().kind == Kind::collective) {
      host.agent.advance_to(last_entry_into_collective(the<Jobs>().board()));
    }
    thread.outside.pop_back();
  });
}

}  // namespace shmsim
