#include "device/host/host_threads.h"

#include <algorithm>

#include "device/core/device.h"
#include "device/islands/replica.h"
#include "device/job/jobs.h"
#include "device/order/chaos.h"
#include "device/order/observer.h"
#include "device/order/scheduler.h"
#include "device/os/yielder.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

enum Reply : std::uint32_t { kPending, kCallerAsleep, kAnswered };

// Looks come every few milliseconds, and a thread that only waits for a lock or a page sleeps less.
constexpr int kLooksUntilAbsent = 3;
constexpr std::uint32_t kSpinsUntilAbsent = 1000;

bool counts_for_turns(const HostThread& thread) {
  return thread.state == HostThread::State::arrived || (thread.is_away() && !thread.absent);
}

void answer(HostThread& thread) {
  Host& host = *thread.host;
  host.call = thread.call;
  if (host.device != nullptr) {
    host.agent.spend(host.device->timing().overhead(Overhead::host_call));
  }
  Replica::note_host_call();
  announce(&Observer::on_host_call, host.agent, host.call);
  try {
    (*thread.body)(host);
  } catch (...) {
    thread.error = std::current_exception();
  }
  announce(&Observer::on_host_return, host.agent);
  Channel::settle();  // The program may now tell another PE, in a way of its own.
  host.agent.advance_to(host.agent.now() + the<Chaos>().long_delay());
  thread.time = host.agent.now();
  thread.is_interrupted = false;
  if (thread.state != HostThread::State::ended) {
    thread.state = HostThread::State::away;
  }
  if (thread.reply.exchange(kAnswered) == kCallerAsleep) {
    futex_wake(thread.reply);
  }
}

}  // namespace

HostThread& HostThreads::add_this_thread() {
  const std::lock_guard lock(mutex_);
  HostThread& thread = threads_.emplace_back();
  thread.id = this_thread_id();
  thread.handle = pthread_self();
  return thread;
}

void HostThreads::call(HostThread& thread) {
  thread.reply = kPending;
  {
    const std::lock_guard lock(mutex_);
    mailbox_.push_back(&thread);
    has_mail_ = true;
  }
  the<Jobs>().wake();
  std::uint32_t pending = kPending;
  if (!yield_briefly_until([&] { return thread.reply == kAnswered; }) &&
      thread.reply.compare_exchange_strong(pending, kCallerAsleep)) {
    while (thread.reply != kAnswered) {
      futex_wait(thread.reply, kCallerAsleep);
    }
  }
}

void HostThreads::let_go(HostThread& thread) {
  const std::lock_guard lock(mutex_);
  if (--thread.users == 0) {
    threads_.remove_if([&](const HostThread& other) { return &other == &thread; });
  }
}

void HostThreads::accept_calls() {
  std::vector<HostThread*> callers;
  if (has_mail_) {
    const std::lock_guard lock(mutex_);
    callers.swap(mailbox_);
    has_mail_ = false;
  }
  std::erase_if(known_, [&](HostThread* known) {
    if (known->state != HostThread::State::ended) {
      return false;
    }
    known->host.reset();
    known->agent.reset();
    let_go(*known);
    return true;
  });
  for (HostThread* thread : callers) {
    if (!thread->host) {
      thread->agent = Agent::create({.index = ever_known_++}, nullptr);
      thread->host.emplace(Host{*thread->agent, thread->call, thread->handle});
      // A new thread is no earlier than the one that started it, whichever that was.
      for (const HostThread* other : known_) {
        thread->host->agent.advance_to(other->time);
      }
      known_.push_back(thread);
    }
    rest_are_dormant_ = false;
    thread->absent = false;
    thread->looks_asleep = 0;
    thread->spins = 0;
    thread->first_awaited = {};
    thread->state = HostThread::State::arrived;
    if (!settings().takes_turns()) {
      start_call(*thread);
    }
  }
}

void HostThreads::start_call(HostThread& thread) {
  thread.state = HostThread::State::in_call;
  const Agent& agent = thread.host->agent;
  the<Scheduler>().spawn(agent, agent.now(), [this, &thread] {
    answer(thread);
    rest_are_dormant_ = false;
  });
}

bool HostThreads::any_away() const {
  return std::ranges::any_of(
      known_, [](const HostThread* thread) { return thread->is_away() && !thread->absent; });
}

bool HostThreads::any_calling() const {
  return std::ranges::any_of(known_, [](const HostThread* thread) {
    return thread->state == HostThread::State::arrived ||
           thread->state == HostThread::State::in_call;
  });
}

bool HostThreads::any_waits_for_strangers() const {
  return std::ranges::any_of(known_, [](const HostThread* thread) {
    return !thread->outside.empty() &&
           (thread->outside.back().kind == BlockedOutside::Kind::bounded ||
            !the<Jobs>().board_has_all_processes());
  });
}

Standing HostThreads::standing() const {
  Standing standing;
  std::set<ThreadId> living;
  for (const HostThread* thread : known_) {
    if (thread->state != HostThread::State::ended) {
      living.insert(thread->id);
    }
    standing.host_absent |= thread->absent && !rest_are_dormant_;
    if (thread->state == HostThread::State::away && !thread->outside.empty()) {
      const BlockedOutside::Kind kind = thread->outside.back().kind;
      standing.in_point_to_point |= kind == BlockedOutside::Kind::point_to_point;
      standing.in_collective |= kind == BlockedOutside::Kind::collective;
      standing.in_rendezvous |= kind == BlockedOutside::Kind::bounded;
    }
  }
  standing.may_act =
      any_waits_for_strangers() || (!rest_are_dormant_ && has_threads_beside(std::move(living)));
  return standing;
}

HostThread* HostThreads::next_in_turn() const {
  HostThread* next = nullptr;
  for (HostThread* thread : known_) {
    if (counts_for_turns(*thread) &&
        (next == nullptr || thread->host->agent.now() < next->host->agent.now())) {
      next = thread;
    }
  }
  return next;
}

Time HostThreads::next_time() const {
  const HostThread* next = next_in_turn();
  return next != nullptr ? next->host->agent.now() : kNever;
}

bool HostThreads::start_next_call() {
  HostThread& next = *next_in_turn();
  if (next.state != HostThread::State::arrived) {
    if (next.first_awaited == WallClock::time_point{}) {
      next.first_awaited = WallClock::now();
    }
    return false;
  }
  start_call(next);
  return true;
}

void HostThreads::look_for_dormancy() {
  std::set<ThreadId> waiting;
  bool awaits_peers = false;
  for (const HostThread* thread : known_) {
    if (thread->state != HostThread::State::ended && !thread->is_away()) {
      waiting.insert(thread->id);
      awaits_peers |= !thread->outside.empty();
    }
  }
  const bool are_dormant = !waiting.empty() && has_threads_beside(waiting) &&
                           dormancy_.look(waiting, [&](std::string_view name) {
                             return is_passive != nullptr && is_passive(name, awaits_peers);
                           });
  for (HostThread* thread : known_) {
    thread->absent |= are_dormant && thread->is_away();
  }
  news_ |= std::exchange(rest_are_dormant_, are_dormant) != are_dormant;
}

bool HostThreads::look_at_threads() {
  look_for_dormancy();
  bool computing = any_waits_for_strangers();
  for (HostThread* thread : known_) {
    if (!thread->is_away()) {
      continue;
    }
    const bool asleep = is_asleep(thread->id);
    computing |= !asleep;
    thread->looks_asleep = asleep ? thread->looks_asleep + 1 : 0;
    if (thread->first_awaited == WallClock::time_point{} || thread->absent) {
      continue;
    }
    // One that shows no spins may be waiting too, in code that shmsim does not know.
    const bool stalls = WallClock::now() - thread->first_awaited >
                        (thread->has_stalled ? patience::kStallAgain : WallTime{patience::kStall});
    thread->has_stalled |= stalls;
    if (stalls || thread->looks_asleep >= kLooksUntilAbsent || thread->spins >= kSpinsUntilAbsent) {
      thread->absent = true;
      news_ = true;
    }
  }
  return computing;
}

}  // namespace shmsim
