// An in-order queue of commands with an agent of its own: a stream, or one queue of an engine.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "device/base/site.h"
#include "device/order/agent.h"
#include "device/order/part.h"
#include "device/order/waiting.h"

namespace shmsim {

struct Command {
  const char* name;
  Site site;
  // Runs on the queue's fiber, and may wait. It owns all that it needs.
  std::function<void(Agent& queue)> run;
};

// Invariant: a command is in `commands_` from its submission until it has finished. When
// operations run late, an engine's commands start only once somebody drains the queue or the PE has
// nothing else to do; so they outlive their kernel, as they can on a card.
class CommandQueue {
 public:
  CommandQueue(AgentName name, Device& device);
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;
  ~CommandQueue();  // Commands that have not finished are dropped.

  Agent& agent() const { return *agent_; }
  bool idle() const { return commands_.empty(); }
  // The oldest command that has not finished, or null.
  const Command* oldest() const { return idle() ? nullptr : &commands_.front().command; }
  Time oldest_submitted_at() const { return commands_.front().submitted.time; }  // Unless idle.

  void submit(Agent& from, Command command);

  // Waits for the commands submitted so far, and orders them before what the waiter does next.
  // Returns false if the timeout passed first.
  bool drain(Agent& waiter, Site site, std::optional<Duration> timeout = std::nullopt);

  // The running command, if any, is unwound as soon as it waits. The later ones run as usual.
  void interrupt();

  // Starts commands that are being held back. For whoever waits for one of them by other means.
  void hurry();

 private:
  struct Queued {
    Command command;
    Milestone submitted;
  };

  void serve();

  std::shared_ptr<Agent> agent_;
  std::deque<Queued> commands_;
  std::uint64_t finished_ = 0;
  Milestone last_finished_;
  Fiber* fiber_ = nullptr;
  bool in_command_ = false;
  WaitList progress_;
};

// The engines whose commands wait until this PE has nothing else to do, or has moved far past them.
struct HeldQueues : Part<HeldQueues> {
  // Returns whether one has started. `next` is the time of the PE's earliest other work.
  bool release(Time next, bool may_get_work);

  std::vector<CommandQueue*> queues;
};

}  // namespace shmsim
