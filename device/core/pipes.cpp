#include "device/core/pipes.h"

#include <fmt/core.h>

#include "device/core/core_parts.h"
#include "device/order/chaos.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

// Bounds the memory of a kernel that never waits. A card's queues are far shorter.
constexpr std::size_t kLongestQueue = 1024;
constexpr std::size_t kReorderWindow = 8;

constexpr std::uint32_t bit_of(Pipe pipe) { return 1U << raw(pipe); }

std::string describe(const GateWait& wait, Pipe pipe) {
  if (wait.setter) {
    return fmt::format("{} {}_{} {}", wait.what, name_of(*wait.setter), name_of(pipe), wait.id);
  }
  return fmt::format("{} {}", wait.what, wait.id);
}

}  // namespace

Pipes::Pipes(Core& core) : core_(core), late_(settings().runs_late()) {}

void Pipes::follow_scalar(Pipe pipe) {
  if (pipe != Pipe::scalar) {
    core_.agent(pipe).catch_up_with(core_.agent(), Edge::issue, core_.site());
  }
}

Pipes::Record& Pipes::add_record(Pipe pipe) {
  auto& queue = queues_[raw(pipe)];
  if (queue.size() >= kLongestQueue) {
    advance(pipe, 0);
  }
  ++queued_;
  return queue.emplace_back(Record{sequence_++, core_.agent().mark(), core_.site()});
}

void Pipes::execute(Agent& agent, Operation& operation, KeptEffect& effect) {
  Backlog& backlog = core_.parts().backlog;
  backlog.expect(&operation);
  perform(agent, core_.device(), operation,
          [&](Port& port) { backlog.run(core_, operation, port, std::move(effect)); });
}

void Pipes::take(Operation& operation, KeptEffect effect) {
  if (!late_ && is_empty(operation.pipe)) {
    return execute(take_from_scalar(operation.pipe), operation, effect);
  }
  Record& record = add_record(operation.pipe);
  record.is_operation = true;
  record.step = [this, own = operation,
                 kept = std::make_shared<KeptEffect>(std::move(effect))](Agent& agent) mutable {
    agent.spend(the<Chaos>().short_delay());
    execute(agent, own, *kept);
  };
}

void Pipes::wait_at_shut_gate(Pipe pipe, const GateWait& wait) {
  if (pipe == Pipe::scalar) {
    stall([&] { return open(wait, 0); }, &wait);
    wait.gate->pass(core_.agent(), wait.edge, core_.site());
  } else {
    add_record(pipe).wait = wait;
  }
}

// Runs as little as it takes to open the gate. `asking` are the pipes that already wait for this.
bool Pipes::open(const GateWait& wait, PipeSet asking) {
  while (!wait.gate->is_open(wait.ticket)) {
    if (!wait.setter || (asking & bit_of(*wait.setter)) != 0 || !advance(*wait.setter, asking)) {
      return false;
    }
  }
  return true;
}

// Copies on one MTE pipe may finish in any order, unless something stands between them.
std::list<Pipes::Record>::iterator Pipes::choose_record(Pipe pipe) {
  auto& queue = queues_[raw(pipe)];
  Chaos& chaos = the<Chaos>();
  if (!chaos.enabled() || (pipe != Pipe::mte2 && pipe != Pipe::mte3)) {
    return queue.begin();
  }
  std::size_t copies = 0;
  for (auto next = queue.begin();
       next != queue.end() && next->is_operation && copies < kReorderWindow; ++next) {
    ++copies;
  }
  return std::next(queue.begin(), copies > 1 ? static_cast<long>(chaos.below(copies)) : 0);
}

// Executes one record of the pipe, if it can.
bool Pipes::advance(Pipe pipe, PipeSet asking) {
  auto& queue = queues_[raw(pipe)];
  if (queue.empty() || (queue.front().wait && !open(*queue.front().wait, asking | bit_of(pipe)))) {
    return false;
  }
  const auto chosen = choose_record(pipe);
  Agent& agent = core_.agent(pipe);
  if (chosen->wait) {
    chosen->wait->gate->pass(agent, chosen->wait->edge, chosen->site);
  } else {
    agent.follow(chosen->issued, Edge::issue, chosen->site);
    chosen->step(agent);
  }
  queue.erase(chosen);
  --queued_;
  return true;
}

// Late work goes newest first, which is the order that a missing wait fears most.
std::optional<Pipe> Pipes::choose_pipe(PipeSet stuck) const {
  Chaos& chaos = the<Chaos>();
  std::optional<Pipe> chosen;
  std::uint64_t best = 0;
  for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    if (queues_[pipe].empty() || (stuck >> pipe & 1) != 0) {
      continue;
    }
    const std::uint64_t rank = chaos.enabled() ? chaos.below(1024)
                               : late_         ? queues_[pipe].back().sequence
                                               : ~queues_[pipe].front().sequence;
    if (!chosen || rank > best) {
      chosen = static_cast<Pipe>(pipe);
      best = rank;
    }
  }
  return chosen;
}

bool Pipes::run_all_that_can() {
  bool ran = false;
  for (PipeSet stuck = 0; queued_ != 0;) {
    const std::optional<Pipe> pipe = choose_pipe(stuck);
    if (!pipe) {
      break;
    }
    const std::size_t before = queued_;
    stuck = advance(*pipe, 0) || queued_ != before ? 0 : stuck | bit_of(*pipe);
    ran = ran || queued_ != before;
  }
  return ran;
}

void Pipes::finish(Pipe pipe) {
  stall(
      [&] {
        while (advance(pipe, 0)) {
        }
        return is_empty(pipe);
      },
      nullptr);
}

void Pipes::finish_all() {
  if (queued_ != 0) {
    stall([&] { return queued_ == 0; }, nullptr);
  }
}

// A hang is blamed on the oldest wait that is stuck, as the others may only follow from it.
void Pipes::stall(FunctionRef<bool()> ready, const GateWait* own_wait) {
  while (!ready()) {
    if (run_all_that_can()) {
      continue;
    }
    const auto* oldest = std::ranges::min_element(queues_, {}, [](const auto& queue) {
      return queue.empty() ? UINT64_MAX : queue.front().sequence;
    });
    const Record* stuck = oldest->empty() ? nullptr : &oldest->front();
    const auto words = [&] {
      return fmt::format("waiting for {}, which nobody sets",
                         stuck ? describe(*stuck->wait, static_cast<Pipe>(oldest - queues_.data()))
                               : describe(*own_wait, Pipe::scalar));
    };
    bool has_slept = false;
    stalled_.wait(core_.agent(), {stuck ? stuck->site : core_.site(), words},
                  [&] { return std::exchange(has_slept, true); });
  }
}

void Pipes::clear() {
  core_.parts().backlog.expect(nullptr);
  if (std::exchange(queued_, 0) != 0) {
    queues_ = {};
  }
}

}  // namespace shmsim
