// The queues of a device's engines, made as they are needed: SDMA has one for each core index, and
// RDMA and UDMA have one for each peer.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "device/core/command_queue.h"
#include "device/core/device.h"
#include "device/core/launch.h"
#include "shmsim/shmem/calls.h"

namespace shmsim::shmem {

struct EngineQueue {
  EngineQueue(AgentName name, Device& device) : commands(name, device) {}

  CommandQueue commands;
  // The latest request.
  const Core* poster = nullptr;
  const Launch* launch = nullptr;
  Site posted_at;
};

class EngineQueues {
 public:
  static EngineQueues& of(Device& device) {
    EngineQueues& queues = device.state<EngineQueues>();
    queues.device_ = &device;
    return queues;
  }

  EngineQueue& get(Engine engine, std::uint32_t index) {
    const AgentKind kind = engine == Engine::sdma   ? AgentKind::sdma
                           : engine == Engine::rdma ? AgentKind::rdma
                                                    : AgentKind::udma;
    return queues_.try_emplace({engine, index}, AgentName{.kind = kind, .index = index}, *device_)
        .first->second;
  }

  void drain(Engine engine, std::uint32_t index, Agent& waiter, Site site) {
    if (const auto found = queues_.find({engine, index}); found != queues_.end()) {
      found->second.commands.drain(waiter, site);
    }
  }

  void drain_all(Agent& waiter, Site site) {
    for (auto& [key, queue] : queues_) {
      queue.commands.drain(waiter, site);
    }
  }

 private:
  Device* device_ = nullptr;
  std::map<std::pair<Engine, std::uint32_t>, EngineQueue> queues_;
};

}  // namespace shmsim::shmem
