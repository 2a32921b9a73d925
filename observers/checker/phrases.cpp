#include "observers/checker/phrases.h"
#include "device/os/process.h"

#include <fmt/core.h>

namespace shmsim::checker {
namespace {

std::string on_pe(const std::optional<PeId>& pe, const AgentName& agent) {
  return pe ? describe(*pe, agent) : describe(agent);
}

}  // namespace

const char* verb(AccessMode mode) {
  return mode == AccessMode::read ? "reads" : mode == AccessMode::write ? "writes" : "updates";
}

std::string byte_count(std::uint64_t bytes) {
  return fmt::format("{} byte{}", bytes, bytes == 1 ? "" : "s");
}

std::string byte_range(Span offsets) {
  return fmt::format("bytes [{}, {})", static_cast<std::int64_t>(offsets.begin),
                     static_cast<std::int64_t>(offsets.end));
}

Party::Party(Ledger& ledger, const Record& record)
    : record(record), origin(ledger.origin(record.origin)) {
  origin.agent.index = record.agent_index;
  if (!origin.pe && record.begun.process == ledger.self()) {
    origin.pe = this_pe();
  }
}

bool Party::by_engine() const {
  return record.traits.of_core && origin.agent.kind != AgentKind::pipe;
}

std::string Party::who() const { return on_pe(origin.pe, origin.agent); }

std::string Party::owner() const {
  AgentName agent = origin.agent;
  agent.pipe = Pipe::scalar;
  return on_pe(origin.pe, agent);
}

const char* Party::verb() const {
  constexpr std::array kModes{AccessMode::read, AccessMode::write, AccessMode::atomic};
  return checker::verb(kModes[raw(record.traits.role)]);
}

const char* Party::noun() const {
  constexpr std::array kNouns{"read", "write", "atomic update"};
  return kNouns[raw(record.traits.role)];
}

std::string Party::through() const { return origin.call.empty() ? "" : " in " + origin.call; }

std::string Party::acts_here() const {
  return fmt::format("{} {} {} here{}", who(), verb(), byte_count(record.whole().bytes()),
                     through());
}

}  // namespace shmsim::checker
