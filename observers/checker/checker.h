// `--check`: finds accesses that the program has not ordered, from one run, whether or not the bad
// order happened in it.
//
// It is a happens-before checker in the manner of FastTrack. Every agent has a vector clock
// (order.h) and every access leaves a record on its range of bytes (shadow.h); an access that finds
// a conflicting record which its clock does not know is a finding. Any write to GM can be a flag,
// so each carries its writer's clock, and a poll that sees the write joins that clock (polls.h).
// That is the only way in which order passes between the kernels of two PEs.
//
// A wait is also judged by the other writes that could have ended it (waits.h, doubts.h). Code that
// did not run is not examined.
#pragma once

#include <deque>
#include <map>

#include "device/order/observer.h"
#include "observers/checker/accesses.h"
#include "observers/checker/core_state.h"
#include "observers/checker/history/order.h"
#include "observers/checker/hosts/thread_order.h"
#include "observers/checker/memory_map.h"
#include "observers/checker/reporter.h"

namespace shmsim::checker {

class Checker : public Observer {
 public:
  Checker();
  static Checker& running() { return *running_; }

  MemoryMap& memory() { return memory_; }
  static Actor& actor(const Agent& agent) { return Order::actor(agent); }

  std::size_t shared_bytes(std::uint32_t members) const override;
  void on_join(const Fabric& fabric, std::span<std::byte> shared) override;
  void on_leave(const Fabric& fabric) override;
  void on_unmap(const Window& window) override;

  void on_allocate(Agent& host, const Allocation& allocation) override;
  void on_free(Agent& host, const Allocation& allocation, const HostCall& call) override;

  void on_agent_end(Agent& agent) override;
  void on_mark(Agent& agent, Milestone& milestone) override;
  void on_follow(Agent& agent, const Milestone& milestone, Edge edge, Site site) override;
  void on_catch_up(Agent& follower, Agent& leader, Edge edge, Site site) override;
  void on_pipe_barrier(Agent& pipe) override;
  void on_thread_barrier(Core& core) override;
  bool finds_unordered(const Milestone& earlier, const Milestone& later) const override;

  void on_host_call(Agent& host, const HostCall& call) override;
  void on_host_return(Agent& host) override;
  void on_kernel_begin(Agent& stream, const Launch& launch) override;
  void on_kernel_end(Agent& stream, const Launch& launch) override;
  void on_block_begin(Core& core) override;
  void on_block_end(Core& core) override;

  void on_operation_begin(Agent& agent, const Operation& operation) override;
  void on_operation_end(Agent& agent, const Operation& operation, const Outcome&) override;
  void on_cache_flush(Core& core, GmRange range, Site site) override;

  void on_finding(const Finding& finding) override;
  void on_idle() override;
  void on_exit() override;

 private:
  struct Kernel {
    Clock start;
    LaunchTag tag;
    Clock ended_blocks = {};
  };
  struct Post {
    Epoch epoch;
    Site site;
  };

  CoreState& state_of(Core& core);
  void retire(const Allocation& allocation, const Clock& clock, const HostCall& call);
  void check_post(const Agent& queue, const Milestone& posted, Site site);
  void settle_all();
  void judge(Agent& host, const PinnedAccesses::Bounds& access);
  bool may_be_ordered(const Party& one, const Party& other) const;

  static inline Checker* running_ = nullptr;

  MemoryMap memory_;
  Order order_;
  Reporter reporter_{
      memory_, [this](const Party& one, const Party& other) { return may_be_ordered(one, other); }};
  Accesses accesses_{order_, memory_, reporter_};
  ThreadOrder threads_;
  std::deque<CoreState> cores_;
  std::map<const Launch*, Kernel> kernels_;
  // The host thread that last gave each stream work, by the bits that records have of both.
  std::array<std::uint16_t, LaunchTag::kStreams> feeders_{};
};

}  // namespace shmsim::checker
