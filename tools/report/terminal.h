// Text for a terminal. Names come from the program, and must not drive it.
#pragma once

#include <iosfwd>
#include <string>

#include "tools/report/tables.h"

namespace shmsim::report_tool {

inline constexpr std::size_t kUsualRows = 10;

void print_line(std::ostream& out, std::string line);
void print_table(std::ostream& out, const Table& table, std::size_t most_rows = kUsualRows);

}  // namespace shmsim::report_tool
