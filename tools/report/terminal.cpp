#include "tools/report/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

namespace shmsim::report_tool {

void print_line(std::ostream& out, std::string line) {
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  line.erase(line.find_last_not_of(' ') + 1);
  out << line << '\n';
}

void print_table(std::ostream& out, const Table& table, std::size_t most_rows) {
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
  for (const std::string& note : table.notes) {
    print_line(out, "  " + note);
  }
}

}  // namespace shmsim::report_tool
