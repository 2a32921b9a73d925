#include "device/order/parking.h"

#include <algorithm>

namespace shmsim {

std::optional<Time> Parking::first_change(std::span<const Watch> watches) const {
  std::optional<Time> change;
  for (auto watch = watches.begin(); watch != watches.end() && !change; ++watch) {
    change = compare_(*watch);
  }
  return change;
}

bool Parking::park(Time time, const WaitReason& reason, std::span<const Watch> watches,
                   Retry retry) {
  if (first_change(watches)) {
    return false;
  }
  Fiber& fiber = *the<Scheduler>().running();
  fiber.heed_interruption();
  fiber.watches = watches;
  fiber.retry = retry;
  parked_.push_back(&fiber);
  with_retry_ += retry.time != kNever ? 1 : 0;
  the<Scheduler>().block(time, reason);
  const bool retries = fiber.retries;
  forget(fiber);
  return retries;
}

void Parking::forget(Fiber& fiber) {
  std::erase(parked_, &fiber);
  with_retry_ -= std::exchange(fiber.retry, {}).time != kNever ? 1 : 0;
  fiber.watches = {};
  fiber.retries = false;
}

void Parking::abandon(Fiber& fiber) {
  forget(fiber);
  the<Scheduler>().abandon(fiber);
}

void Parking::wake_changed() {
  suspect_ = false;
  for (Fiber* fiber : parked_) {
    if (const auto change = fiber->is_blocked() ? first_change(fiber->watches) : std::nullopt) {
      fiber->polling_until = Time::min();
      the<Scheduler>().wake(*fiber, *change);
    }
  }
}

bool Parking::any_watch(FunctionRef<bool(const Watch&)> test) const {
  return std::ranges::any_of(parked_, [&](const Fiber* fiber) {
    return fiber->is_blocked() && std::ranges::any_of(fiber->watches, test);
  });
}

Time Parking::next_retry() const {
  Time next = kNever;
  for (std::size_t i = 0; with_retry_ > 0 && i < parked_.size(); ++i) {
    next = parked_[i]->is_blocked() ? std::min(next, parked_[i]->retry.time) : next;
  }
  return next;
}

void Parking::retry_if(FunctionRef<bool(const Retry&)> is_due) {
  for (Fiber* fiber : parked_) {
    if (fiber->is_blocked() && is_due(fiber->retry)) {
      fiber->retries = true;
      the<Scheduler>().wake(*fiber, fiber->retry.time);
    }
  }
}

WallClock::time_point Parking::next_wall_deadline() const {
  auto next = WallClock::time_point::max();
  for (const Fiber* fiber : parked_) {
    next = fiber->is_blocked() ? std::min(next, fiber->retry.wall_deadline.value_or(next)) : next;
  }
  return next;
}

}  // namespace shmsim
