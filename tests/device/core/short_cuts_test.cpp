#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

Result timed(int pes, const Words& words, const Words& options = {}) {
  return run_job(pes, scenario("device/core/short_cuts", words), options);
}

// An observer sends every copy and flag down the general path, and a plain run takes a short cut.
TEST(Time, BeingWatchedChangesNeitherDataNorTime) {
  const TemporaryDirectory folder;
  const Result plain = timed(1, {"short_loads"});
  EXPECT_TRUE(plain.out.starts_with("sum 16256 in ")) << plain;  // Of 8 k + 2, for k below 64.
  EXPECT_EQ(timed(1, {"short_loads"}, {"--trace", folder / "trace"}).out, plain.out);
}

TEST(Time, BeingWatchedDoesNotChangeWhatFlagsCost) {
  const TemporaryDirectory folder;
  const Result plain = timed(1, {"shuffled_flags"});
  EXPECT_EQ(count(plain.out, "ticks"), 5) << plain;
  EXPECT_EQ(plain.err, "");
  EXPECT_EQ(timed(1, {"shuffled_flags"}, {"--trace", folder / "trace"}).out, plain.out);
}

TEST(FlagPairs, AreOneCallUnlessTheKernelIsBuiltForADebugger) {
  const std::string program = build_path("tests/device/core/short_cuts");
  EXPECT_GT(count(read_file(program), "shmsim_pass_flag"), 0);
  EXPECT_EQ(count(read_file(program + "_debug"), "shmsim_pass_flag"), 0);
}

TEST(FlagPairs, TakeAsLongInOneCallAsInTwo) {
  const TemporaryDirectory folder;
  const Result apart = run_job(1, scenario("device/core/short_cuts_debug", {"shuffled_pairs"}));
  EXPECT_EQ(count(apart.out, "ticks"), 5) << apart;
  EXPECT_EQ(apart.err, "");
  EXPECT_EQ(timed(1, {"shuffled_pairs"}).out, apart.out);
  EXPECT_EQ(timed(1, {"shuffled_pairs"}, {"--trace", folder / "trace"}).out, apart.out);
}

TEST(FlagPairs, KeepTheLineOfEachCall) {
  const auto line = [](const char* mark) {
    return marked_line("tests/device/core/short_cuts.cpp", mark);
  };
  const Result twice = timed(1, {"set_twice"});
  EXPECT_EQ(count(twice.err, "again before any wait"), 1) << twice;
  EXPECT_GT(count(twice.err, line("the pair's set")), 0) << twice;
  EXPECT_EQ(count(twice.err, line("the pair's wait")), 0) << twice;
  const Result stalled = timed(1, {"waited_twice"});
  EXPECT_GT(count(stalled.err, "deadlock"), 0) << stalled;
  EXPECT_GT(count(stalled.err, line("the pair's wait")), 0) << stalled;
}

}  // namespace
}  // namespace shmsim::test
