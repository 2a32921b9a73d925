// Command lines for the programs that are built on scenario.h.
#pragma once

#include <string>

#include "tests/support/expectations.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {

inline constexpr int kFoundError = 66;

// `program` is a path from tests/.
inline Words scenario(const std::string& program, const Words& words) {
  return pe_program(build_path("tests/" + program), words);
}

}  // namespace shmsim::test
