// Fibers that wait for memory to change, or for a time to come.
//
// A parked fiber leaves what it saw in each range, and wakes when the bytes differ. Writers only
// say that something may have changed, so a needless or a late word from one does no harm.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "device/base/patience.h"
#include "device/base/units.h"
#include "device/order/scheduler.h"

namespace shmsim {

struct Watch {
  GmRange range;
  std::vector<std::byte> seen;
};

// When a fiber goes on although nothing has changed. That is allowed only once no PE can still
// write earlier in simulated time, which the meeting of idle PEs decides.
struct Retry {
  Time time = kNever;
  std::optional<WallClock::time_point> wall_deadline = std::nullopt;  // For a wait's own timeout.
};

class Parking : public Part<Parking> {
 public:
  enum class Waking { changed, retry, other };
  // The time of the last write to the bytes, if they differ from those seen. Otherwise their next
  // writer will say that something may have changed.
  using Compare = std::optional<Time> (*)(const Watch&);

  explicit Parking(Compare compare) : compare_(compare) {}

  // Blocks the running fiber.
  Waking park(Time time, const WaitReason& reason, std::span<const Watch> watches,
              Retry retry = {});
  // Stops a fiber for good, wherever it waits.
  void abandon(Fiber& fiber);

  bool is_empty() const { return parked_.empty(); }

  void suspect_change() { suspect_ = true; }
  void wake_changed_if_suspect() {
    if (suspect_) {
      wake_changed();
    }
  }

  bool any_watch(FunctionRef<bool(const Watch&)> test) const;

  Time next_retry() const;
  bool has_retries() const { return with_retry_ > 0; }
  WallClock::time_point next_wall_deadline() const;
  void retry_if(FunctionRef<bool(const Retry&)> is_due);

  std::span<const Watch> watches_of(const Fiber& fiber) const;

 private:
  struct Parked {
    Fiber* fiber;
    std::span<const Watch> watches;
    Retry retry;
    Waking waking = Waking::other;

    bool is_blocked() const { return fiber->state == Fiber::State::blocked; }
  };

  void forget(const Fiber& fiber);
  std::optional<Time> first_change(std::span<const Watch> watches) const;
  void wake_changed();
  static void wake(Parked& parked, Waking why, Time time);

  Compare compare_;
  std::vector<Parked*> parked_;  // Each on its fiber's stack.
  std::size_t with_retry_ = 0;
  bool suspect_ = false;
};

}  // namespace shmsim
