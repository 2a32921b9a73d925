// Fibers that wait for memory to change, or for a time to come.
//
// A parked fiber leaves what it saw in each range, and wakes when the bytes differ. Writers only
// say that something may have changed, so a needless or a late word from one does no harm.
#pragma once

#include "device/order/scheduler.h"

namespace shmsim {

class Parking : public Part<Parking> {
 public:
  // The time of the last write to the bytes, if they differ from those seen. Otherwise their next
  // writer will say that something may have changed.
  using Compare = std::optional<Time> (*)(const Watch&);

  explicit Parking(Compare compare) : compare_(compare) {}

  // Blocks the running fiber. Returns whether it goes on for its retry.
  bool park(Time time, const WaitReason& reason, std::span<const Watch> watches, Retry retry = {});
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

 private:
  void forget(Fiber& fiber);
  std::optional<Time> first_change(std::span<const Watch> watches) const;
  void wake_changed();

  Compare compare_;
  std::vector<Fiber*> parked_;  // Some may have been woken, and not yet run.
  std::size_t with_retry_ = 0;
  bool suspect_ = false;
};

}  // namespace shmsim
