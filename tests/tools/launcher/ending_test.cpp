// How a job ends: its status, its message, and that no process is left.
#include <signal.h>
#include <sys/wait.h>

#include <filesystem>

#include "tests/tools/launcher/scripts.h"

namespace shmsim::test {
namespace {

using Ending = LeavesNothing;

// A PE behind a wrapper, deaf to polite signals.
constexpr const char* kStubborn = "trap '' INT TERM; sh -c 'echo up >&2; exec sleep 1000'; true";

TEST_F(Ending, TheFirstFailureStopsTheOthersAndIsNamed) {
  const std::tuple<std::string, int, const char*> cases[] = {
      {"exit 5", 5, "shmsim: PE 1 exited with status 5\n"},
      {"kill -KILL $$", 137, "shmsim: PE 1 was killed by signal 9 (SIGKILL"},
  };
  for (const auto& [deed, status, message] : cases) {
    const Result result = run(script_job(3, "[ {pe} = 1 ] && " + deed + "; exec sleep 1000"));
    expect_end(result, status, message);
    EXPECT_EQ(count(result.err, "shmsim:"), 1) << result;
  }
}

TEST_F(Ending, AnErrorCountsEvenIfThePeDiesByASignal) {
  EXPECT_EQ(run_job(2, pe_program(STAND_IN, {"", "find-error"})).status, 66);
}

TEST_F(Ending, APeThatOnlyFollowsIsNotBlamed) {
  for (const char* deed : {"follow", "lose-peer"}) {
    expect_end(run_job(2, pe_program(STAND_IN, {deed, "fail-last"})), 7, "PE 1 exited");
  }
}

TEST_F(Ending, NobodyWaitsForAPeThatEndedBeforeTheRendezvous) {
  expect_end(run_job(2, pe_program(STAND_IN, {"", "stay-away"})), 1, "PE 1 has ended without");
  expect_end(run_job(2, pe_program(STAND_IN, {"stay-away"})), 1, "PE 0 has ended without");
}

TEST_F(Ending, NothingOutlivesAKilledLauncher) {
  Process launcher(script_job(3, kStubborn));
  ASSERT_TRUE(launcher.wait_for("up", 3));
  launcher.signal(SIGKILL);
  EXPECT_EQ(launcher.finish().status, 137);
}

TEST_F(Ending, NothingOutlivesASuccessfulJob) {
  const Result result = run(script_job(2, "setsid sleep 1000 & echo $!"));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(lines_of(result.out).size(), 2U) << result;
}

// A PE that leaves a shell behind, under the gateway's name, and then exits with this status.
Command job_with_gateway(const TemporaryDirectory& folder, const std::string& deed, int status,
                         const Words& options = {}) {
  std::filesystem::create_symlink("/bin/sh", folder / "shmsim-gateway");
  folder.write("deed", "trap '' INT TERM; echo >ready; " + deed);
  Command command =
      script_job(1,
                 "mkfifo ready; setsid ./shmsim-gateway deed $$ & read x <ready; exit " +
                     std::to_string(status),
                 options);
  command.directory = folder.path();
  return command;
}

TEST_F(Ending, AGatewayMayFinishItsWorkUnlessTheJobHasFailed) {
  const std::string outlive = "while kill -0 $1 2>&-; do sleep 0.01; done; sleep 0.1; echo served";
  const Result result = run(job_with_gateway(TemporaryDirectory(), outlive, 0));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "served\n");
  EXPECT_EQ(run(job_with_gateway(TemporaryDirectory(), "sleep 1000", 5)).status, 5);
  EXPECT_EQ(
      run(job_with_gateway(TemporaryDirectory(), "sleep 1000", 0, {"--timeout", "0.5"})).status,
      124);
}

TEST_F(Ending, CtrlCReachesThePesBehindWrappers) {
  Process launcher(script_job(
      2, "sh -c 'trap \"echo picture; exit\" INT; echo up; while :; do sleep 0.1; done'; true"));
  ASSERT_TRUE(launcher.wait_for("up", 2));
  launcher.signal(SIGINT);
  const Result result = launcher.finish();
  EXPECT_EQ(result.status, 130);
  EXPECT_EQ(count(result.out, "picture"), 2) << result;
}

TEST_F(Ending, ATimeoutEndsEvenPesThatIgnoreIt) {
  expect_end(run(script_job(2, kStubborn, {"--timeout", "0.1"})), 124, "timed out");
}

TEST_F(Ending, AStoppedPeOrLauncherOnlyDelaysTheJob) {
  Process launcher(script_job(1, "echo $$; kill -STOP $$; echo resumed"));
  ASSERT_TRUE(launcher.wait_for("\n"));
  ASSERT_TRUE(stops(std::stoi(launcher.out())));
  launcher.signal(SIGTSTP);
  siginfo_t how{};
  ::waitid(P_PID, launcher.pid(), &how, WSTOPPED | WEXITED | WNOWAIT);
  EXPECT_EQ(how.si_code, CLD_STOPPED);
  launcher.signal(SIGCONT);
  const Result result = launcher.finish();
  EXPECT_EQ(result.status, 0);
  EXPECT_TRUE(contains(result.out, "resumed"));
}

TEST_F(Ending, OutputThatCannotBeWrittenFailsTheJob) {
  expect_end(run({{"sh", "-c", "\"$0\" run -n 1 echo x >/dev/full", build_path("bin/shmsim")}}), 1,
             "No space left");
}

}  // namespace
}  // namespace shmsim::test
