#include <algorithm>
#include <ostream>
#include <span>

#include "tools/report/kernel_profile.h"
#include "tools/report/outputs.h"
#include "tools/report/tables.h"
#include "tools/report/terminal.h"

namespace shmsim::report_tool {
namespace {

constexpr std::size_t kProfiles = 5;
constexpr std::size_t kLinkRows = 56;  // All those of 8 PEs.

void print_profiles(std::ostream& out, const Trace& trace) {
  const std::vector<KernelUse> kernels = kernels_of(trace);
  for (const KernelUse& kernel : std::span(kernels).first(std::min(kernels.size(), kProfiles))) {
    const Table table = profile_table(trace, kernel);
    print_table(out, table, table.rows.size());
  }
  if (kernels.size() > kProfiles) {
    out << "\nFor the profiles of the other kernels, add --kernel NAME or --csv FILE.\n";
  }
}

}  // namespace

void write_summary(std::ostream& out, const Trace& trace) {
  print_line(out, headline(trace));
  for (const std::string& gap : trace.gaps) {
    print_line(out, gap);
  }
  print_table(out, kernel_table(trace));
  print_profiles(out, trace);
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
