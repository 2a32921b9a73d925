#include "device/order/parking.h"
#include "device/order/scheduler.h"

#include <algorithm>

namespace shmsim {

std::optional<Time> Parking::first_change(std::span<const Watch> watches) const {
  std::optional<Time> change;
  for (auto watch = watches.begin(); watch != watches.end() && !change; ++watch) {
    change = compare_(*watch);
  }
  return change;
}

Parking::Waking Parking::park(Time time, const WaitReason& reason, std::span<const Watch> watches,
                              Retry retry) {
  if (first_change(watches)) {
    return Waking::changed;
  }
  Fiber& fiber = *the<Scheduler>().running();
  fiber.heed_interruption();
  Parked parked{&fiber, watches, retry};
  parked_.push_back(&parked);
  with_retry_ += retry.time != kNever ? 1 : 0;
  the<Scheduler>().block(time, reason);
  forget(fiber);
  return parked.waking;
}

void Parking::forget(const Fiber& fiber) {
  const auto found = std::find_if(parked_.begin(), parked_.end(),
                                  [&](const Parked* parked) { return parked->fiber == &fiber; });
  if (found != parked_.end()) {
    with_retry_ -= (*found)->retry.time != kNever ? 1 : 0;
    parked_.erase(found);
  }
}

void Parking::abandon(Fiber& fiber) {
  forget(fiber);
  the<Scheduler>().abandon(fiber);
}

void Parking::wake(Parked& parked, Waking why, Time time) {
  parked.waking = why;
  the<Scheduler>().wake(*parked.fiber, time);
}

void Parking::wake_changed() {
  suspect_ = false;
  for (Parked* parked : parked_) {
    if (const auto change = parked->is_blocked() ? first_change(parked->watches) : std::nullopt) {
      parked->fiber->polling_until = Time::min();
      wake(*parked, Waking::changed, *change);
    }
  }
}

bool Parking::any_watch(FunctionRef<bool(const Watch&)> test) const {
  return std::ranges::any_of(parked_, [&](const Parked* parked) {
    return parked->is_blocked() && std::ranges::any_of(parked->watches, test);
  });
}

Time Parking::next_retry() const {
  Time next = kNever;
  for (std::size_t i = 0; with_retry_ > 0 && i < parked_.size(); ++i) {
    if (parked_[i]->is_blocked()) {
      next = std::min(next, parked_[i]->retry.time);
    }
  }
  return next;
}

void Parking::retry_if(FunctionRef<bool(const Retry&)> is_due) {
  for (Parked* parked : parked_) {
    if (parked->is_blocked() && is_due(parked->retry)) {
      wake(*parked, Waking::retry, parked->retry.time);
    }
  }
}

WallClock::time_point Parking::next_wall_deadline() const {
  auto next = WallClock::time_point::max();
  for (const Parked* parked : parked_) {
    next = parked->is_blocked() ? std::min(next, parked->retry.wall_deadline.value_or(next)) : next;
  }
  return next;
}

std::span<const Watch> Parking::watches_of(const Fiber& fiber) const {
  for (const Parked* parked : parked_) {
    if (parked->fiber == &fiber) {
      return parked->watches;
    }
  }
  return {};
}

}  // namespace shmsim
