// The queues of one core's pipes.
//
// Invariant: in a plain run a queue is non-empty only while its head waits at a shut gate. When
// operations run late, a record executes only because the scalar unit needs it, or is about to
// park. Nothing else may drain a queue: that would hide every missing wait.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>

#include "device/base/operation.h"
#include "device/core/core.h"
#include "device/memory/port.h"
#include "device/order/gate.h"
#include "device/order/waiting.h"

namespace shmsim {

// A wait of one pipe.
struct GateWait {
  Gate* gate;
  Gate::Ticket ticket;
  Edge edge;
  std::optional<Pipe> setter;  // If a pipe of the same core is known to open the gate.
  const char* what;            // "flag", "cross-core flag", "mutex".
  std::uint32_t id;
};

class Pipes {
 public:
  explicit Pipes(Core& core);

  // Whether work for the pipe may execute at issue.
  bool is_free(Pipe pipe) {
    if (queued_ != 0 && !late_) [[unlikely]] {
      run_all_that_can();
    }
    return !late_ && is_empty(pipe);
  }
  bool are_all_free() const { return !late_ && queued_ == 0; }
  bool is_empty(Pipe pipe) const { return queues_[raw(pipe)].empty(); }

  // ---- From the scalar unit, in program order ----
  // Queues the operation, unless it may execute at issue.
  void take(Operation& operation, KeptEffect effect);
  // Calls `reached` with the pipe's agent when all its earlier work is complete.
  template <typename Reached>
  void then(Pipe pipe, Reached reached) {
    if (is_empty(pipe)) [[likely]] {
      reached(take_from_scalar(pipe));
    } else {
      add_record(pipe).step = std::move(reached);
    }
  }
  // The scalar pipe waits here and now.
  void wait(Pipe pipe, const GateWait& wait) {
    if (is_empty(pipe) && wait.gate->is_open(wait.ticket)) [[likely]] {
      wait.gate->pass(core_.agent(pipe), wait.edge, core_.site());
    } else {
      wait_at_shut_gate(pipe, wait);
    }
  }

  // Waits until the pipe has nothing queued, or until none has.
  void finish(Pipe pipe);
  void finish_all();

  // Returns whether any record executed.
  bool run_all_that_can();

  // Another core has set a gate of this one.
  void notify(Time time) { stalled_.notify(time); }

  // Orders the pipe's next work after what the scalar unit has done so far.
  Agent& take_from_scalar(Pipe pipe) {
    Agent& agent = core_.agent(pipe);
    agent.observed() ? follow_scalar(pipe) : agent.advance_to(core_.agent().now());
    return agent;
  }

  void clear();

 private:
  struct Record {
    std::uint64_t sequence;
    Milestone issued;
    Site site;
    std::function<void(Agent&)> step = {};  // Unless it waits.
    std::optional<GateWait> wait = {};
    bool is_operation = false;
  };
  using PipeSet = std::uint32_t;

  void follow_scalar(Pipe pipe);
  void wait_at_shut_gate(Pipe pipe, const GateWait& wait);
  Record& add_record(Pipe pipe);
  void execute(Agent& agent, Operation& operation, KeptEffect& effect);
  bool advance(Pipe pipe, PipeSet asking);
  bool open(const GateWait& wait, PipeSet asking);
  std::list<Record>::iterator choose_record(Pipe pipe);
  std::optional<Pipe> choose_pipe(PipeSet stuck) const;
  void stall(FunctionRef<bool()> ready, const GateWait* own_wait);

  Core& core_;
  const bool late_;
  std::size_t queued_ = 0;
  std::uint64_t sequence_ = 0;
  std::array<std::list<Record>, kPipeCount> queues_;
  WaitList stalled_;
};

}  // namespace shmsim
