// Running the scenarios of this folder's programs, and finding the lines that they mark.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "device/base/text_file.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {

inline constexpr int kFoundError = 66;

inline Words scenario(const std::string& program, const Words& words) {
  return pe_program(build_path("tests/device/machine/" + program), words);
}

// "file.cpp:12:", for the line that ends in "// mark".
inline std::string marked(const std::string& file, const std::string& mark) {
  const auto lines = read_lines(source_path("tests/device/machine/" + file)).value();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].ends_with("// " + mark)) {
      return file + ":" + std::to_string(i + 1) + ":";
    }
  }
  ADD_FAILURE() << "no line of " << file << " is marked " << mark;
  return {};
}

// Whether one line of standard error holds all the parts.
inline testing::AssertionResult says(const Result& result, const Words& parts) {
  for (const std::string& line : lines_of(result.err)) {
    if (std::ranges::all_of(parts, [&](const std::string& part) { return contains(line, part); })) {
      return testing::AssertionSuccess();
    }
  }
  return testing::AssertionFailure() << result;
}

}  // namespace shmsim::test
