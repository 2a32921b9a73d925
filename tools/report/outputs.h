// The forms in which a trace is reported.
#pragma once

#include <iosfwd>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

void write_summary(std::ostream& out, const Trace& trace);
void write_page(std::ostream& out, const Trace& trace);
void write_perfetto(std::ostream& out, const Trace& trace);

// As they also stand in the container for MindStudio Insight.
void write_line_profile(std::ostream& out, const Trace& trace);
void write_instruction_profile(std::ostream& out, const Trace& trace);

}  // namespace shmsim::report_tool
