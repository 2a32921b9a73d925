// Jobs whose PEs are shell scripts.
#pragma once

#include <gtest/gtest.h>
#include <sched.h>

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

inline void wait_until_stopped(pid_t process) {
  while (!contains(read_file("/proc/" + std::to_string(process) + "/stat"), ") T ")) {
    ::sched_yield();
  }
}

inline void expect_end(const Result& result, int status, std::string_view message) {
  EXPECT_EQ(result.status, status) << result;
  EXPECT_TRUE(contains(result.err, message)) << "wanted: " << message << '\n' << result;
}

}  // namespace shmsim::test
