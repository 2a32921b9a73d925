// Code that must stop the compiler.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {

struct Refusal {
  const char* code;
  const char* message;
};

// One run of the compiler serves all the cases.
inline void expect_refusals(const std::string& before, std::initializer_list<Refusal> cases,
                            const std::string& after, const std::string& arch = "dav-3510") {
  std::string source = before;
  for (const Refusal& each : cases) {
    source += std::string(each.code) + '\n';
  }
  const TemporaryDirectory folder;
  const Result result = run({{build_path("bin/shmsim-c++"), "--npu-arch=" + arch, "-ferror-limit=0",
                              "-fno-caret-diagnostics", "-c", "-o", folder / "kernel.o",
                              folder.write("kernel.asc", source + after)}});
  EXPECT_NE(result.status, 0);
  for (const Refusal& each : cases) {
    EXPECT_TRUE(contains(result.err, each.message)) << each.code << result;
  }
}

}  // namespace shmsim::test
