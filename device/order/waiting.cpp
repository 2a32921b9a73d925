#include "device/order/waiting.h"

#include <algorithm>

#include "device/order/parking.h"
#include "device/order/scheduler.h"
#include "device/settings/settings.h"

namespace shmsim {

void WaitList::wait(const Agent& waiter, const WaitReason& reason, FunctionRef<bool()> ready) {
  while (!ready()) {
    if (!the<Scheduler>().run_queued_work()) {
      the<Scheduler>().running()->heed_interruption();
      waiters_.push_back(the<Scheduler>().running());
      the<Scheduler>().block(waiter.now(), reason);
    }
  }
}

bool WaitList::wait_for(Agent& waiter, const WaitReason& reason, Duration timeout,
                        FunctionRef<bool()> ready) {
  timeout = std::min<Duration>(timeout, patience::kEndless);
  const Duration on_wall = settings().patient ? patience::kEndless : timeout;
  const Retry deadline{waiter.now() + timeout,
                       WallClock::now() + std::chrono::ceil<WallClock::duration>(on_wall)};
  while (!ready()) {
    waiters_.push_back(the<Scheduler>().running());
    if (the<Parking>().park(waiter.now(), reason, {}, deadline) && !ready()) {
      waiter.advance_to(deadline.time);
      return false;
    }
  }
  return true;
}

void WaitList::notify(Time time) {
  for (Fiber* fiber : waiters_) {
    the<Scheduler>().wake(*fiber, time);
  }
  waiters_.clear();
}

}  // namespace shmsim
