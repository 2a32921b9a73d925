#pragma once

#include "tests/tools/project.h"

namespace shmsim::test {

// shmsim is installed in one place, and used from another: "my project/moved tree".
class Installed : public Project {
 protected:
  void SetUp() override {
    succeed({"cmake", "--install", build_path(""), "--prefix", "first"});
    succeed({"mv", "first", "moved tree"});
    succeed({"cp", "-r", source_path("tests/tools/cmake/projects") + "/.", "."});
  }

  // Runs a script of bash after `shmsim env`, up to the first command that fails.
  std::string in_environment(const std::string& script) const {
    return succeed({"bash", "-ec", "eval \"$('moved tree/bin/shmsim' env)\"\n" + script});
  }
  // Without --check-lines, clangd also tries each of its refactorings at each token.
  void expect_clangd_to_accept(const std::string& file) const {
    const Result result = execute(
        {LLVM "/bin/clangd", "--check=" + file, "--check-lines=1", "--compile-commands-dir=build"});
    EXPECT_TRUE(contains(result.err, "Compile command from CDB")) << result;
    EXPECT_EQ(result.status, 0) << result;
  }
};

}  // namespace shmsim::test
