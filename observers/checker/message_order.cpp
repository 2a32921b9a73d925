#include "observers/checker/message_order.h"

#include "device/host/host.h"
#include "observers/checker/checker.h"

namespace shmsim::checker {
namespace {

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

void MessageOrder::send(const HostCall& call, int own_rank, MessageLabel label) {
  in_each_job(call,
              [&](Ledger& job, Actor& host) { job.hand_over(own_rank, label, host.clock()); });
}

void MessageOrder::receive(const HostCall& call, FunctionRef<bool(int)> senders,
                           MessageLabel label) {
  in_each_job(call, [&](Ledger& job, Actor& host) {
    job.take_over(senders, label, host.clock_to_change());
    host.remember({call.site});
  });
}

void MessageOrder::assume_received(Actor& host) {
  if (!calls_are_seen) {
    Checker::running().memory().for_each_job(
        [&](Ledger& job) { job.take_over([](int) { return true; }, {}, host.clock_to_change()); });
  }
}

void MessageOrder::assume_sent(Actor& host) {
  if (!calls_are_seen) {
    Checker::running().memory().for_each_job(
        [&](Ledger& job) { job.hand_over(0, {}, host.clock()); });
  }
}

}  // namespace shmsim::checker
