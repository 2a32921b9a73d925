#include "tools/testing/printed_findings.h"

#include <cstdlib>
#include <optional>
#include <sstream>

#include "device/base/finding.h"

namespace shmsim::testing {
namespace {

// "FILE:LINE:COLUMN: error: text [kind]", where only "shmsim" may stand for the place.
std::optional<PrintedFinding> read_heading(const std::string& line) {
  const std::size_t error = line.find(": error: ");
  const std::size_t end = std::min(error, line.find(": warning: "));
  if (end == line.npos) {
    return std::nullopt;
  }
  PrintedFinding finding;
  finding.is_error = end == error;
  if (const std::size_t open = line.rfind('['); open != line.npos && line.ends_with(']')) {
    const std::string kind = line.substr(open + 1, line.size() - open - 2);
    finding.kind = finding_kind_named(kind) ? kind : "";
  }
  const std::string place = line.substr(0, end);
  const std::size_t number = place.rfind(':', place.rfind(':') - 1);
  if (number != place.npos && (finding.line = std::atoi(&place[number + 1])) != 0) {
    finding.file = place.substr(0, number);
  }
  return finding.kind.empty() && finding.file.empty() ? std::nullopt : std::optional(finding);
}

}  // namespace

std::vector<PrintedFinding> read_findings(std::string_view output) {
  std::vector<PrintedFinding> findings;
  std::istringstream lines{std::string(output)};
  bool within = false;
  for (std::string line; std::getline(lines, line);) {
    if (const auto heading = read_heading(line)) {
      findings.push_back(*heading);
      within = true;
    } else {
      within = within && (line.starts_with(' ') || line.find(" note: ") != line.npos);
    }
    if (within) {
      findings.back().text += line + '\n';
    }
  }
  return findings;
}

}  // namespace shmsim::testing
