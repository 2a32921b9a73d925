// Whole jobs in which one PE dies, exits, stops or forks, at each stage.
#include <fmt/core.h>
#include <signal.h>

#include "tests/tools/launcher/scripts.h"

namespace shmsim::test {
namespace {

Words casualty(int victim, const std::string& stage, const std::string& fate) {
  return pe_program(CASUALTY, {std::to_string(victim), stage, fate});
}

class Casualty : public ::testing::TestWithParam<std::tuple<int, std::string>> {
 protected:
  Words program(const std::string& fate) const { return casualty(victim_, stage_, fate); }
  std::string victim() const { return fmt::format("PE {}", victim_); }

  const int victim_ = std::get<0>(GetParam());
  const std::string stage_ = std::get<1>(GetParam());
};

TEST_P(Casualty, TheLauncherNamesItAndPassesOnItsStatus) {
  Process killed(job(3, program("kill")));
  Process failed(job(3, program("3")));
  Process exited(job(3, program("0")));
  expect_end(killed.finish(), 137, "shmsim: " + victim() + " was killed");
  expect_end(failed.finish(), 3, "shmsim: " + victim() + " exited with status 3");
  expect_end(exited.finish(), stage_ == "init" ? 1 : 66, victim());
}

// Before init, only the rendezvous's timeout can tell a death from a slow start.
class CasualtyAfterInit : public Casualty {};

TEST_P(CasualtyAfterInit, AGlobalExitEndsEveryPeWithItsStatus) {
  for (const Result& result : run_by_hand(3, {program("global-exit")})) {
    EXPECT_EQ(result.status, 9) << result;
  }
}

TEST_P(CasualtyAfterInit, WithoutTheLauncherTheOthersStopAndNameIt) {
  for (const char* fate : {"kill", "0"}) {
    std::string errors;
    const std::vector<Result> results = run_by_hand(3, {program(fate)});
    for (int pe = 0; pe < 3; ++pe) {
      EXPECT_TRUE(pe == victim_ || results[pe].status > 0) << results[pe];
      errors += results[pe].err;
    }
    EXPECT_TRUE(contains(errors, victim())) << errors;
  }
}

TEST_P(Casualty, AForkATimerOrAStopDoesNoHarm) {
  for (const char* fate : {"fork", "timer"}) {
    const Result result = run_job(3, program(fate));
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.err, "");
  }

  Process launcher(job(3, program("stop")));
  ASSERT_TRUE(launcher.wait_for("victim "));
  const std::string out = launcher.out();
  const pid_t process = std::stoi(out.substr(out.find("victim ") + 7));
  wait_until_stopped(process);
  ::kill(process, SIGCONT);
  const Result stopped = launcher.finish();
  EXPECT_EQ(stopped.status, 0) << stopped;
}

INSTANTIATE_TEST_SUITE_P(Stages, Casualty,
                         ::testing::Combine(::testing::Values(0, 2),
                                            ::testing::Values("init", "malloc", "kernel",
                                                              "finalize")));

INSTANTIATE_TEST_SUITE_P(Stages, CasualtyAfterInit,
                         ::testing::Combine(::testing::Values(0, 2),
                                            ::testing::Values("malloc", "kernel", "finalize")));

TEST(Limits, TooFewDescriptorsOrAddressesAreNamed) {
  const std::pair<std::string, const char*> cases[] = {{"ulimit -n 12", "open files"},
                                                       {"ulimit -v 500000", "ulimit -v"}};
  for (const auto& [limit, message] : cases) {
    Words program = casualty(-1, "", "");
    program.insert(program.begin(), {"sh", "-c", limit + "; exec \"$@\"", "sh"});
    const Result result = run_job(2, program);
    EXPECT_TRUE(result.status > 0 && result.status < 128) << result;
    EXPECT_TRUE(contains(result.err, message)) << result;
  }
}

TEST(Hang, CtrlCShowsWhereThePesStand) {
  Process launcher(job(3, casualty(0, "kernel", "sleep")));
  ASSERT_TRUE(launcher.wait_for("launched", 2));
  launcher.signal(SIGINT);
  expect_end(launcher.finish(), 130, "casualty.cpp:");
}

TEST(Hang, ATimeoutShowsWhereThePesStand) {
  expect_end(run_job(3, casualty(0, "kernel", "sleep"), {"--timeout", "2"}), 124, "casualty.cpp:");
}

}  // namespace
}  // namespace shmsim::test
