// Command lines for the programs of this folder.
#pragma once

#include <fmt/core.h>

#include "tests/support/expectations.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {

inline Words together(const Words& words) {
  return pe_program(build_path("tests/device/job/together"), words);
}
inline Words instances(const Words& steps) {
  return pe_program(build_path("tests/device/job/instances"), steps);
}

}  // namespace shmsim::test
