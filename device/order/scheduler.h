// Which fiber of this process runs next.
//
// Fibers run in the order of their simulated times, so that they meet at shared resources as they
// would on the chip. To keep switches rare, one may run a quantum past the next in line. The order
// depends on nothing but those times, so one PE's run repeats exactly.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "device/base/units.h"
#include "device/order/agent.h"
#include "device/order/part.h"
#include "device/order/waiting.h"
#include "device/os/coroutine.h"
#include "device/os/yielder.h"

namespace shmsim {

// Unwinds the command of a queue that has been told to stop.
struct Interrupted {};

// A cooperative thread of the machine: a core's block, a stream, an engine queue or a host call.
struct Fiber : Coroutine {
  enum class State : std::uint8_t { free, ready, running, blocked };

  State state = State::free;
  Time time{};  // Its place in the order of ready fibers.
  const Agent* agent = nullptr;
  Core* core = nullptr;
  const WaitReason* reason = nullptr;  // While it is blocked.
  std::span<const Watch> watches;      // These two while it is parked.
  Retry retry;
  bool retries = false;              // Why it was woken from there.
  Time polling_until = Time::min();  // Up to here it only repeats the turns of a poll.
  bool interrupted = false;          // It may not wait any more.

  bool is_blocked() const { return state == State::blocked; }
  // Before each wait.
  void heed_interruption() const {
    if (interrupted) [[unlikely]] {
      throw Interrupted{};
    }
  }
};

// What the scheduler needs of the cores, which it does not know.
struct CoreHooks {
  void (*make_current)(Core*);
  bool (*run_queued_work)(Core&);  // Returns whether there was any.
};

class Scheduler : public Part<Scheduler> {
 public:
  static constexpr Duration kQuantum = std::chrono::microseconds(2);
  // The machine attends to its hosts and peers between slices.
  static constexpr Duration kLongestSlice = std::chrono::microseconds(100);

  // Unless PEs take turns, host calls run as soon as they come. They then stay out of the time
  // order, which the moment of their coming would otherwise disturb.
  Scheduler(bool hosts_in_time_order, CoreHooks cores)
      : hosts_in_time_order_(hosts_in_time_order), cores_(cores) {}

  Fiber& spawn(const Agent& agent, Time time, std::function<void()> body, Core* core = nullptr);

  // Does nothing to a fiber that is not blocked. Waiters test their condition again when they wake.
  void wake(Fiber& fiber, Time time);

  // Frees a fiber where it stands. It does not return if that is the running one.
  void abandon(Fiber& fiber);

  // ---- On a fiber ----
  Fiber* running() const { return running_; }
  // `extra_lead` is for work whose place among that of others hardly matters.
  void pace(Time time, Duration extra_lead = {}) {
    if (time - extra_lead > horizon_) [[unlikely]] {
      yield(time);
    }
  }
  void block(Time time, const WaitReason& reason);
  // What a core has queued may be just what another is waiting for, so it runs before the core
  // parks. Returns whether anything ran.
  bool run_queued_work() {
    return running_->core != nullptr && cores_.run_queued_work(*running_->core);
  }
  // Lets a peer use the CPU. Returns false if the fiber had better park.
  bool give_way() { return yielder_.try_yield(); }
  void stop_at(Time time) { horizon_ = std::min(horizon_, time); }
  // Gives up the quantum, so that the fiber runs no further than the next in line.
  void forgo_lead() { stop_at(ready_.empty() ? kNever : ready_.back().time); }
  // Bandwidth goes to whoever books first, so long copies take strict turns to share it evenly.
  void share_after(Duration busy) {
    if (busy > kQuantum / 8) [[unlikely]] {
      forgo_lead();
    }
  }

  // ---- For the machine's loop ----
  Time next_time() const;  // kNever if none is ready.
  // Runs the next fiber up to `limit` at most. Returns false if it did nothing but repeat a poll.
  bool run_next(Time limit);
  const std::deque<Fiber>& fibers() const { return fibers_; }

 private:
  struct Ready {
    Time time;
    Fiber* fiber;
  };

  bool is_prompt(const Fiber& fiber) const {
    return !hosts_in_time_order_ && fiber.agent->name().kind == AgentKind::host;
  }
  void make_ready(Fiber& fiber);
  Fiber& take_next(Time limit);
  void yield(Time time);
  void release(Fiber& fiber);

  Time horizon_ = kNever;
  Fiber* running_ = nullptr;
  bool hosts_in_time_order_;
  CoreHooks cores_;
  Yielder yielder_{/*times_one_in=*/16};
  std::vector<Ready> ready_;  // The next is last. They are so few that a heap would be slower.
  std::deque<Fiber*> prompt_;
  std::deque<Fiber> fibers_;
  std::vector<Fiber*> free_;
};

}  // namespace shmsim
