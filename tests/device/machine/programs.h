// Running the scenarios of this folder's programs, and finding the lines that they mark.
#pragma once

#include <string>

#include "tests/support/expectations.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {

inline constexpr int kFoundError = 66;

inline Words scenario(const std::string& program, const Words& words) {
  return pe_program(build_path("tests/device/machine/" + program), words);
}

// "file.cpp:12:", for the line that ends in "// mark".
inline std::string marked(const std::string& file, const std::string& mark) {
  return marked_line("tests/device/machine/" + file, mark);
}

}  // namespace shmsim::test
