#include "tools/report/words.h"

#include <fmt/core.h>

#include <array>
#include <span>

namespace shmsim::report_tool {
namespace {

// Three significant digits, in the largest unit that gives at least 1.
std::string scaled(double value, double step, std::span<const char* const> units) {
  std::size_t unit = 0;
  for (; value >= step && unit + 1 < units.size(); ++unit) {
    value /= step;
  }
  const int decimals = unit == 0 || value >= 100 ? 0 : value >= 10 ? 1 : 2;
  return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

std::string device_prefix(const Trace& trace, const Track& track) {
  const bool needed = trace.processes.at(track.process).has_many_devices;
  return needed ? fmt::format("device {} ", track.device) : "";
}

}  // namespace

std::string core_name(const Trace& trace, const Track& track) {
  return fmt::format("{}{}core {}", device_prefix(trace, track),
                     track.core_type == CoreType::cube ? "cube " : "", track.index);
}

std::string local_name(const Trace& trace, const Track& track) {
  switch (track.kind) {
    case AgentKind::host:
      return track.index == 0 ? "host" : fmt::format("host thread {}", track.index);
    case AgentKind::stream:
      return fmt::format("{}stream {}", device_prefix(trace, track), track.index);
    case AgentKind::pipe:
      return fmt::format("{} {}", core_name(trace, track), name_of(track.pipe));
    case AgentKind::sdma:
      return fmt::format("SDMA queue {}", track.index);
    case AgentKind::rdma:
      return fmt::format("RDMA queue {}", track.index);
    case AgentKind::udma:
      return fmt::format("UDMA queue {}", track.index);
    case AgentKind::hccl:
      return track.index == 0 ? "HCCL server"
                              : fmt::format("HCCL queue to rank {}", track.index - 1);
    case AgentKind::junction:
      break;
  }
  return "barrier";
}

std::string full_name(const Trace& trace, TrackId track) {
  if (track == kNoTrack) {
    return "a writer that is not in the trace";
  }
  return trace.processes.at(trace[track].process).name + " " + local_name(trace, trace[track]);
}

std::string place_of(const SourceLocation& where) {
  const std::string name = where.file.substr(where.file.rfind('/') + 1);
  return where.line == 0 ? name : fmt::format("{}:{}", name, where.line);
}

std::string time_text(Duration duration) {
  static constexpr std::array kUnits = {"ps", "ns", "us", "ms", "s"};
  return scaled(static_cast<double>(duration.count()), 1000, kUnits);
}

std::string bytes_text(std::uint64_t bytes) {
  static constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB"};
  return scaled(static_cast<double>(bytes), 1024, kUnits);
}

std::string percent_text(double part, double whole) {
  return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "-";
}

}  // namespace shmsim::report_tool
