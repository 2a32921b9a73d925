// The reports for tuning a kernel.
#pragma once

#include <iosfwd>
#include <string_view>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

inline constexpr std::string_view kOpSummaryStart = "PE,Device_id,Stream ID,Op Name,";
void write_op_summary(std::ostream& out, const Trace& trace);

// The first section starts with this after its head, and none that was measured on a card does.
inline constexpr std::size_t kInsightHeadBytes = 12;
inline constexpr std::string_view kInsightOwner = R"({"written_by":"shmsim")";
void write_insight(std::ostream& out, const Trace& trace);

void write_comparison(std::ostream& out, const Trace& before, const Trace& after);

}  // namespace shmsim::report_tool
