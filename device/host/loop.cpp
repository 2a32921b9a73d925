#include "device/host/loop.h"

#include <unistd.h>

#include <algorithm>

#include "device/core/command_queue.h"
#include "device/host/host_threads.h"
#include "device/islands/replica.h"
#include "device/job/ending.h"
#include "device/job/hang.h"
#include "device/job/jobs.h"
#include "device/job/step.h"
#include "device/job/turns.h"
#include "device/job/watchdog.h"
#include "device/memory/global_memory.h"
#include "device/order/observer.h"
#include "device/os/yielder.h"
#include "device/workers/cpu_supply.h"

namespace shmsim {
namespace {

// A host that runs its own code may call at any moment. While PEs take turns its clock says how
// early that can be, so it holds up the job only when it is next.
bool awaits_host() {
  return the<HostThreads>().any_away() &&
         (!the<Turns>().are_taken() || the<HostThreads>().next_time() <= the<Turns>().limit());
}

// The host may be queued on another CPU, behind a peer's long kernel. Linux takes a thread from
// there at its next tick, or when this CPU falls idle and the thread has not run for 500 us. So it
// falls idle a few times. With more PEs than CPUs it has other work anyway.
bool is_rung_while_napping(Jobs& jobs, std::uint32_t cpus) {
  constexpr int kNaps = 4;
  if (cpus == 1 || jobs.board().here().size() > cpus) {
    return false;
  }
  for (int naps = 0; naps < kNaps; ++naps) {
    if (jobs.board().sleep(jobs.rings_heard(), patience::kNapForHost)) {
      return true;
    }
  }
  return false;
}

bool is_in_pinned_memory(const Watch& watch) {
  const Allocation* block = allocation_at(watch.range.start);
  return block != nullptr && block->kind == AllocationKind::pinned;
}

// A host may write its own memory, or dereference the device's, without telling anybody. While PEs
// take turns, a peer's write is looked at only in this PE's own turn.
bool has_changed_unannounced(const Watch& watch) {
  const Place place = the<GlobalMemory>().place_of(watch.range.start);
  if (place.fabric != nullptr && the<Turns>().are_taken()) {
    return false;
  }
  if (place.fabric == nullptr) {
    return !std::equal(watch.seen.begin(), watch.seen.end(), place.data);
  }
  std::vector<std::byte> now(watch.range.bytes);
  the<GlobalMemory>().peek(now.data(), watch.range);
  return now != watch.seen;
}

}  // namespace

Loop::Loop(WallClock::time_point process_start) : cpus_(cpus_in_mask_of(kThisThread)) {
  if (settings().timeout) {
    deadline_ = process_start + std::chrono::ceil<WallTime>(*settings().timeout);
  }
}

void Loop::run() {
  constexpr unsigned kStepsBetweenLooks = 64;
  Jobs& jobs = the<Jobs>();
  for (unsigned steps = 0;; ++steps) {
    if (jobs.was_rung()) {
      attend();
    }
    if (is_halted_ && !the<HostThreads>().any_calling()) {
      finish_with_islands();
      jobs.board().sleep(jobs.rings_heard());
    } else if (!step()) {
      rest();
    } else if (steps % kStepsBetweenLooks == 0) {
      the<Watchdog>().publish_work();
      if (WallClock::now() >= next_look_) {
        look_at_the_wall();
      }
    }
  }
}

void Loop::interrupt(int signal) {
  signal_ = signal;
  the<Jobs>().board().ring(the<Jobs>().board().self());
}

void Loop::interrupt_if_stuck(int signal) {
  put_off_signal_ = signal;
  the<Jobs>().board().ring(the<Jobs>().board().self());
}

void Loop::heed_put_off_signal() {
  if (put_off_signal_ == 0) {
    return;
  }
  const std::vector<HostThread*>& threads = the<HostThreads>().all();
  if (put_off_until_ == WallClock::time_point::max()) {
    put_off_until_ = WallClock::now() + patience::kLastWords;
    next_look_ = std::min(next_look_, put_off_until_);
    for (HostThread* thread : threads) {
      thread->is_interrupted = raw(thread->id) == ::getpid() && !thread->is_away();
    }
  } else if (WallClock::now() >= put_off_until_) {
    put_off_until_ = WallClock::time_point::max();
    const int signal = put_off_signal_.exchange(0);
    if (std::ranges::any_of(threads, &HostThread::is_interrupted)) {
      the<Hangs>().stop_on_signal(signal);
    }
  }
}

void Loop::attend() {
  the<Jobs>().hear_bell();
  if (const int signal = signal_.exchange(0)) {
    the<Hangs>().stop_on_signal(signal);
  }
  the<Hangs>().answer_request();
  stop_if_job_is_over();
  the<HostThreads>().accept_calls();
  heed_put_off_signal();
  the<Turns>().take_grant();
}

// Returns false if nothing may run. After a switch of stacks, the host mispredicts each return.
[[gnu::always_inline]] inline bool Loop::step() {
  Turns& turns = the<Turns>();
  Parking& parking = the<Parking>();
  if (turns.limit() == Time::min()) {
    return false;
  }
  parking.wake_changed_if_suspect();
  const Time host = turns.are_taken() ? the<HostThreads>().next_time() : kNever;
  const Time fiber = the<Scheduler>().next_time();
  if (fiber != Time{}) {  // That is a host call, whose time says nothing of the device.
    publish_next_work(fiber);
  }
  if (const Time next = turns.may_retry() ? parking.next_retry() : kNever;
      next < std::min(host, fiber) && next <= turns.limit()) {
    parking.retry_if([&](const Retry& retry) { return retry.time == next; });
    return true;
  }
  if (HeldQueues& held = the<HeldQueues>();
      !held.queues.empty() &&
      held.release(std::min(host, fiber), !turns.are_taken() && awaits_host())) {
    return true;
  }
  if (host != kNever && host <= std::min(fiber, turns.limit())) {
    return the<HostThreads>().start_next_call();
  }
  if (fiber == kNever || fiber > turns.limit()) {
    return false;
  }
  if (parking.has_retries()) {  // A wait's own timeout needs nobody's leave.
    parking.retry_if([&](const Retry& retry) { return retry.wall_deadline && retry.time < fiber; });
  }
  Replica::hold_all();
  if (the<Scheduler>().run_next(std::min(host, turns.limit()))) {
    the<Watchdog>().note_work();
    turns.note_work();
  }
  Replica::share_all();
  Channel::push();
  return true;
}

void Loop::rest() {
  Jobs& jobs = the<Jobs>();
  const auto is_rung_soon = [&] { return yield_briefly_until([&] { return jobs.was_rung(); }); };
  finish_with_islands();
  if (!the<Turns>().are_taken() && is_rung_soon()) {
    return;
  }
  the<Watchdog>().publish_work();
  if (!awaits_host()) {
    the<Turns>().end();
    jobs.board().own().standing = standing();
    if (jobs.board().become_idle(jobs.rings_heard()) && jobs.board().all_idle()) {
      meet();
    }
  }
  if (the<Turns>().are_taken() && is_rung_soon()) {
    return;
  }
  Replica::hold_all();
  announce(&Observer::on_idle);
  finish_with_islands();
  if (awaits_host() && is_rung_while_napping(jobs, cpus_)) {
    return;
  }
  while (!jobs.board().sleep(jobs.rings_heard(), time_to_next_look())) {
    look_at_the_wall();
    finish_with_islands();
  }
}

Standing Loop::standing() {
  Standing own = the<HostThreads>().standing();
  if (the<Turns>().are_taken()) {
    own.next = std::min(the<Scheduler>().next_time(), the<HostThreads>().next_time());
  }
  own.retry = the<Parking>().next_retry();
  own.may_act |= !the<Jobs>().board_has_all_writers();
  return own;
}

void Loop::meet() {
  if (the<Turns>().meet()) {
    the<Hangs>().stop_on_deadlock();
  }
}

WallTime Loop::time_to_next_look() const {
  WallTime wait = patience::kLook;
  const bool has_polls = the<Parking>().next_retry() != kNever;
  if (the<HostThreads>().any_away()) {
    const bool holds_up =
        (the<Turns>().are_taken() && awaits_host()) || !the<HeldQueues>().queues.empty();
    wait = the<Parking>().any_watch(&is_in_pinned_memory) ? patience::kLookAtHostMemory
           : holds_up                                     ? patience::kLookAtHost
                                                          : wait;
  } else if (!has_polls && the<Jobs>().all().size() == 1 &&
             !the<HostThreads>().any_waits_for_strangers()) {
    wait = Watchdog::time_to_next_beat();
  }
  wait = has_polls ? std::min(wait, the<Watchdog>().patience_with_hosts()) : wait;
  const auto deadline = std::min({deadline_, put_off_until_, the<Parking>().next_wall_deadline()});
  return std::max(std::min(wait, deadline - WallClock::now()), WallTime{});
}

// It rings this PE's own bell where it finds work.
void Loop::look_at_the_wall() {
  Jobs& jobs = the<Jobs>();
  Slot& own = jobs.board().own();
  if (WallClock::now() >= deadline_) {
    the<Hangs>().stop_on_timeout();
    deadline_ = WallClock::time_point::max();
  }
  heed_put_off_signal();
  next_look_ = std::min({WallClock::now() + patience::kLook, deadline_, put_off_until_});
  if (the<HostThreads>().look_at_threads()) {
    the<Watchdog>().note_work();
  }
  the<Watchdog>().beat();

  const bool was_idle = the<Scheduler>().next_time() == kNever;
  if (was_idle) {
    the<Parking>().retry_if([](const Retry& retry) {
      return retry.wall_deadline && retry.wall_deadline <= WallClock::now();
    });
    the<HeldQueues>().release(kNever, the<Turns>().are_taken());
  }
  if (the<Parking>().any_watch(&has_changed_unannounced)) {
    jobs.wake_for_write();
  }
  if (the<HostThreads>().take_news() || (was_idle && the<Scheduler>().next_time() != kNever)) {
    jobs.wake();
  }
  if (the<Watchdog>().watch_for_stall(the<Parking>().next_retry() != kNever &&
                                      !jobs.board().all_idle() && !the<Turns>().are_taken())) {
    own.grant = {kNever, true};
    own.granted = 1;
    jobs.wake();
  }
  if (jobs.board().all_idle()) {
    // A thread of the program may have ended since the standing was worked out.
    if (own.standing.may_act != standing().may_act) {
      jobs.wake();
    } else if (Turns::is_time_to_meet(time_to_next_look())) {
      meet();
    }
  }
}

}  // namespace shmsim
