// The figures of a run, worded once for both the terminal and the page.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/report/critical_path.h"
#include "tools/report/trace.h"

namespace shmsim::report_tool {

struct Table {
  struct Column {
    const char* title;
    bool numeric = false;
  };
  struct Row {
    std::vector<std::string> cells;
    std::optional<Stretch> on_timeline = {};
    double share = 0;  // From 0 to 1, for a bar.
  };

  std::string title;
  std::vector<Column> columns;
  std::vector<Row> rows = {};           // The most important first.
  std::vector<std::string> notes = {};  // Sentences that follow it.
};

std::string headline(const Trace& trace);
std::string l2_sentence(const Trace& trace);

Table kernel_table(const Trace& trace);
Table pipe_table(const Trace& trace);
Table link_table(const Trace& trace);
Table wait_table(const Trace& trace);
Table line_table(const Trace& trace);
Table path_cost_table(const Trace& trace, const CriticalPath& path);
Table path_route_table(const Trace& trace, const CriticalPath& path);  // In order of time.

// As a compiler would print it: a line for the finding, and one for each note.
std::vector<std::string> lines_of(const RecordedFinding& finding);

}  // namespace shmsim::report_tool
