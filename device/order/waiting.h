// The ways in which a fiber of the machine (a core, a stream, an engine or a host call) waits.
// Nothing spins: a fiber parks, and a PE with nothing to run sleeps.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/base/function_ref.h"
#include "device/base/patience.h"
#include "device/base/site.h"
#include "device/base/units.h"
#include "device/order/agent.h"

namespace shmsim {

struct Fiber;

// Why a fiber waits, for the picture of a hang. Waiters with the same site and words are grouped,
// so the words leave out who waits.
struct WaitReason {
  Site site;
  // Completes "PE 1 core 0 is ...": "waiting for the signal to be >= 5".
  FunctionRef<std::string()> words;
  // The wait only reflects another one in this process, as when a host synchronises a stream.
  bool derived = false;
};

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

// For conditions inside one process.
class WaitList {
 public:
  // Parks until `ready` holds. It is tested at once, and after each notify.
  void wait(const Agent& waiter, const WaitReason& reason, FunctionRef<bool()> ready);

  // Returns false, with the waiter's clock moved on, if the timeout passed first: in simulated
  // time, or on the wall while this PE had nothing to do. Such a wait is never a deadlock.
  bool wait_for(Agent& waiter, const WaitReason& reason, Duration timeout,
                FunctionRef<bool()> ready);

  // The waiters run again no earlier than `time`.
  void notify(Time time);

 private:
  std::vector<Fiber*> waiters_;
};

}  // namespace shmsim
