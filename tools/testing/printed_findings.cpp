#include "tools/testing/printed_findings.h"

#include <cstdlib>
#include <optional>
#include <sstream>

#include "device/findings/finding_text.h"

namespace shmsim::testing {
namespace {

// "FILE:LINE:COLUMN". Anything else gives an empty place.
SourceLocation read_place(const std::string& place) {
  const std::size_t number = place.rfind(':', place.rfind(':') - 1);
  const int line = number != place.npos ? std::atoi(&place[number + 1]) : 0;
  return line > 0 ? SourceLocation{place.substr(0, number), "", static_cast<std::uint32_t>(line)}
                  : SourceLocation{};
}

// "PLACE: error: text [kind]".
std::optional<PrintedFinding> read_heading(const std::string& line) {
  const std::size_t error = line.find(": error: ");
  const std::size_t end = std::min(error, line.find(": warning: "));
  const std::size_t open = line.rfind('[');
  if (end == line.npos || open == line.npos || !line.ends_with(']')) {
    return std::nullopt;
  }
  const std::string kind = line.substr(open + 1, line.size() - open - 2);
  if (!finding_kind_named(kind)) {
    return std::nullopt;
  }
  return PrintedFinding{read_place(line.substr(0, end)), end == error, kind, ""};
}

}  // namespace

std::vector<PrintedFinding> read_findings(std::string_view output) {
  std::vector<PrintedFinding> findings;
  std::istringstream lines{std::string(output)};
  bool within = false;
  bool in_first_chain = false;
  for (std::string line; std::getline(lines, line);) {
    if (const auto heading = read_heading(line)) {
      findings.push_back(*heading);
      within = in_first_chain = true;
    } else {
      within = within && (line.starts_with(' ') || line.find(" note: ") != line.npos);
      const bool is_call = line.ends_with(kCalledFromHere);
      in_first_chain = in_first_chain && (is_call || line.starts_with(' '));
      if (within && in_first_chain && is_call) {
        findings.back().where.callers.push_back(read_place(line.substr(0, line.find(": note: "))));
      }
    }
    if (within) {
      findings.back().text += line + '\n';
    }
  }
  return findings;
}

std::string read_timeout_picture(std::string_view output) {
  const std::size_t start = output.find("shmsim: timed out after ");
  std::string picture;
  std::istringstream lines{std::string(start != output.npos ? output.substr(start) : "")};
  for (std::string line; std::getline(lines, line);) {
    if (line.find("finding on this line occurred") == line.npos) {
      picture += line + '\n';
    }
  }
  return picture;
}

SourceLocation read_last_note(std::string_view output) {
  SourceLocation last;
  std::istringstream lines{std::string(output)};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t end = line.find(": note: ");
    if (const SourceLocation where = read_place(line.substr(0, end));
        end != line.npos && where.line != 0 && !line.ends_with(kCalledFromHere)) {
      last = where;
    }
  }
  return last;
}

}  // namespace shmsim::testing
