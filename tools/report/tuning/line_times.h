// How long each source line keeps its pipe, in a way that compares with a kernel's duration: the
// figure is that of the one pipe, stream or queue where it is largest, and each moment counts once.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

struct LineTime {
  SourceLocation where;
  std::string text;        // Empty if it is not known.
  std::string text_above;  // Of the last line before it that has a time.
  std::set<std::string> calls;
  Duration busy{};
  Duration waiting{};  // Without routine waits, which only repeat what other lines do.
};

std::vector<LineTime> line_times_of(const Trace& trace);  // By file and line.

}  // namespace shmsim::report_tool
