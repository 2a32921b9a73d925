// Command lines for the programs of this folder.
#pragma once

#include <fmt/core.h>

#include "tests/support/expectations.h"
#include "tests/support/jobs.h"

namespace shmsim::test {

inline Words casualty(int victim, const std::string& step, const std::string& fate) {
  return pe_program(build_path("tests/faults/casualty"), {std::to_string(victim), step, fate});
}

// Init, an allocation, a kernel that passes a signal round, and finalize.
inline Words healthy_program() { return casualty(-1, "", ""); }

inline Words trial(const Words& words) {
  return pe_program(build_path("tests/faults/trials"), words);
}

}  // namespace shmsim::test
