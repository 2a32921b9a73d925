// A point in a queue's work that others can wait for, before or after the queue gets there.
#pragma once

#include <optional>

#include "device/acl/call.h"
#include "device/base/site.h"
#include "device/order/agent.h"
#include "device/order/waiting.h"

namespace shmsim::acl {

class Mark {
 public:
  bool reached() const { return milestone_.has_value(); }
  Time time() const { return milestone_->time; }

  void reach(Agent& queue) {
    milestone_ = queue.mark();
    waiters_.notify(milestone_->time);
  }
  void clear() { milestone_.reset(); }
  // The queue will never get here. Hosts that wait are told why; streams wait on, as on a card.
  void give_up(const Failure& why) {
    lost_ = why;
    waiters_.notify({});
  }

  // `what` completes "waiting for ...". Returns false if the timeout passed first.
  bool wait(Agent& waiter, Site site, const char* what, std::optional<Duration> timeout = {}) {
    const auto words = [&] { return std::string("waiting for ") + what; };
    const WaitReason reason{site, words};
    const auto ready = [&] {
      return reached() || (lost_ && waiter.name().kind == AgentKind::host);
    };
    if (!timeout) {
      waiters_.wait(waiter, reason, ready);
    } else if (!waiters_.wait_for(waiter, reason, *timeout, ready)) {
      return false;
    }
    if (!reached()) {
      throw *lost_;
    }
    waiter.follow(*milestone_, Edge::event, site);
    return true;
  }

 private:
  std::optional<Milestone> milestone_;
  std::optional<Failure> lost_;
  WaitList waiters_;
};

}  // namespace shmsim::acl
