#include "observers/checker/hosts/thread_order.h"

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

// A record lasts until its thread has ended.
Activity& ThreadOrder::activity() {
  thread_local std::pair<const ThreadOrder*, Activity*> t_own;
  if (t_own.first != this) {
    const std::lock_guard held(lock_);
    t_own = {this, &record_of(pthread_self())->activity};
  }
  return *t_own.second;
}

void ThreadOrder::release(const void* object) {
  const std::lock_guard held(lock_);
  Thread& thread = *record_of(pthread_self());
  // They would be judged only at its next call, and so seem to come after this.
  if (has_threads_) {
    thread.activity.pinned.take();
  }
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
    parent.released = has_threads_ = true;
    parent.activity.pinned.take();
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
    if (const auto entry = threads_.find(child);
        entry != threads_.end() && entry->second == joined) {
      threads_.erase(entry);
    }
  }
  return error;
}

void ThreadOrder::Seat::keep_clock() {
  constexpr std::size_t kPastClocks = 64;
  if (past.size() == kPastClocks) {
    past.pop_front();
  }
  past.push_back({calls, actor->clock()});
}

const Clock& ThreadOrder::Seat::clock_after(std::uint32_t count) const {
  const auto then = std::ranges::lower_bound(past, count, {}, &Past::calls);
  return then == past.end() ? actor->clock() : then->clock;
}

std::size_t ThreadOrder::seat_of(Actor& host, const Counts& known) {
  if (const auto own = std::ranges::find(seats_, &host, &Seat::actor); own != seats_.end()) {
    return own - seats_.begin();
  }
  auto taken = std::ranges::find_if(vacant_, [&](std::size_t seat) {
    return seat < known.size() && known[seat] == seats_[seat].calls;
  });
  if (taken == vacant_.end() && !vacant_.empty() && seats_.size() >= kMaxSeats) {
    taken = vacant_.begin();
    // So many seats, each with a long past, would take much memory.
    std::deque<Past>& past = seats_[*taken].past;
    past.erase(past.begin(), past.end() - 1);
  }
  if (taken == vacant_.end() || seats_.size() < kSeatsBeforeReuse) {
    seats_.emplace_back().actor = &host;
    return seats_.size() - 1;
  }
  const std::size_t index = *taken;
  vacant_.erase(taken);
  Seat& seat = seats_[index];
  // A count stands for all earlier calls from its seat, whichever thread made them.
  host.clock_to_change().join(seat.past.back().clock);
  seat.actor = &host;
  seat.followed.clear();
  return index;
}

Activity& ThreadOrder::begin_call(pthread_t handle, Actor& host) {
  const std::lock_guard held(lock_);
  Thread& thread = *record_of(handle);
  const std::size_t own = seat_of(host, thread.known);
  Seat& seat = seats_[own];
  if (std::exchange(thread.released, false)) {
    seat.keep_clock();
  }
  thread.known.resize(std::max(thread.known.size(), own + 1));
  if (!calls_are_seen) {
    for (const Seat& other : seats_) {
      if (&other != &seat) {
        host.clock_to_change().join(other.actor != nullptr ? other.actor->clock()
                                                           : other.past.back().clock);
      }
    }
  }
  seat.followed.resize(thread.known.size());
  for (std::size_t other = 0; other < thread.known.size(); ++other) {
    if (other != own && thread.known[other] > seat.followed[other]) {
      seat.followed[other] = thread.known[other];
      host.clock_to_change().join(seats_[other].clock_after(thread.known[other]));
    }
  }
  thread.known[own] = ++seat.calls;
  if (!calls_are_seen && seats_.size() > 1) {
    thread.activity.pinned.take();
  }
  return thread.activity;
}

void ThreadOrder::end_calls(const Actor& host) {
  const auto seat = std::ranges::find(seats_, &host, &Seat::actor);
  seat->keep_clock();
  seat->actor = nullptr;
  vacant_.push_back(seat - seats_.begin());
}

}  // namespace shmsim::checker
