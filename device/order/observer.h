// The machine announces what it does to observers, and includes none of them. An observer never
// changes what the program computes. All calls come on the machine's thread.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "device/base/operation.h"
#include "device/findings/finding.h"
#include "device/order/agent.h"
#include "device/order/part.h"
#include "device/settings/settings.h"

namespace shmsim {

class Fabric;
struct Allocation;
struct Fiber;
struct Launch;
struct ResumePoint;
struct Window;

// How a finished operation went.
struct Outcome {
  Time start;
  Time done;
  std::uint64_t l2_hit_bytes = 0;
  std::uint64_t l2_miss_bytes = 0;
  Stamp awaited;      // The write that it read, if that was later than the agent's own clock.
  Duration waited{};  // How much that has delayed both times.
};

class Observer {
 public:
  virtual ~Observer() = default;

  // ---- Jobs ----
  // Zeroed, sparse memory that the observer's instances in all PEs of a job share.
  virtual std::size_t shared_bytes(std::uint32_t /*members*/) const { return 0; }
  virtual void on_join(const Fabric&, std::span<std::byte> /*shared*/) {}
  virtual void on_leave(const Fabric&) {}
  virtual void on_map(const Window&) {}
  virtual void on_unmap(const Window&) {}

  // ---- Memory ----
  virtual void on_allocate(Agent& /*host*/, const Allocation&) {}
  virtual void on_free(Agent& /*host*/, const Allocation&, const HostCall&) {}

  // ---- Order ----
  // Its owner and its milestones are gone. Its state is still there.
  virtual void on_agent_end(Agent&) {}
  // The observer that tracks order fills in the milestone's history here, and gets it back below.
  virtual void on_mark(Agent&, Milestone&) {}
  // Before the agent's clock moves.
  virtual void on_follow(Agent&, const Milestone&, Edge, Site) {}
  // Both at once, between two pipes of a core. The observer that tracks order must override it.
  virtual void on_catch_up(Agent& follower, Agent& leader, Edge edge, Site site) {
    on_follow(follower, {leader.now(), &leader, nullptr}, edge, site);
  }
  // A pipe's operations overlap each other, until this or a milestone that comes back to it.
  virtual void on_pipe_barrier(Agent&) {}
  // The SIMT threads of a core start, or leave a barrier of their block.
  virtual void on_thread_barrier(Core&) {}
  // Whether the observer that tracks order sees nothing that keeps `later` behind `earlier`.
  virtual bool finds_unordered(const Milestone& /*earlier*/, const Milestone& /*later*/) const {
    return false;
  }

  // ---- Work ----
  virtual void on_host_call(Agent& /*host*/, const HostCall&) {}
  virtual void on_host_return(Agent& /*host*/) {}
  virtual void on_kernel_begin(Agent& /*stream*/, const Launch&) {}
  virtual void on_kernel_end(Agent& /*stream*/, const Launch&) {}
  virtual void on_block_begin(Core&) {}  // Its buffers now hold leftovers, its cache nothing.
  virtual void on_block_end(Core&) {}
  // The running fiber is about to wait, or to let an earlier one run.
  virtual void on_suspend(const Fiber&, const ResumePoint&) {}

  // Before and after the bytes change, with no other fiber in between. A process that reads the
  // new bytes therefore does so after the first call. Scalar loads and stores are operations too.
  virtual void on_operation_begin(Agent&, const Operation&) {}
  virtual void on_operation_end(Agent&, const Operation&, const Outcome&) {}
  // A write to GM leaves a stamp: inside an operation, or when the scalar cache gives up a line.
  virtual void on_stamp(Agent&, Time) {}
  // A pipe sets a flag for other cores, or arrives at their barrier.
  virtual void on_signal(Agent&, Site) {}
  // The agent is about to spend the time until then in a call, for a cost that no operation has.
  virtual void on_stay(Agent&, const HostCall&, Time /*until*/) {}

  // A core writes back and drops the scalar cache lines of a range, or all if it is empty.
  virtual void on_cache_flush(Core&, GmRange, Site) {}

  // ---- The end ----
  virtual void on_finding(const Finding&) {}
  // The machine has nothing to do for now. The process may be killed before it is heard again.
  virtual void on_idle() {}
  virtual void on_exit() {}
};

// Returns null if the settings do not ask for the observer.
using ObserverFactory = std::unique_ptr<Observer> (*)(const Settings&);

inline std::map<std::string_view, ObserverFactory>& observer_factories() {
  static std::map<std::string_view, ObserverFactory> by_name;
  return by_name;
}

// For a static initialiser in the observer's own file. Factories run when the machine starts, in
// the order of their names.
inline bool register_observer(const char* name, ObserverFactory factory) {
  return observer_factories().emplace(name, factory).second;
}

struct Observers : Part<Observers>, std::vector<std::unique_ptr<Observer>> {};

template <typename Event, typename... Arguments>
void announce(Event event, Arguments&&... arguments) {
  for (const auto& observer : the<Observers>()) {
    (*observer.*event)(arguments...);
  }
}

}  // namespace shmsim
