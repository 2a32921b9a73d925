// Agents are what has a clock and a program order: host threads, streams, pipes, engine queues.
// All order inside a process is one agent following a milestone of another, so time and
// happens-before travel together. Between processes they travel with the stamps of memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "device/base/operation.h"
#include "device/base/units.h"
#include "device/order/attachments.h"

namespace shmsim {

class Agent;
class Core;
class Device;

// Names an agent to any process of the job.
struct AgentName {
  AgentKind kind = AgentKind::host;
  CoreType core_type = CoreType::vector;  // For pipes and engines.
  Pipe pipe = Pipe::scalar;
  // The host thread or stream, in order of creation; for pipes and engines, the core's
  // GetBlockIdx().
  std::uint32_t index = 0;

  bool operator==(const AgentName&) const = default;
};

// "core 2", "cube core 0", "core 2 (MTE3)", "SDMA queue of core 2", "stream 1", "the host".
std::string describe(const AgentName& name);
std::string describe(PeId pe, const AgentName& name);

// Every write to GM leaves a stamp, so that a wait ends at the simulated time of the write that
// ended it, however long the host took, and a hang can name the last writer.
struct Stamp {
  Time time{};  // The start of time where no write is known.
  PeId pe{};
  AgentName writer;

  explicit operator bool() const { return time != Time{}; }
};

// Never reused within a process. The pipes of a physical core keep theirs from block to block.
enum class AgentId : std::uint64_t {};

// A point in an agent's life, after everything that the agent has done so far.
struct Milestone {
  Time time{};
  const Agent* agent = nullptr;  // Null for the start of time, and where nobody observes.
  // Belongs to the observer that tracks order, if one runs. It also keeps `agent` alive.
  std::shared_ptr<const void> history;
  Duration way{};  // The part of `time` in which the news travels, after the agent's own work.

  void travel(Duration duration) {
    time += duration;
    way += duration;
  }
};

// Why one agent comes after another.
enum class Edge : std::uint8_t {
  issue,       // A pipe, stream or engine takes up work that the other handed to it.
  flag,        // SetFlag and WaitFlag, a queue, a mutex, or automatic synchronisation.
  drain,       // PipeBarrier<PIPE_ALL>, a quiet, the end of a block, synchronising a stream.
  cross_core,  // A cross-core flag or SyncAll.
  event,       // An ACL event or notify.
};

class Agent : public std::enable_shared_from_this<Agent> {
 public:
  // `device` is null for hosts, `core` for all but pipes, which must last as long as the machine.
  // Only the machine's thread may let go of an agent.
  static std::shared_ptr<Agent> create(AgentName name, Device* device, Core* core = nullptr);
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;
  ~Agent();

  AgentId id() const { return id_; }
  const AgentName& name() const { return name_; }
  void rename(std::uint32_t index) { name_.index = index; }
  Device* device() const { return device_; }
  Core* core() const { return core_; }

  Time now() const { return done_; }         // All its work so far is complete.
  Time free_at() const { return free_at_; }  // It can start more; earlier where work overlaps.

  void spend(Duration duration) { advance_to(free_at_ + duration); }
  // `released` is no later than `done`.
  void occupy(Time released, Time done) {
    free_at_ = std::max(free_at_, released);
    done_ = std::max(done_, done);
  }
  // Each time follows from the last, so the host would wait for every maximum. It guesses a branch.
  void advance_to(Time time) {
    if (time >= done_) [[likely]] {
      free_at_ = done_ = time;
    } else if (time > free_at_) [[likely]] {
      free_at_ = time;
    }
  }

  Milestone mark() { return observed_ ? observed_mark() : Milestone{done_, nullptr, nullptr}; }

  // `site` is the call that waits.
  void follow(const Milestone& milestone, Edge edge, Site site = {}) {
    if (observed_) {
      announce_follow(milestone, edge, site);
    }
    advance_to(milestone.time);
  }

  // The same as following a milestone that another pipe of its core sets now, but cheaper.
  void catch_up_with(Agent& pipe, Edge edge, Site site) {
    if (observed_) {
      announce_catch_up(pipe, edge, site);
    }
    advance_to(pipe.now());
  }

  bool observed() const { return observed_; }

  // What others keep about this agent. It ends with the agent, as a table by id would not.
  template <typename State>
  State& state() const {
    return attachments_.get<State>();
  }

 private:
  Agent(AgentId id, AgentName name, Device* device, Core* core);
  Milestone observed_mark();
  void announce_catch_up(Agent& pipe, Edge edge, Site site);
  void announce_follow(const Milestone& milestone, Edge edge, Site site);

  Time free_at_{};
  Time done_{};
  bool observed_;
  AgentId id_;
  AgentName name_;
  Device* device_;
  Core* core_;
  mutable Attachments attachments_;
};

// "PE 3 core 2"; without a PE outside a job.
std::string describe(const Agent& agent);

}  // namespace shmsim
