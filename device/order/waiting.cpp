#include "device/order/waiting.h"

#include <algorithm>
#include <utility>

#include "device/core/awaited.h"
#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/host/machine.h"
#include "device/memory/port.h"

namespace shmsim {
namespace {

const AwaitedCondition* g_awaited = nullptr;

// What a core has queued may be just what another is waiting for, so it runs before the core parks.
// Returns whether anything ran.
bool finish_queued_work() {
  Core* core = machine().scheduler.running()->core;
  if (core == nullptr) {
    return false;
  }
  core->parts().polls.note_progress();
  return core->parts().pipes.run_all_that_can();
}

// Most waits are for a peer that needs only a turn on a CPU. Parking and being rung cost more than
// that turn, so a waiter that holds up nothing here first gives way a few times. Only a few: until
// it has parked, its peers take it for a straggler.
constexpr int kYieldsBeforeParking = 3;

bool is_alone(const Machine& here) {
  return here.scheduler.next_time() == kNever && here.parking.is_empty() &&
         !here.coordinator.takes_turns();
}

}  // namespace

void WaitList::wait(const Agent& waiter, const WaitReason& reason, FunctionRef<bool()> ready) {
  while (!ready()) {
    if (!finish_queued_work()) {
      waiters_.push_back(machine().scheduler.running());
      machine().scheduler.block(waiter.now(), reason);
    }
  }
}

bool WaitList::wait_for(Agent& waiter, const WaitReason& reason, Duration timeout,
                        FunctionRef<bool()> ready) {
  // Long enough to mean never, and short enough not to overflow.
  constexpr Duration kLongest = std::chrono::hours(24);
  timeout = std::min(timeout, kLongest);
  const Duration on_wall = settings().patient ? kLongest : timeout;
  const Retry deadline{waiter.now() + timeout,
                       WallClock::now() + std::chrono::ceil<WallClock::duration>(on_wall)};
  while (!ready()) {
    waiters_.push_back(machine().scheduler.running());
    if (machine().parking.park(waiter.now(), reason, {}, deadline) == Parking::Waking::retry &&
        !ready()) {
      waiter.advance_to(deadline.time);
      return false;
    }
  }
  return true;
}

void WaitList::notify(Time time) {
  for (Fiber* fiber : waiters_) {
    machine().scheduler.wake(*fiber, time);
  }
  waiters_.clear();
}

const AwaitedCondition* awaited_condition() { return g_awaited; }

void wait_for_memory(Agent& waiter, Device& device, GmRange range, const WaitReason& reason,
                     FunctionRef<bool(std::span<const std::byte>)> satisfied) {
  Machine& here = machine();
  range.start = here.memory.unaliased(range.start);
  Watch watch{range, std::vector<std::byte>(range.bytes)};
  here.scheduler.pace(waiter.now());
  for (int yields = 0;;) {
    here.memory.peek(watch.seen.data(), range);
    if (satisfied(watch.seen)) {
      break;
    }
    if (finish_queued_work()) {
      continue;
    }
    if (++yields > kYieldsBeforeParking || !is_alone(here) || !here.yielder.try_yield()) {
      here.parking.park(waiter.now(), reason, {&watch, 1});
    }
  }
  // Only the read that succeeds is charged, so the time does not depend on how many failed.
  Operation read("wait", Pipe::scalar);
  read.reads(range);
  read.site = reason.site;
  read.signals = true;
  read.accesses()[0].home = here.memory.home_of(range.start);
  const Time start = waiter.free_at();
  const Charge charge = device.timing().charge(waiter.name().kind, read, start);
  const std::vector<std::byte> accepted = waiter.observed() ? watch.seen : std::vector<std::byte>();
  g_awaited = &satisfied;
  apply_announced(waiter, read, {charge.done, charge.done}, start,
                  [&](Port& port) { port.read(watch.seen.data(), range.start, range.bytes); });
  g_awaited = nullptr;
  if (waiter.observed()) {
    satisfied(accepted);  // Callers keep what it was given last.
  }
  waiter.advance_to(waiter.now());
}

void pace(Time time) { machine().scheduler.pace(time); }

}  // namespace shmsim
