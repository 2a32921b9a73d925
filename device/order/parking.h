// Fibers that wait for memory to change, or for a time to come.
//
// A parked fiber leaves what it saw in each range, and wakes when the bytes differ. Writers only
// say that something may have changed, so a needless or a late word from one does no harm.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "device/base/units.h"
#include "device/order/waiting.h"
#include "device/os/fiber.h"
#include "device/os/futex.h"

namespace shmsim {

struct Watch {
  GmRange range;
  std::vector<std::byte> seen;
};

// When a fiber goes on although nothing has changed. That is allowed only once no PE can still
// write earlier in simulated time, which the coordinator decides.
struct Retry {
  Time time = kNever;
  std::optional<WallClock::time_point> wall_deadline = std::nullopt;  // For a wait's own timeout.
};

class Parking {
 public:
  enum class Waking { changed, retry, other };

  // Blocks the running fiber.
  Waking park(Time time, const WaitReason& reason, std::span<const Watch> watches,
              Retry retry = {});
  void forget(const Fiber& fiber);

  bool is_empty() const { return parked_.empty(); }

  void suspect_change() { suspect_ = true; }
  void wake_changed_if_suspect() {
    if (suspect_) {
      wake_changed();
    }
  }

  // A host may write its own memory, or dereference the device's, without telling anybody.
  bool changed_unannounced() const;
  bool watches_host_memory() const;

  Time next_retry() const;
  void retry_next();
  // Ends the waits whose own timeouts have passed, in simulated time or on the wall.
  void expire_before(Time time);
  std::optional<WallClock::time_point> next_wall_deadline() const;
  void expire_on_wall();

  std::span<const Watch> watches_of(const Fiber& fiber) const;

 private:
  struct Parked {
    Fiber* fiber;
    std::span<const Watch> watches;
    Retry retry;
    Waking waking = Waking::other;

    bool is_blocked() const { return fiber->state == Fiber::State::blocked; }
  };

  void wake_changed();
  static void wake(Parked& parked, Waking why, Time time);

  std::vector<Parked*> parked_;  // Each on its fiber's stack.
  std::size_t with_retry_ = 0;
  bool suspect_ = false;
};

}  // namespace shmsim
