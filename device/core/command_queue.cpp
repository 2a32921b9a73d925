#include "device/core/command_queue.h"

#include <fmt/core.h>

#include "device/core/core_parts.h"
#include "device/order/chaos.h"
#include "device/order/parking.h"
#include "device/order/scheduler.h"
#include "device/settings/settings.h"

namespace shmsim {

CommandQueue::CommandQueue(AgentName name, Device& device) : agent_(Agent::create(name, &device)) {}

CommandQueue::~CommandQueue() {
  std::erase(the<HeldQueues>().queues, this);
  if (fiber_ != nullptr) {
    the<Parking>().abandon(*fiber_);
  }
}

void CommandQueue::submit(Agent& from, Command command) {
  if (Core* core = from.core()) {
    core->now();
    core->parts().polls.note_progress();
  }
  commands_.push_back({std::move(command), from.mark()});
  if (!settings().runs_late() || agent_->name().kind == AgentKind::stream) {
    hurry();
  } else if (commands_.size() == 1) {
    the<HeldQueues>().queues.push_back(this);
  }
}

void CommandQueue::hurry() {
  if (fiber_ == nullptr && !idle()) {
    std::erase(the<HeldQueues>().queues, this);
    const Time start = std::max(agent_->free_at(), oldest_submitted_at());
    fiber_ = &the<Scheduler>().spawn(*agent_, start, [this] { serve(); });
  }
}

bool CommandQueue::drain(Agent& waiter, Site site, std::optional<Duration> timeout) {
  hurry();
  const std::uint64_t wanted = finished_ + commands_.size();
  const auto ready = [&] { return finished_ >= wanted; };
  const auto words = [&] {
    return fmt::format("waiting for {}, which is at {}", describe(agent_->name()),
                       idle() ? "its end" : oldest()->name);
  };
  const WaitReason reason{site, words, true};
  if (!timeout) {
    progress_.wait(waiter, reason, ready);
  } else if (!progress_.wait_for(waiter, reason, *timeout, ready)) {
    return false;
  }
  if (finished_ > 0) {
    waiter.follow(last_finished_, Edge::drain, site);
  }
  return true;
}

void CommandQueue::interrupt() {
  if (in_command_) {
    fiber_->interrupted = true;
    the<Scheduler>().wake(*fiber_, fiber_->time);
  }
}

void CommandQueue::serve() {
  while (!idle()) {
    const Queued& next = commands_.front();
    agent_->follow(next.submitted, Edge::issue, next.command.site);
    Chaos& chaos = the<Chaos>();
    agent_->spend(agent_->name().kind == AgentKind::stream ? chaos.long_delay()
                                                           : chaos.short_delay());
    the<Scheduler>().pace(agent_->free_at());
    in_command_ = true;
    try {
      next.command.run(*agent_);
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the command is over.
    }
    in_command_ = fiber_->interrupted = false;
    if (agent_->name().kind == AgentKind::stream) {
      agent_->advance_to(agent_->now());  // A stream's commands do not overlap.
    }
    last_finished_ = agent_->mark();
    commands_.pop_front();
    ++finished_;
    progress_.notify(agent_->now());
  }
  fiber_ = nullptr;
}

bool HeldQueues::release(Time next, bool may_get_work) {
  constexpr Duration kLongestHold = std::chrono::milliseconds(5);
  const bool is_due =
      !queues.empty() &&
      (next == kNever ? !may_get_work
                      : next > queues.front()->oldest_submitted_at() + kLongestHold);
  if (is_due) {
    (next == kNever ? queues.back() : queues.front())->hurry();
  }
  return is_due;
}

}  // namespace shmsim
