// Command lines for the programs of this folder.
#pragma once

#include <fmt/core.h>

#include "tests/support/scenario_commands.h"

namespace shmsim::test {

inline Words together(const Words& words) { return scenario("device/job/together", words); }
inline Words instances(const Words& steps) { return scenario("device/job/instances", steps); }

}  // namespace shmsim::test
