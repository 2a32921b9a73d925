#include "device/order/agent.h"

#include <fmt/core.h>

#include <deque>

#include "device/order/attachments.h"
#include "device/order/observer.h"
#include "device/os/process.h"

namespace shmsim {

Agent::Agent(AgentId id, AgentName name, Device* device, Core* core)
    : observed_(!observers().empty()), id_(id), name_(name), device_(device), core_(core) {}

Agent& Agent::create(AgentName name, Device* device, Core* core) {
  auto& agents = machine_state<std::deque<Agent>>();
  const AgentId id{static_cast<std::uint32_t>(agents.size())};
  Agent& agent = agents.emplace_back(Agent(id, name, device, core));
  for (const auto& observer : observers()) {
    observer->on_agent(agent);
  }
  return agent;
}

Milestone Agent::observed_mark() {
  Milestone milestone{done_, this, nullptr};
  for (const auto& observer : observers()) {
    observer->on_mark(*this, milestone);
  }
  return milestone;
}

void Agent::announce_follow(const Milestone& milestone, Edge edge, Site site) {
  for (const auto& observer : observers()) {
    observer->on_follow(*this, milestone, edge, site);
  }
}

std::string describe(const AgentName& name) {
  const std::string core =
      fmt::format("{}core {}", name.core_type == CoreType::cube ? "cube " : "", name.index);
  switch (name.kind) {
    case AgentKind::host:
      return name.index == 0 ? "the host" : fmt::format("host thread {}", name.index);
    case AgentKind::stream:
      return fmt::format("stream {}", name.index);
    case AgentKind::pipe:
      return name.pipe == Pipe::scalar ? core : fmt::format("{} ({})", core, name_of(name.pipe));
    case AgentKind::sdma:
      return "SDMA queue of " + core;
    case AgentKind::rdma:
      return fmt::format("RDMA queue {}", name.index);
    case AgentKind::udma:
      return fmt::format("UDMA queue {}", name.index);
    case AgentKind::junction:
      break;
  }
  return "a barrier of cores";
}

std::string describe(PeId pe, const AgentName& name) {
  const bool is_main_host = name.kind == AgentKind::host && name.index == 0;
  return fmt::format("PE {} {}", raw(pe), is_main_host ? "host" : describe(name));
}

std::string describe(const Agent& agent) {
  const std::optional<PeId> pe = this_pe();
  return pe ? describe(*pe, agent.name()) : describe(agent.name());
}

}  // namespace shmsim
