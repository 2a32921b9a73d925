// A subcommand of `shmsim`, as data. Each has a file, and main.cpp lists them.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "device/base/parse_number.h"

namespace shmsim::launcher {

struct Flag {
  std::string name;        // "--trace" or "-n".
  std::string value_name;  // Empty for a switch.
  std::string help;
};

struct Arguments {
  std::map<std::string, std::string> flags;  // Those given, by name. A switch has "1".
  std::vector<std::string> operands;
};

// Ends the command with status 2. Any other exception ends it with 1.
struct UsageError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// `why` says what the value of this flag or variable must be.
inline UsageError bad_value(std::string_view name, std::string_view value,
                            const std::invalid_argument& why) {
  return UsageError(fmt::format("{} is '{}', but {}", name, value, why.what()));
}

inline std::optional<std::uint32_t> number_after(const char* flag, const Arguments& arguments,
                                                 std::uint32_t least, std::uint32_t most) {
  if (!arguments.flags.contains(flag)) {
    return std::nullopt;
  }
  const std::string_view text = arguments.flags.at(flag);
  try {
    return parse_number(text, least, most);
  } catch (const std::invalid_argument& error) {
    throw bad_value(flag, text, error);
  }
}

struct Subcommand {
  std::string name;
  std::string summary;
  std::string operands;  // For the usage line, such as "TRACE". Empty if it takes none.
  std::string examples;
  std::vector<Flag> flags;
  int (*run)(const Arguments&);
  bool operands_are_a_command = false;  // Then all after the first operand is left as it is.
};

Subcommand run_command();
Subcommand chips_command();
Subcommand report_command();
Subcommand env_command();

}  // namespace shmsim::launcher
