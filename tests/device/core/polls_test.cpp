#include <sched.h>

#include <tuple>

#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

const Words kEndless = {
    "one_word",        "counts_its_turns", "scans_with_bookkeeping",       "goes_round_robin",
    "copies_and_sums", "reads_the_clock",  "keeps_its_state_in_an_object", "calls_the_library"};
const Words kGivingUp = {"gives_up_after_a_count", "gives_up_at_a_deadline"};

Result run_on_one_cpu(int pes, const Words& program) {
  Command command = job(pes, program);
  command.arguments.insert(command.arguments.begin(),
                           {"taskset", "-c", std::to_string(::sched_getcpu())});
  return run(command);
}

class Polls : public testing::TestWithParam<std::string> {
 protected:
  static Words loop(const Words& words) {
    return scenario("device/core/polls" + GetParam(), words);
  }
};

TEST_P(Polls, EightPesOf48BusyWaitingCoresSleepAndFinishOnOneCpu) {
  for (const Words& kinds : {kEndless, kGivingUp}) {
    for (const std::string& kind : kinds) {
      const Result result = run_on_one_cpu(8, loop({kind}));
      EXPECT_EQ(result.status, 0) << kind << result;
      EXPECT_EQ(count(result.out, "saw the flags"), 7) << kind << result;
    }
  }
}

TEST_P(Polls, ALoopThatNobodyEndsIsADeadlockAtItsLine) {
  for (const std::string& kind : kEndless) {
    const Result result = run_job(3, loop({kind, "never"}));
    EXPECT_EQ(result.status, kFoundError) << kind << result;
    EXPECT_TRUE(says(result, {marked_line("tests/device/core/polls.cpp", kind), "error",
                              "PEs 1-2, cores 0-1", "[deadlock]"}));
  }
}

TEST_P(Polls, ALoopWithALimitGivesUpOnceNobodyCanWrite) {
  for (const std::string& kind : kGivingUp) {
    for (const Words& options : {Words{}, Words{"--seed", "1"}}) {
      const Result result = run_job(3, loop({kind, "never"}), options);
      EXPECT_EQ(result.status, 0) << kind << result;
      EXPECT_EQ(count(result.out, "gave up"), 2) << kind << result;
    }
  }
}

TEST_P(Polls, ALoopThatMakesProgressReachesItsEnd) {
  const Result result = run_job(2, loop({"makes_progress"}));
  EXPECT_EQ(count(result.out, "sum 300006"), 2) << result;
}

INSTANTIATE_TEST_SUITE_P(, Polls, testing::Values("_O0", "_O2"),
                         [](const auto& level) { return level.param.substr(1); });

}  // namespace
}  // namespace shmsim::test
