#include "device/order/agent.h"

#include <fmt/core.h>

#include "device/order/observer.h"
#include "device/os/process.h"

namespace shmsim {

Agent::Agent(AgentId id, AgentName name, Device* device, Core* core)
    : observed_(!the<Observers>().empty()), id_(id), name_(name), device_(device), core_(core) {}

std::shared_ptr<Agent> Agent::create(AgentName name, Device* device, Core* core) {
  static std::uint64_t made = 0;
  return std::shared_ptr<Agent>(new Agent(AgentId{made++}, name, device, core));
}

Agent::~Agent() { announce(&Observer::on_agent_end, *this); }

Milestone Agent::observed_mark() {
  Milestone milestone{done_, this, nullptr};
  announce(&Observer::on_mark, *this, milestone);
  if (name_.kind != AgentKind::pipe) {
    const auto both =
        std::make_shared<std::pair<std::shared_ptr<const void>, std::shared_ptr<Agent>>>(
            milestone.history, shared_from_this());
    milestone.history = {both, both->first.get()};
  }
  return milestone;
}

void Agent::announce_follow(const Milestone& milestone, Edge edge, Site site) {
  announce(&Observer::on_follow, *this, milestone, edge, site);
}

void Agent::announce_catch_up(Agent& pipe, Edge edge, Site site) {
  announce(&Observer::on_catch_up, *this, pipe, edge, site);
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
    case AgentKind::hccl:
      return name.index == 0 ? "HCCL server" : fmt::format("HCCL queue to rank {}", name.index - 1);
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
