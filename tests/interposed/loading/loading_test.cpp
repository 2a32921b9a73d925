#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {
namespace {

class LoadedAfterLibc : public ::testing::TestWithParam<std::string> {
 protected:
  static Result run_program(const std::string& scenario, const Words& variables) {
    return run(
        {{build_path("tests/interposed/loading/loading_" + GetParam()), scenario}, variables});
  }
};

TEST_P(LoadedAfterLibc, RunsWithTheRealClocks) {
  const Result result = run_program("right", {});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "real clock\n");
}

TEST_P(LoadedAfterLibc, AnUnseenJoinIsNoRace) {
  const Result result = run_program("right", {"SHMSIM_CHECK=1"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

TEST_P(LoadedAfterLibc, ARaceWithAStreamIsStillFound) {
  const Result result = run_program("race", {"SHMSIM_CHECK=1"});
  EXPECT_EQ(result.status, 66) << result;
  EXPECT_TRUE(contains(result.err, "[race]")) << result;
}

TEST_P(LoadedAfterLibc, SimulatedClocksAreRefusedWithAdviceThatWorks) {
  const Result refused = run_program("right", {"SHMSIM_CLOCK=simulated"});
  EXPECT_EQ(refused.status, 1) << refused;
  EXPECT_TRUE(contains(refused.err, "name libshmsim.so in LD_PRELOAD")) << refused;

  const Result advised =
      run_program("right", {"SHMSIM_CLOCK=simulated", "LD_LIBRARY_PATH=" + build_path("lib"),
                            "LD_PRELOAD=libshmsim.so"});
  EXPECT_EQ(advised.status, 0) << advised;
  EXPECT_EQ(advised.out, "simulated clock\n");
}

INSTANTIATE_TEST_SUITE_P(Executables, LoadedAfterLibc, ::testing::Values("linked", "opened"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace shmsim::test
