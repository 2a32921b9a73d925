// Jobs whose PEs are shell scripts.
#pragma once

#include "tests/support/expectations.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {

inline Command script_job(int pes, const std::string& script, const Words& options = {}) {
  return job(pes, {"sh", "-c", script}, options);
}

inline Command shmsim_command(Words arguments) {
  arguments.insert(arguments.begin(), build_path("bin/shmsim"));
  return {arguments};
}

}  // namespace shmsim::test
