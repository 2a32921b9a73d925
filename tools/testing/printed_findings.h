// Reads findings back from a PE's standard error, where a crash and a hang are also explained.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shmsim::testing {

struct PrintedFinding {
  std::string file;  // Empty if it has no place in the source.
  int line = 0;
  bool is_error = false;
  std::string kind;  // Empty for a crash.
  std::string text;  // All of it, with its notes.
};

std::vector<PrintedFinding> read_findings(std::string_view output);

}  // namespace shmsim::testing
