// Cycles by source line and by instruction, and the names that MindStudio Insight expects.
#pragma once

#include <string>

#include "tools/report/json.h"
#include "tools/report/trace.h"

namespace shmsim::report_tool {

Json line_profile(const Trace& trace);
Json instruction_profile(const Trace& trace);

std::string profile_core_name(const Trace& trace, const Track& pipe);  // "pe3.core0.veccore1".
const char* profile_pipe_name(Pipe pipe);                              // "VECTOR".

}  // namespace shmsim::report_tool
