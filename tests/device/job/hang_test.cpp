#include <csignal>

#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

Result hang(int pes, const Words& words, const Words& options = {}) {
  return run_job(pes, scenario("device/job/hangs", words), options);
}

std::string at(const std::string& mark) { return marked_line("tests/device/job/hangs.cpp", mark); }

TEST(Hangs, AlikeWaitersAreOneGroupWithTheWordItsValueAndItsWriter) {
  const Result result = hang(8, {"one_short"});
  EXPECT_EQ(result.status, kFoundError);
  EXPECT_TRUE(says(result, {at("await_count"), "error", "PEs 1-7, cores 0-47", "5", "[deadlock]"}));
  EXPECT_TRUE(says(result, {"bytes [0, 4) of the local copy", "scenario.h:", "value there is 4",
                            "last written by PE 0 core 0"}));
  EXPECT_EQ(count(result.err, "error:"), 1) << result;
  EXPECT_EQ(count(result.out, "is about to wait"), 7) << result;
}

TEST(Hangs, AreProvedWithoutTheLauncherToo) {
  const auto results = run_by_hand(3, {scenario("device/job/hangs", {"one_short"})});
  int reports = 0;
  for (const Result& result : results) {
    EXPECT_EQ(result.status, kFoundError) << result;
    reports += count(result.err, "[deadlock]");
  }
  EXPECT_EQ(reports, 1);
}

TEST(Hangs, APeThatHasExitedIsNamed) {
  const Result result = hang(2, {"sender_exits"});
  EXPECT_TRUE(says(result, {at("await_count"), "[deadlock]"}));
  EXPECT_TRUE(says(result, {"PE 0", "exited with status 0"}));
}

TEST(Hangs, BlocksThatNeverGotACoreAreNamed) {
  EXPECT_TRUE(says(hang(1, {"too_many_blocks"}),
                   {at("meet"), "cores 0-47", "cores 48-49 never got a core", "[deadlock]"}));
}

TEST(Hangs, AStalledPipeIsBlamedOnItsWait) {
  EXPECT_TRUE(says(hang(1, {"unset_flag"}), {at("wait_for_no_flag"), "MTE2_V 3", "[deadlock]"}));
}

TEST(Hangs, AnotherThreadOfTheProgramMayStillAct) {
  const Result result = hang(2, {"thread_signals"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(Hangs, ThreadsThatOnlyOthersCanWakeHideNoDeadlock) {
  for (const Words& options : {Words{}, Words{"--seed", "1"}}) {
    const Result result = hang(2, {"workers_are_idle"}, options);
    EXPECT_EQ(result.status, kFoundError);
    EXPECT_TRUE(says(result, {at("await_count"), "error", "PEs 0-1", "[deadlock]"}));
  }
}

TEST(Hangs, AWaitWithATimeoutIsNotStuck) {
  const Result result = hang(2, {"times_out"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.out, "timed out"), 2) << result;
}

TEST(Hangs, TimeoutShowsWhereEveryoneStands) {
  const Result result = hang(2, {"sender_sleeps"}, {"--timeout", "4"});
  EXPECT_EQ(result.status, 124);
  EXPECT_TRUE(says(result, {at("await_count"), "PE 1 core 0 is waiting"}));
  EXPECT_TRUE(says(result, {"PE 0 host is blocked outside shmsim"}));
}

TEST(Hangs, AStallWarnsOnceAndCtrlCShowsThePicture) {
  Process launcher(job(2, scenario("device/job/hangs", {"sender_sleeps"})));
  ASSERT_TRUE(launcher.wait_for("warning: no progress for 10 s"));
  launcher.signal(SIGINT);
  const Result result = launcher.finish();
  EXPECT_EQ(result.status, 128 + SIGINT);
  EXPECT_TRUE(says(result, {"interrupted"}));
  EXPECT_EQ(count(result.err, "PE 1 core 0 is waiting"), 2) << result;
}

}  // namespace
}  // namespace shmsim::test
