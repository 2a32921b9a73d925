// The reports for tuning a kernel.
#pragma once

#include <iosfwd>
#include <string_view>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

inline constexpr std::string_view kOpSummaryStart = "PE,Device_id,Stream ID,Op Name,";
void write_op_summary(std::ostream& out, const Trace& trace);

}  // namespace shmsim::report_tool
