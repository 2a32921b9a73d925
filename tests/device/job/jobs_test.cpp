// Processes that are in several jobs at once.
#include <csignal>

#include "tests/device/job/programs.h"

namespace shmsim::test {
namespace {

TEST(SeveralJobs, CarryDataInAnyOrderOfSizes) {
  const Words orders[] = {{"alone", "all", "gather"},
                          {"pairs", "gather", "all", "gather", "leave", "gather"},
                          {"all", "pairs", "gather", "alone", "gather"}};
  for (const Words& steps : orders) {
    for (const Words& options : {Words{}, Words{"--check"}, Words{"--seed", "1"}}) {
      expect_quiet_success(run_job(8, instances(steps), options));
    }
  }
}

// PE 0 has been in more rendezvous than its peers, so the counts say that theirs is about to end.
TEST(SeveralJobs, TakeTurnsWhileSomeWaitInARendezvous) {
  expect_quiet_success(run_job(2, instances({"all", "aside", "pairs", "gather"}), {"--seed", "1"}));
}

// On one CPU, whatever a thread has yet to pass on is late.
TEST(SeveralJobs, WakeEachOtherWithoutPassingForIdle) {
  Command command = job(2, instances({"all", "pairs", "gather"}), {"--seed", "1"});
  command.arguments.insert(command.arguments.begin(),
                           {"taskset", "-c", std::to_string(::sched_getcpu())});
  for (int run = 0; run < 20; ++run) {
    expect_quiet_success(Process(command).finish());
  }
}

void expect_last_pe_to_hang(const Result& result) {
  EXPECT_TRUE(says(result, {marked_line("tests/device/job/instances.cpp", "await_nobody"), "error",
                            "PE 3 core 0 is waiting", "[deadlock]"}));
  EXPECT_TRUE(says(result, {"aclshmemx_finalize for PE 3, which has not arrived"}));
}

TEST(SeveralJobs, HaveTheirDeadlocksProvedAndCallEachProcessByOneNumber) {
  const Words orders[] = {
      {"alone", "all", "hang"}, {"pairs", "hang"}, {"pairs", "all", "leave", "hang"}};
  for (const Words& steps : orders) {
    expect_last_pe_to_hang(run_job(4, instances(steps)));
  }
}

TEST(SeveralJobs, TakeTheirNumbersFromTheLargestWithoutALauncher) {
  Result all;
  for (const Result& result : run_by_hand(4, {instances({"alone", "all", "hang"})})) {
    all.err += result.err;
    EXPECT_EQ(result.status, 66) << result;
  }
  expect_last_pe_to_hang(all);
}

TEST(SeveralJobs, PutAProcessOnOneServer) {
  expect_quiet_success(run_job(6, instances({"pairs", "gather"}), {"--pes-per-server", "2"}));
  // Of the second pair, PE 2 is on the first server and PE 3 on the next.
  EXPECT_TRUE(says(run_job(6, instances({"pairs", "gather"}), {"--pes-per-server", "3"}),
                   {"error", "another server"}));
}

// PEs 2 and 3 wait for the next instance, and know nothing of PE 0's work. A job that starts later
// and really stalls shows when they would have warned.
TEST(SeveralJobs, DoNotStallWhileOneOfThemWorks) {
  Process launcher(job(4, instances({"pairs", "work", "all", "gather"})));
  ASSERT_TRUE(launcher.wait_for("is at work"));
  const Process stalled(job(2, together({"stall"})));
  ASSERT_TRUE(stalled.wait_for("no progress for 10 s"));
  ::kill(std::stoi(launcher.out()), SIGUSR1);
  expect_quiet_success(launcher.finish());
}

}  // namespace
}  // namespace shmsim::test
