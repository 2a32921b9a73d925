#include "device/order/parking.h"

#include <algorithm>
#include <cstring>

#include "device/host/machine.h"

namespace shmsim {
namespace {

// Compares and subscribes under one lock, so that no write can fall in between.
bool differs_or_subscribe(const Watch& watch) {
  bool differs = false;
  for_each_stripe_piece(watch.range, [&](GmRange piece) {
    const Place place = machine().memory.place_of(piece.start);
    Stripe& stripe = place.bank->stripe(piece.start);
    stripe.lock();
    differs = differs || std::memcmp(place.data, &watch.seen[piece.start - watch.range.start],
                                     piece.bytes) != 0;
    if (!differs) {
      stripe.watch(piece, place.fabric != nullptr ? place.fabric->self() : PeId{});
    }
    stripe.unlock_unchanged();
  });
  return differs;
}

const Watch* first_changed(std::span<const Watch> watches) {
  const auto found = std::find_if(watches.begin(), watches.end(), differs_or_subscribe);
  return found == watches.end() ? nullptr : &*found;
}

}  // namespace

Parking::Waking Parking::park(Time time, const WaitReason& reason, std::span<const Watch> watches,
                              Retry retry) {
  if (first_changed(watches) != nullptr) {
    return Waking::changed;
  }
  Fiber& fiber = *machine().scheduler.running();
  Parked parked{&fiber, watches, retry};
  parked_.push_back(&parked);
  with_retry_ += retry.time != kNever ? 1 : 0;
  machine().scheduler.block(time, reason);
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

void Parking::wake(Parked& parked, Waking why, Time time) {
  parked.waking = why;
  machine().scheduler.wake(*parked.fiber, time);
}

void Parking::wake_changed() {
  suspect_ = false;
  for (Parked* parked : parked_) {
    if (const Watch* changed = parked->is_blocked() ? first_changed(parked->watches) : nullptr) {
      Stamp write;
      machine().memory.find_stamp(changed->range, Time{}, write);
      parked->fiber->polling_until = Time::min();
      wake(*parked, Waking::changed, write.time);
    }
  }
}

bool Parking::changed_unannounced() const {
  return std::any_of(parked_.begin(), parked_.end(), [](const Parked* parked) {
    return parked->is_blocked() &&
           std::any_of(parked->watches.begin(), parked->watches.end(), [](const Watch& watch) {
             const Place place = machine().memory.place_of(watch.range.start);
             // While PEs take turns, a peer's write is looked at only in this PE's own turn.
             return (place.fabric == nullptr || !settings().takes_turns()) &&
                    std::memcmp(place.data, watch.seen.data(), watch.range.bytes) != 0;
           });
  });
}

bool Parking::watches_host_memory() const {
  return std::any_of(parked_.begin(), parked_.end(), [](const Parked* parked) {
    return std::any_of(parked->watches.begin(), parked->watches.end(), [](const Watch& watch) {
      const Allocation* block = machine().memory.allocation_at(watch.range.start);
      return block != nullptr && block->kind == AllocationKind::pinned;
    });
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

void Parking::retry_next() {
  const Time next = next_retry();
  for (Parked* parked : parked_) {
    if (parked->is_blocked() && parked->retry.time == next) {
      wake(*parked, Waking::retry, next);
    }
  }
}

void Parking::expire_before(Time time) {
  for (std::size_t i = 0; with_retry_ > 0 && i < parked_.size(); ++i) {
    Parked& parked = *parked_[i];
    if (parked.is_blocked() && parked.retry.wall_deadline && parked.retry.time < time) {
      wake(parked, Waking::retry, parked.retry.time);
    }
  }
}

std::optional<WallClock::time_point> Parking::next_wall_deadline() const {
  std::optional<WallClock::time_point> next;
  for (const Parked* parked : parked_) {
    if (const auto deadline = parked->retry.wall_deadline; deadline && parked->is_blocked()) {
      next = std::min(*deadline, next.value_or(*deadline));
    }
  }
  return next;
}

void Parking::expire_on_wall() {
  for (Parked* parked : parked_) {
    if (const auto deadline = parked->retry.wall_deadline;
        deadline && parked->is_blocked() && *deadline <= WallClock::now()) {
      wake(*parked, Waking::retry, parked->retry.time);
    }
  }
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
