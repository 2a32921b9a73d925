#include "observers/checker/thread_order.h"

#include <algorithm>
#include <utility>

namespace shmsim::checker {
namespace {

void raise_to(std::vector<std::uint32_t>& counts, const std::vector<std::uint32_t>& other) {
  counts.resize(std::max(counts.size(), other.size()));
  std::ranges::transform(other, counts, counts.begin(), std::ranges::max);
}

}  // namespace

ThreadOrder::ThreadOrder() {
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { active_ = nullptr; });
  active_ = this;
}

const std::shared_ptr<ThreadOrder::Thread>& ThreadOrder::record_of(pthread_t thread) {
  std::shared_ptr<Thread>& record = threads_[thread];
  if (!record) {
    record = std::make_shared<Thread>();
  }
  return record;
}

ThreadOrder::Counts& ThreadOrder::counts_of(const void* object) {
  return objects_[reinterpret_cast<std::uintptr_t>(object) % objects_.size()];
}

void ThreadOrder::release(const void* object) {
  const std::lock_guard held(lock_);
  Thread& thread = *record_of(pthread_self());
  thread.released = true;
  raise_to(counts_of(object), thread.known);
}

void ThreadOrder::acquire(const void* object) {
  const std::lock_guard held(lock_);
  raise_to(record_of(pthread_self())->known, counts_of(object));
}

// The lock keeps the child from looking at its record before it is there.
int ThreadOrder::create(const pthread_t* child, FunctionRef<int()> start) {
  const std::lock_guard held(lock_);
  const int error = start();
  if (error == 0) {
    Thread& parent = *record_of(pthread_self());
    parent.released = true;
    threads_[*child] = std::make_shared<Thread>(Thread{parent.known});
  }
  return error;
}

// Once the child is gone, another thread may get its handle.
int ThreadOrder::join(pthread_t child, FunctionRef<int()> wait) {
  const std::shared_ptr<Thread> joined = [&] {
    const std::lock_guard held(lock_);
    return record_of(child);
  }();
  const int error = wait();
  if (error == 0) {
    const std::lock_guard held(lock_);
    raise_to(record_of(pthread_self())->known, joined->known);
  }
  return error;
}

const Clock& ThreadOrder::Caller::clock_after(std::uint32_t count) const {
  const auto then = std::ranges::lower_bound(past, count, {}, &Past::calls);
  return then == past.end() ? actor->clock() : then->clock;
}

void ThreadOrder::begin_call(pthread_t handle, Actor& host) {
  constexpr std::size_t kPastClocks = 64;
  const std::size_t own = host.agent().name().index;
  const std::lock_guard held(lock_);
  Thread& thread = *record_of(handle);
  callers_.resize(std::max(callers_.size(), own + 1));
  Caller& caller = callers_[own];
  caller.actor = &host;
  if (std::exchange(thread.released, false)) {
    if (caller.past.size() == kPastClocks) {
      caller.past.pop_front();
    }
    caller.past.push_back({caller.calls, host.clock()});
  }
  thread.known.resize(std::max(thread.known.size(), own + 1));
  if (!calls_are_seen) {
    for (const Caller& other : callers_) {
      if (other.actor != nullptr && &other != &caller) {
        host.clock_to_change().join(other.actor->clock());
      }
    }
  }
  caller.followed.resize(thread.known.size());
  for (std::size_t other = 0; other < thread.known.size(); ++other) {
    if (other != own && thread.known[other] > caller.followed[other]) {
      caller.followed[other] = thread.known[other];
      host.clock_to_change().join(callers_[other].clock_after(thread.known[other]));
    }
  }
  thread.known[own] = ++caller.calls;
}

}  // namespace shmsim::checker
