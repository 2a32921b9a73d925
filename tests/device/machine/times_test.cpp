#include "tests/device/machine/programs.h"

namespace shmsim::test {
namespace {

Result timed(int pes, const Words& words, const Words& options = {}) {
  return run(job(pes, scenario("times", words), options));
}

TEST(Time, AWaitEndsAtTheTimeOfItsWriteWhicheverHostIsLate) {
  const Result writer_late = timed(2, {"wait_ends_with_the_write", "writer"});
  const Result waiter_late = timed(2, {"wait_ends_with_the_write", "waiter"});
  ASSERT_EQ(writer_late.status, 0) << writer_late;
  ASSERT_EQ(waiter_late.status, 0) << waiter_late;
  // In ticks of 20 ns; the writer works for 50,000 first.
  EXPECT_GT(std::stoi(writer_late.out), 0);
  EXPECT_LT(std::stoi(writer_late.out), 250);
  EXPECT_NEAR(std::stoi(waiter_late.out), std::stoi(writer_late.out), 1);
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
