#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {
namespace {

TEST(Language, MeansTheSameAtEachLevelOfOptimisation) {
  for (const std::string level : {"O0", "O2"}) {
    const Result result = run({{build_path("tests/tools/compiler/compiler_language_" + level)}});
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.out,
              "arguments: 7 9 3 2\n"
              "twins: 1 1 2 3\n"
              "buffers: 0 64 128 18\n"
              "library: 1 4 3 5\n"
              "untyped: 2 4 0 0\n"
              "core_ratio: 0 2 0 0\n"
              "mix: 2 2 0 0\n"
              "in body: 2 0 0 0\n"
              "block_local: 6 7 8 3\n"
              "plain call: 42\n")
        << level;
  }
}

TEST(Language, PassesClassesOfEveryShapeWhole) {
  for (const std::string level : {"O0", "O2"}) {
    const Result result = run({{build_path("tests/tools/compiler/compiler_conventions_" + level)}});
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(count(result.out, ": whole, "), 12) << result;
  }
}

}  // namespace
}  // namespace shmsim::test
