#include "observers/checker/message_order.h"

#include <atomic>

#include "device/host/host.h"
#include "observers/checker/checker.h"

namespace shmsim::checker {
namespace {

// A PE can be several collectives ahead of another, as the root of a broadcast waits for nobody.
constexpr Span kPairwiseSlot{0, 1};
constexpr Span kCollectiveSlots{1, Ledger::kHandoverSlots};

std::uint64_t next_collective() {
  static std::atomic<std::uint64_t> entered = 0;
  return ++entered;
}

void in_each_job(const HostCall& call, FunctionRef<void(Ledger&, Actor&)> act) {
  if (ThreadOrder::active() == nullptr) {
    return;
  }
  run_on_machine(call, [&](Host& host) {
    Checker::running().memory().for_each_job(
        [&](Ledger& job) { act(job, Order::actor(host.agent)); });
  });
}

}  // namespace

MessageOrder::MessageOrder(const HostCall& call, bool collective_over_all)
    : call_(call), collective_(collective_over_all ? next_collective() : 0) {
  const std::size_t slot = collective_over_all
                               ? kCollectiveSlots.begin + collective_ % kCollectiveSlots.bytes()
                               : kPairwiseSlot.begin;
  in_each_job(call_,
              [&](Ledger& job, Actor& host) { job.hand_over(slot, collective_, host.clock()); });
}

MessageOrder::~MessageOrder() {
  in_each_job(call_, [&](Ledger& job, Actor& host) {
    job.take_over(collective_ != 0 ? kCollectiveSlots : kPairwiseSlot, collective_,
                  host.clock_to_change());
    host.remember({call_.site});
  });
}

void MessageOrder::assume_received(Actor& host) {
  if (!calls_are_seen) {
    Checker::running().memory().for_each_job(
        [&](Ledger& job) { job.take_over(kPairwiseSlot, 0, host.clock_to_change()); });
  }
}

void MessageOrder::assume_sent(Actor& host) {
  if (!calls_are_seen) {
    Checker::running().memory().for_each_job(
        [&](Ledger& job) { job.hand_over(kPairwiseSlot.begin, 0, host.clock()); });
  }
}

}  // namespace shmsim::checker
