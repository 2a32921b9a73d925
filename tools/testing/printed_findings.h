// Reads findings back from a PE's standard error, where a hang is also explained.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "device/base/site.h"

namespace shmsim::testing {

struct PrintedFinding {
  SourceLocation where;  // With its callers; empty if it has no place in the source.
  bool is_error = false;
  std::string kind;
  std::string text;  // All of it, with its notes.
};

std::vector<PrintedFinding> read_findings(std::string_view output);

// Where every PE and core stood at the timeout; empty unless this PE has printed that.
std::string read_timeout_picture(std::string_view output);

// Of the last note that has a place in the source, and not of its callers.
SourceLocation read_last_note(std::string_view output);

}  // namespace shmsim::testing
