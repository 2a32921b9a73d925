#include "device/order/scheduler.h"

#include <algorithm>

#include "device/order/observer.h"

namespace shmsim {
namespace {

[[gnu::noinline]] void announce_suspension(const Fiber& fiber, const void* frame_pointer) {
  const ResumePoint caller{__builtin_return_address(0), __builtin_dwarf_cfa(), frame_pointer};
  announce(&Observer::on_suspend, fiber, caller);
}

// This frame outlasts the switch, and holds all the registers that its callers expect back.
[[gnu::noinline]] void suspend_observed(Fiber& fiber) {
  __builtin_unwind_init();
  announce_suspension(fiber, __builtin_frame_address(0));
  fiber.suspend();
  asm volatile("");  // No tail call.
}

void suspend(Fiber& fiber) { fiber.agent->observed() ? suspend_observed(fiber) : fiber.suspend(); }

}  // namespace

Fiber& Scheduler::spawn(const Agent& agent, Time time, std::function<void()> body, Core* core) {
  if (free_.empty()) {
    free_.push_back(&fibers_.emplace_back());
  }
  Fiber& fiber = *free_.back();
  free_.pop_back();
  fiber.agent = &agent;
  fiber.core = core;
  fiber.time = time;
  fiber.polling_until = Time::min();
  fiber.prepare(std::move(body));
  make_ready(fiber);
  return fiber;
}

void Scheduler::wake(Fiber& fiber, Time time) {
  if (fiber.is_blocked()) {
    fiber.time = std::max(fiber.time, time);
    make_ready(fiber);
  }
}

void Scheduler::abandon(Fiber& fiber) {
  std::erase_if(ready_, [&](const Ready& ready) { return ready.fiber == &fiber; });
  release(fiber);
  if (&fiber == running_) {
    fiber.suspend();
  }
}

void Scheduler::block(Time time, const WaitReason& reason) {
  Fiber& fiber = *running_;
  fiber.time = time;
  fiber.reason = &reason;
  fiber.state = Fiber::State::blocked;
  suspend(fiber);
  fiber.reason = nullptr;
}

Time Scheduler::next_time() const {
  if (!prompt_.empty()) {
    return Time{};
  }
  return ready_.empty() ? kNever : ready_.back().time;
}

bool Scheduler::run_next(Time limit) {
  Fiber& fiber = take_next(limit);
  const bool was_polling = fiber.time <= fiber.polling_until;
  fiber.state = Fiber::State::running;
  running_ = &fiber;
  cores_.make_current(fiber.core);
  const bool ended = fiber.resume();
  cores_.make_current(nullptr);
  running_ = nullptr;
  horizon_ = kNever;
  if (ended) {
    release(fiber);
  }
  return ended || !was_polling || fiber.time > fiber.polling_until;
}

void Scheduler::make_ready(Fiber& fiber) {
  fiber.state = Fiber::State::ready;
  if (is_prompt(fiber)) {
    prompt_.push_back(&fiber);
    return;
  }
  // Of equal times, the one that came first runs first. Most are the last in line, or nearly next.
  auto place = ready_.begin();
  if (!ready_.empty() && ready_.front().time > fiber.time) {
    for (place = ready_.end(); std::prev(place)->time <= fiber.time;) {
      --place;
    }
  }
  ready_.insert(place, {fiber.time, &fiber});
  if (running_ != nullptr && !is_prompt(*running_)) {
    stop_at(fiber.time + kQuantum);
  }
}

Fiber& Scheduler::take_next(Time limit) {
  if (!prompt_.empty()) {
    Fiber& fiber = *prompt_.front();
    prompt_.pop_front();
    return fiber;
  }
  Fiber& fiber = *ready_.back().fiber;
  ready_.pop_back();
  horizon_ = std::min(limit, fiber.time + kLongestSlice);
  if (!ready_.empty()) {
    stop_at(ready_.back().time + kQuantum);
  }
  return fiber;
}

void Scheduler::yield(Time time) {
  Fiber& fiber = *running_;
  fiber.time = time;
  make_ready(fiber);
  suspend(fiber);
}

void Scheduler::release(Fiber& fiber) {
  fiber.state = Fiber::State::free;
  fiber.reason = nullptr;
  free_.push_back(&fiber);
}

}  // namespace shmsim
