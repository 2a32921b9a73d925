// The observer behind --trace. It writes whenever the machine falls idle, a kernel begins or ends,
// or something is found, so a PE that is killed loses at most its last few thousand events.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <utility>

#include "device/base/random_word.h"
#include "device/core/core.h"
#include "device/core/core_parts.h"
#include "device/core/launch.h"
#include "device/memory/fabric.h"
#include "device/order/observer.h"
#include "device/os/process.h"
#include "device/settings/run_files.h"
#include "device/timing/chip.h"
#include "observers/trace/chunk_builder.h"

namespace shmsim::trace {
namespace {

// SIMT threads that share a word wait for each other at every access. Unless their pipe stands
// still for this long, that is part of the access, so the events grow with time and not with work.
constexpr Duration kShortestWaitOfThreads = std::chrono::microseconds(1);

const char* variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Null where the agent is merely out of work.
const char* wait_name(const AgentName& agent, Edge edge) {
  if (agent.kind == AgentKind::junction) {
    return nullptr;
  }
  switch (edge) {
    case Edge::flag:
      return "wait for a flag";
    case Edge::drain:  // At a barrier over all pipes, only the scalar unit has more to do.
      return agent.pipe == Pipe::scalar ? "wait for work to finish" : nullptr;
    case Edge::cross_core:
      return "wait for other cores";
    case Edge::event:
      return "wait for an event";
    case Edge::issue:
      break;
  }
  return nullptr;
}

bool wrote(const Agent& agent, const Stamp& stamp) {
  return stamp.writer == agent.name() && stamp.pe == this_pe().value_or(PeId{});
}

bool reaches_peer(const Access& access) {
  return access.space == Space::gm && access.home.kind == Home::Kind::peer;
}

bool is_plain_access(const Agent& agent, const Operation& operation, const Outcome& outcome) {
  return agent.name().kind == AgentKind::pipe && agent.name().pipe == Pipe::scalar &&
         operation.work.kind == WorkKind::transfer && !operation.signals &&
         outcome.l2_hit_bytes + outcome.l2_miss_bytes == 0 &&
         std::ranges::none_of(operation.accesses(), reaches_peer) &&
         operation.accesses().size() == 1;
}

// Null unless the agent is the pipe that runs one.
const char* vector_function_of(const Agent& agent) {
  const bool runs_one = agent.core() != nullptr && agent.name().pipe == Pipe::vector &&
                        agent.core()->parts().on_vector_pipe;
  return runs_one ? agent.core()->parts().on_vector_pipe->name : nullptr;
}

wire::Traffic& traffic_with(PeId peer, wire::Event& event) {
  const auto known = std::ranges::find(*event.mutable_traffic(), raw(peer), &wire::Traffic::peer);
  wire::Traffic& traffic = known != event.mutable_traffic()->end() ? *known : *event.add_traffic();
  traffic.set_peer(raw(peer));
  return traffic;
}

void add_volumes(wire::Event& event, const Operation& operation, const Outcome& outcome) {
  event.set_l2_hit_bytes(event.l2_hit_bytes() + outcome.l2_hit_bytes);
  event.set_l2_miss_bytes(event.l2_miss_bytes() + outcome.l2_miss_bytes);
  for (const Access& access : operation.accesses()) {
    if (event.kind() == wire::Event::OPERATION) {
      event.set_amount(std::max(event.amount(), access.extent.bytes()));
    }
    if (reaches_peer(access)) {
      wire::Traffic& traffic = traffic_with(access.home.pe, event);
      if (access.writes()) {
        traffic.set_sent(traffic.sent() + access.extent.bytes());
      } else {
        traffic.set_received(traffic.received() + access.extent.bytes());
      }
    }
  }
}

// The times of the stamps that some writes have left.
struct Stamped {
  Time first = kNever;
  Time last{};

  void add(Time time) { *this = {std::min(first, time), std::max(last, time)}; }
};

// A run of accesses may have a landing already.
void add_landing(wire::Event& event, Stamped stamped) {
  if (stamped.first == kNever) {
    return;
  }
  const Time start{Duration(event.start())};
  if (event.has_landing()) {
    const Time first = start + Duration(event.landing().first());
    stamped.add(first);
    stamped.add(first + Duration(event.landing().spread()));
  }
  event.mutable_landing()->set_first((stamped.first - start).count());
  event.mutable_landing()->set_spread((stamped.last - stamped.first).count());
}

void add_touches(wire::Event& event, const Operation& operation) {
  for (const Access& access : operation.accesses()) {
    std::uint64_t start = access.extent.lowest();
    std::uint64_t end = access.extent.end();
    auto& touches = *event.mutable_touches();
    const auto known = event.kind() == wire::Event::ACCESSES
                           ? std::ranges::find(touches, raw(access.space), &wire::Touch::space)
                           : touches.end();
    if (known != touches.end()) {
      start = std::min(start, known->start());
      end = std::max(end, known->start() + known->bytes());
    }
    wire::Touch& touch = known != touches.end() ? *known : *touches.Add();
    touch.set_space(raw(access.space));
    touch.set_start(start);
    touch.set_bytes(end - start);
  }
}

void name_writer(wire::Event& wait, const Stamp& awaited) {
  wire::Writer& writer = *wait.mutable_cause_writer();
  writer.set_pe(raw(awaited.pe));
  encode(awaited.writer, *writer.mutable_track());
}

class Recorder : public Observer {
 public:
  explicit Recorder(const Settings& settings)
      : chunks_(settings.trace, variable(kRunVariable), settings.trace_limit_mib * kMiB),
        checks_(settings.check) {
    chunks_.identify(this_pe());
    add_group(random_word());
  }

  void on_join(const Fabric& fabric, std::span<std::byte>) override {
    chunks_.identify(this_pe().value_or(fabric.self()));
    add_group(fabric.identity());
    chunks_.copy_to_root_of(fabric);
  }

  void on_follow(Agent& agent, const Milestone& milestone, Edge edge, Site site) override {
    if (edge == Edge::issue && vector_function_of(agent) == nullptr) {
      activity_of(agent).last_issue = site;
    }
    if (!chunks_.recording() || milestone.time <= agent.free_at() || milestone.agent == nullptr) {
      return;
    }
    const char* name = wait_name(agent.name(), edge);
    // The clock of a pipe stands where its last work ended, which may be in an earlier block.
    const Time since =
        agent.core() != nullptr
            ? std::max(agent.free_at(), activity_of(agent.core()->agent()).block_start)
            : agent.free_at();
    const bool idle = name == nullptr || activity_of(agent).runs_kernel || milestone.time <= since;
    wire::Event& event = idle ? chunks_.add(agent, wire::Event::HANDOVER, "idle", {},
                                            agent.free_at(), milestone.time)
                              : chunks_.add(agent, wire::Event::WAIT, name_at(agent, site, name),
                                            site, since, milestone.time);
    event.set_cause_track(chunks_.track_of(*milestone.agent));
    event.set_amount(milestone.way.count());
  }

  void on_host_call(Agent& host, const HostCall& call) override {
    host_calls_[call.site] = call.name;
    mark(host, wire::Event::CALL, call.name, call.site);
  }

  void on_kernel_begin(Agent& stream, const Launch& launch) override {
    activity_of(stream).runs_kernel = true;
    mark(stream, wire::Event::BEGIN, launch.name(), launch.site, launch.blocks());
    chunks_.flush();
  }

  void on_kernel_end(Agent& stream, const Launch& launch) override {
    activity_of(stream).runs_kernel = false;
    mark(stream, wire::Event::END, launch.name(), launch.site);
    chunks_.flush();
  }

  void on_block_begin(Core& core) override {
    activity_of(core.agent()).block_start = core.agent().now();
    mark(core.agent(), wire::Event::BEGIN, core.launch().name(), core.launch().site, core.index());
  }

  void on_block_end(Core& core) override {
    mark(core.agent(), wire::Event::END, core.launch().name(), core.launch().site);
  }

  void on_operation_begin(Agent& agent, const Operation&) override {
    stamped_.emplace();
    busy_until_ = agent.now();
  }

  void on_stamp(Agent& agent, Time time) override {
    if (stamped_) {
      stamped_->add(time);
    } else if (chunks_.recording() && agent.core() != nullptr) {
      add_landing(chunks_.add(agent, wire::Event::CALL, "write back a line", agent.core()->site(),
                              agent.now(), agent.now()),
                  {time, time});
    }
  }

  void on_operation_end(Agent& agent, const Operation& operation, const Outcome& outcome) override {
    const Stamped stamped = *std::exchange(stamped_, std::nullopt);
    if (!chunks_.recording()) {
      return;
    }
    const char* name = name_at(agent, operation.site, operation.name);
    const char* function = vector_function_of(agent);
    const auto add = [&](wire::Event::Kind kind, Time start, Time end) -> wire::Event& {
      return chunks_.add(agent, kind, name, operation.site, start, end);
    };
    const auto add_work = [&](Time start, Time end, const Stamped& writes) {
      const bool is_plain = function == nullptr && is_plain_access(agent, operation, outcome);
      wire::Event& event = is_plain ? chunks_.add_access(agent, name, operation.site, start, end)
                           : function != nullptr
                               ? chunks_.add_step(agent, function, activity_of(agent).last_issue,
                                                  name, operation.site, start, end)
                               : add(wire::Event::OPERATION, start, end);
      add_volumes(event, operation, outcome);
      add_landing(event, writes);
      if (checks_) {
        add_touches(event, operation);
      }
    };
    const Time ready = outcome.start - outcome.waited;
    const Time awaited = outcome.awaited.time;
    if (outcome.waited == Duration{} || wrote(agent, outcome.awaited) ||
        (function != nullptr && awaited < busy_until_ + kShortestWaitOfThreads)) {
      add_work(ready, outcome.done, stamped);
    } else if (stamped.first > awaited) {
      name_writer(add(wire::Event::WAIT, ready, awaited), outcome.awaited);
      add_work(awaited, outcome.done, stamped);
    } else {
      // An atomic need not wait with its own write: only its reply does.
      const Time written = stamped.last <= awaited ? stamped.last : stamped.first;
      add_work(ready, written, {stamped.first, std::min(stamped.last, awaited)});
      if (written < awaited) {
        name_writer(add(wire::Event::WAIT, written, awaited), outcome.awaited);
      }
      add_landing(
          add(wire::Event::ACCESSES, awaited, outcome.done),
          stamped.last > awaited ? Stamped{awaited + Duration(1), stamped.last} : Stamped{});
    }
  }

  void on_signal(Agent& agent, Site site) override {
    mark(agent, wire::Event::CALL, "signal to other cores", site);
  }

  void on_stay(Agent& agent, const HostCall& call, Time until) override {
    if (chunks_.recording()) {
      chunks_.add(agent, wire::Event::OPERATION, call.name, call.site, agent.now(), until);
    }
  }

  void on_finding(const Finding& finding) override {
    chunks_.add(finding, counts_as_error(finding.gravity));
    chunks_.flush();
  }

  void on_idle() override { chunks_.flush_finished(); }
  void on_exit() override { chunks_.flush(true); }

 private:
  struct Activity {
    Time block_start{};
    Site last_issue;           // In a vector function, its call.
    bool runs_kernel = false;  // A stream's waits are then the kernel's own.
  };

  // A launcher's processes are one run whatever they join.
  void add_group(std::uint64_t group) {
    if (*variable(kRunVariable) == '\0') {
      chunks_.add_group(group);
    }
    chunks_.flush();
  }

  static Activity& activity_of(const Agent& agent) { return agent.state<Activity>(); }

  // Outside kernels, work is named after the call of the host API that asked for it.
  const char* name_at(const Agent& agent, Site site, const char* otherwise) const {
    const auto call = agent.core() == nullptr && site ? host_calls_.find(site) : host_calls_.end();
    return call != host_calls_.end() ? call->second : otherwise;
  }

  void mark(Agent& agent, wire::Event::Kind kind, const char* name, Site site,
            std::uint64_t amount = 0) {
    if (chunks_.recording()) {
      chunks_.add(agent, kind, name, site, agent.now(), agent.now()).set_amount(amount);
    }
  }

  ChunkBuilder chunks_;
  const bool checks_;
  std::unordered_map<Site, const char*> host_calls_;
  std::optional<Stamped> stamped_;  // By the running operation, if there is one.
  Time busy_until_{};               // When the earlier ones of its agent are done.
};

std::unique_ptr<Observer> make_recorder(const Settings& settings) {
  if (settings.trace.empty()) {
    return nullptr;
  }
  try {
    require_separate_files();
    chip();  // A bad profile ends the run here, before the old trace is replaced.
    return std::make_unique<Recorder>(settings);
  } catch (const std::runtime_error& error) {
    give_up(ExitStatus::usage, error.what());
  }
}

[[maybe_unused]] const bool registered = register_observer("trace", make_recorder);

}  // namespace
}  // namespace shmsim::trace
