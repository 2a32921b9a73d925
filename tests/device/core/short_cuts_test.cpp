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

}  // namespace
}  // namespace shmsim::test
