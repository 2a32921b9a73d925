// `--check`: finds accesses that the program has not ordered, from one run, whether or not the bad
// order happened in it.
//
// It is a happens-before checker in the manner of FastTrack. Every agent has a vector clock
// (order.h) and every access leaves a record on its range of bytes (shadow.h); an access that finds
// a conflicting record which its clock does not know is a finding. Any write to GM can be a flag,
// so each carries its writer's clock, and a poll that sees the write joins that clock (polls.h).
// That is the only way in which order passes between the kernels of two PEs.
//
// It judges the synchronisation that took place. A wait that could have been ended by another write
// than the one that ended it, and code that did not run, are not examined.
#pragma once

#include <deque>
#include <map>

#include "device/order/observer.h"
#include "observers/checker/accesses.h"
#include "observers/checker/core_state.h"
#include "observers/checker/memory_map.h"
#include "observers/checker/order.h"
#include "observers/checker/reporter.h"
#include "observers/checker/thread_order.h"

namespace shmsim::checker {

class Checker : public Observer {
 public:
  Checker();
  static Checker& running() { return *running_; }

  const MemoryMap& memory() const { return memory_; }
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
  void on_pipe_barrier(Agent& pipe) override;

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

  static inline Checker* running_ = nullptr;

  MemoryMap memory_;
  Order order_;
  Reporter reporter_{memory_};
  Accesses accesses_{order_, memory_, reporter_};
  ThreadOrder threads_;
  std::deque<CoreState> cores_;
  std::map<const Launch*, Kernel> kernels_;
};

}  // namespace shmsim::checker
