// How any agent carries an operation out, or waits for memory.
#pragma once

#include <cstddef>
#include <span>

#include "device/memory/port.h"
#include "device/order/waiting.h"

namespace shmsim {

struct Charge;

// Carries out an operation now, on a fiber of the machine: charges its time to the agent, announces
// it and applies its effect. Other fibers may run first. A host's operation is charged to `device`.
void perform(Agent& agent, Device& device, Operation& operation, EffectRef effect);

// Fills in whose memory each access reaches, and ends the run if the agent cannot reach it.
void find_homes(const Agent& agent, Operation& operation);

// The second half of perform, for the machine's own accesses, whose cost is already known.
void apply_announced(Agent& agent, const Operation& operation, const Charge& charge, Time start,
                     EffectRef effect);

// Of the operation whose effect is running, in case it crashes.
Site site_of_effect();

using AwaitedCondition = FunctionRef<bool(std::span<const std::byte>)>;

// Parks until `satisfied` accepts the contents of `range`, which any process may write. The
// accepted contents are then one announced, uncached read with `signals` set, and the waiter's
// clock is past the last write to them. `satisfied` may be called any number of times.
void wait_for_memory(Agent& waiter, Device& device, GmRange range, const WaitReason& reason,
                     AwaitedCondition satisfied);

// While the read that ends such a wait is announced: whether other contents would have ended it
// too. Null at any other time.
const AwaitedCondition* awaited_condition();

}  // namespace shmsim
