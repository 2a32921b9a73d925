// Cycles by source line and by instruction, with one figure for each core. An instruction is one
// kind of operation at one place on one pipe. It has no address on a card, so it is given one by
// its order in the source.
#include "tools/report/profiles.h"

#include <fmt/core.h>

#include <ostream>

#include "tools/report/outputs.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

constexpr std::uint64_t kFirstAddress = 0x1000'0000;
constexpr std::uint64_t kInstructionBytes = 8;

// How the file describes its own columns.
enum ColumnType { kHidden = 0, kInteger = 1, kText = 3 };

struct CoreKey {
  std::optional<PeId> pe;
  std::uint32_t process;
  std::uint32_t device;
  std::string name;  // "core0.veccore1": a pair, then a core in it.
  std::uint32_t pair;

  auto order() const { return std::tie(pe, process, device, pair, name); }
  bool operator<(const CoreKey& other) const { return order() < other.order(); }
};

struct Instruction {
  std::string file;
  std::uint32_t line;
  std::uint32_t column;
  std::string text;
  Pipe pipe;

  auto operator<=>(const Instruction&) const = default;
};

using CostByCore = std::vector<Cost>;

struct Profile {
  std::vector<std::string> cores;
  std::map<Instruction, CostByCore> instructions;
};

CoreKey key_of(const Trace& trace, const Track& track) {
  const bool vector = track.core_type == CoreType::vector;
  const std::uint32_t pair = vector ? track.index / 2 : track.index;
  const std::string name = vector ? fmt::format("core{}.veccore{}", pair, track.index % 2)
                                  : fmt::format("core{}.cubecore0", pair);
  return {trace.processes.at(track.process).pe, track.process, track.device, name, pair};
}

std::string column_name(const Trace& trace, const CoreKey& core) {
  std::string prefix;
  if (trace.processes.size() > 1) {
    prefix =
        core.pe ? fmt::format("pe{}.", raw(*core.pe)) : fmt::format("process{}.", core.process);
  }
  if (trace.processes.at(core.process).has_many_devices) {
    prefix += fmt::format("device{}.", core.device);
  }
  return prefix + core.name;
}

Profile profile_of(const Trace& trace) {
  std::map<CoreKey, std::vector<const Track*>> cores;
  for (const Track& track : trace.tracks) {
    if (track.kind == AgentKind::pipe && !track.costs.empty()) {
      cores[key_of(trace, track)].push_back(&track);
    }
  }
  Profile profile;
  for (const auto& [core, tracks] : cores) {
    for (const Track* track : tracks) {
      for (const auto& [id, cost] : track->costs) {
        const Label& label = trace[id];
        const std::string text = label.title() == label.name
                                     ? label.name
                                     : fmt::format("{} ({})", label.name, label.callee);
        const Instruction instruction{label.where.file, label.where.line, label.where.column, text,
                                      track->pipe};
        const auto entry = profile.instructions.try_emplace(instruction, cores.size()).first;
        entry->second[profile.cores.size()] += cost;
      }
    }
    profile.cores.push_back(column_name(trace, core));
  }
  return profile;
}

std::string address_of(std::uint64_t position) {
  return fmt::format("{:#x}", kFirstAddress + position * kInstructionBytes);
}

template <typename Figure>
std::vector<std::uint64_t> per_core(const CostByCore& costs, Figure figure) {
  std::vector<std::uint64_t> figures;
  for (const Cost& cost : costs) {
    figures.push_back(figure(cost));
  }
  return figures;
}

Json with_totals(Json entry, const Trace& trace, const CostByCore& costs) {
  entry["Cycles"] =
      per_core(costs, [&](const Cost& cost) { return cycles_in(trace, cost.busy + cost.waiting); });
  entry["Instructions Executed"] = per_core(costs, [](const Cost& cost) { return cost.count; });
  return entry;
}

}  // namespace

const char* profile_pipe_name(Pipe pipe) {
  constexpr std::array<const char*, kPipeCount> kNames = {"SCALAR", "VECTOR", "CUBE", "MTE1",
                                                          "MTE2",   "MTE3",   "FIXP"};
  return kNames[raw(pipe)];
}

std::string profile_core_name(const Trace& trace, const Track& pipe) {
  return column_name(trace, key_of(trace, pipe));
}

Json line_profile(const Trace& trace) {
  struct Line {
    std::uint64_t first;
    std::uint64_t last;
    CostByCore costs;
  };
  const Profile profile = profile_of(trace);
  std::map<std::string, std::map<std::uint32_t, Line>> sources;
  std::uint64_t position = 0;
  for (const auto& [instruction, costs] : profile.instructions) {
    const Line fresh{position, position, CostByCore(costs.size())};
    Line& line = sources[instruction.file].try_emplace(instruction.line, fresh).first->second;
    line.last = position++;
    for (std::size_t core = 0; core < costs.size(); ++core) {
      line.costs[core] += costs[core];
    }
  }
  Json files = Json::array();
  for (const auto& [file, lines] : sources) {
    Json entries = Json::array();
    for (const auto& [number, line] : lines) {
      const Json range = Json::array({address_of(line.first), address_of(line.last)});
      entries.push_back(with_totals({{"Address Range", Json::array({range})}, {"Line", number}},
                                    trace, line.costs));
    }
    files.push_back({{"Lines", entries}, {"Source", file}});
  }
  const Json columns = {{"Address Range", kHidden},
                        {"Cycles", kInteger},
                        {"Instructions Executed", kInteger},
                        {"Line", kInteger}};
  return {{"Cores", profile.cores}, {"Files Dtype", {{"Lines", columns}}}, {"Files", files}};
}

Json instruction_profile(const Trace& trace) {
  const Profile profile = profile_of(trace);
  Json entries = Json::array();
  for (const auto& [instruction, costs] : profile.instructions) {
    const auto busy = [&](const Cost& cost) { return cycles_in(trace, cost.busy); };
    const auto waiting = [&](const Cost& cost) { return cycles_in(trace, cost.waiting); };
    entries.push_back(with_totals(
        {{"Address", address_of(entries.size())},
         {"AscendC Inner Code", fmt::format("{}:{}", instruction.file, instruction.line)},
         {"Pipe", profile_pipe_name(instruction.pipe)},
         {"Source", instruction.text},
         {"TheoreticalStallCycles", per_core(costs, busy)},
         {"RealStallCycles", per_core(costs, waiting)}},
        trace, costs));
  }
  const Json columns = {{"Address", kText},
                        {"AscendC Inner Code", kText},
                        {"Cycles", kInteger},
                        {"Instructions Executed", kInteger},
                        {"Pipe", kText},
                        {"Source", kText},
                        {"TheoreticalStallCycles", kInteger},
                        {"RealStallCycles", kInteger}};
  return {{"Cores", profile.cores},
          {"Instructions Dtype", {{"Instructions", columns}}},
          {"Instructions", entries}};
}

void write_line_profile(std::ostream& out, const Trace& trace) {
  out << text_of(line_profile(trace), 1) << '\n';
}

void write_instruction_profile(std::ostream& out, const Trace& trace) {
  out << text_of(instruction_profile(trace), 1) << '\n';
}

}  // namespace shmsim::report_tool
