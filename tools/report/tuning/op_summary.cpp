// A row for each launch, in CSV as RFC 4180 has it, but with LF as the vendor's profiler writes.
#include <fmt/format.h>

#include <ostream>

#include "tools/report/kernel_profile.h"
#include "tools/report/tuning/outputs.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

// A name comes from the program, and a spreadsheet must not take it for a formula.
std::string text_field(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char character : text) {
    field.append(character == '"' ? 2 : 1, character);
  }
  return field.find_first_of("\",;\t\r\n") != field.npos ? '"' + field + '"' : field;
}

}  // namespace

void write_op_summary(std::ostream& out, const Trace& trace) {
  out << kOpSummaryStart << "Task Type,Task Start Time(us)";
  for (const Counter& counter : all_counters(trace, {})) {
    out << ',' << counter.name;
  }
  out << ",Bound\n";
  const UseMeter meter(trace);
  for (const KernelLaunch& launch : launches_of(trace)) {
    const Track& stream = trace[launch.stream];
    const std::optional<PeId> pe = trace.processes.at(stream.process).pe;
    const KernelUse kernel = meter.of(launch);
    out << fmt::format("{},{},{},{},{},{:.3f}", pe ? std::to_string(raw(*pe)) : "N/A",
                       stream.device, stream.index, text_field(kernel.name), task_type(kernel),
                       in_microseconds(launch.scope->start.time_since_epoch()));
    for (const Counter& counter : all_counters(trace, kernel)) {
      out << ',' << counter.text();
    }
    out << ',' << bound_of(trace, kernel).word << '\n';
  }
}

}  // namespace shmsim::report_tool
