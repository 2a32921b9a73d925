#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

Result watch(int pes, const Words& words, const Words& options = {}) {
  return run_job(pes, scenario("device/memory/writes", words), options);
}

TEST(Time, AWaitEndsAtTheTimeOfItsWriteWhicheverHostIsLate) {
  const Result writer_late = watch(2, {"wait_ends_with_the_write", "writer"});
  const Result waiter_late = watch(2, {"wait_ends_with_the_write", "waiter"});
  ASSERT_EQ(writer_late.status, 0) << writer_late;
  ASSERT_EQ(waiter_late.status, 0) << waiter_late;
  // In ticks of 20 ns; the writer works for 50,000 first.
  EXPECT_GT(std::stoi(writer_late.out), 0);
  EXPECT_LT(std::stoi(writer_late.out), 250);
  EXPECT_NEAR(std::stoi(waiter_late.out), std::stoi(writer_late.out), 1);
}

TEST(Memory, AnAlignedBlockOf512BytesBecomesVisibleWhole) {
  const Result result = watch(2, {"whole_blocks"});
  EXPECT_EQ(result.status, 0) << result;
}

}  // namespace
}  // namespace shmsim::test
