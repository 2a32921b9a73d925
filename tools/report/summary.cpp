#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "tools/report/outputs.h"
#include "tools/report/tables.h"

namespace shmsim::report_tool {
namespace {

constexpr std::size_t kRows = 10;
constexpr std::size_t kLinkRows = 56;  // All those of 8 PEs.

// Names come from the program, and must not drive the terminal.
void print_line(std::ostream& out, std::string line) {
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  line.erase(line.find_last_not_of(' ') + 1);
  out << line << '\n';
}

void print_table(std::ostream& out, const Table& table, std::size_t most_rows = kRows) {
  const std::size_t shown = std::min(most_rows, table.rows.size());
  out << '\n' << table.title << (shown == 0 ? ": none\n" : "\n");
  if (shown == 0) {
    return;
  }
  std::vector<std::string> lines(shown + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::vector<std::string_view> cells = {table.columns[column].title};
    for (std::size_t row = 0; row < shown; ++row) {
      cells.push_back(table.rows[row].cells[column]);
    }
    const std::size_t width = std::ranges::max(cells, {}, &std::string_view::size).size();
    for (std::size_t line = 0; line < lines.size(); ++line) {
      lines[line] += table.columns[column].numeric ? fmt::format("  {:>{}}", cells[line], width)
                                                   : fmt::format("  {:<{}}", cells[line], width);
    }
  }
  for (const std::string& line : lines) {
    print_line(out, line);
  }
  if (shown < table.rows.size()) {
    out << "  and " << table.rows.size() - shown << " more\n";
  }
}

}  // namespace

void write_summary(std::ostream& out, const Trace& trace) {
  print_line(out, headline(trace));
  for (const std::string& gap : trace.gaps) {
    print_line(out, gap);
  }
  print_table(out, kernel_table(trace));
  print_table(out, pipe_table(trace), 2 * kPipeCount);
  out << '\n' << l2_sentence(trace) << '\n';
  print_table(out, link_table(trace), kLinkRows);
  print_table(out, wait_table(trace));
  print_table(out, path_cost_table(trace, find_critical_path(trace)));
  print_table(out, line_table(trace));
  if (!trace.findings.empty()) {
    out << "\nFindings\n";
  }
  for (const RecordedFinding& finding : trace.findings) {
    for (const std::string& line : lines_of(finding)) {
      print_line(out, "  " + line);
    }
  }
}

}  // namespace shmsim::report_tool
