// A job on several hosts is held to the same job on one.
#include "tests/examples/collectives.h"
#include "tests/support/hosts.h"
#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

constexpr int kPes = 4;

Words sorted_lines(const std::string& text) {
  Words lines = lines_of(text);
  std::ranges::sort(lines);
  return lines;
}

// Every operation's and launch's simulated time, to the picosecond.
std::string times_in(const std::string& trace) {
  const TemporaryDirectory folder;
  const Result report = run({{build_path("bin/shmsim"), "report", trace, "--instructions",
                              folder / "operations", "--csv", folder / "launches"}});
  expect_quiet_success(report);
  return read_file(folder / "operations") + read_file(folder / "launches");
}

void expect_the_same_on_hosts(const Words& program, const std::string& sign_of_success) {
  const TemporaryDirectory folder;
  const Result alone = run_job(kPes, program, {"--trace", folder / "trace"});
  ASSERT_EQ(count(alone.out, sign_of_success), kPes) << alone;
  const std::string times = times_in(folder / "trace");
  for (const int count : {2, 4}) {
    const Hosts hosts(count);
    for (const Words& options : {Words{}, Words{"--check"}, Words{"--trace", "trace"}}) {
      const Result spread = hosts.run_job(kPes, program, options);
      expect_quiet_success(spread);
      EXPECT_EQ(sorted_lines(spread.out), sorted_lines(alone.out));
    }
    EXPECT_EQ(times_in(hosts.scratch_of(0) + "/trace"), times) << count << " hosts";
    for (int host = 0; host < count; ++host) {
      EXPECT_EQ(hosts.processes(host), Words{});
    }
  }
}

class Example : public ::testing::TestWithParam<std::string> {};

TEST_P(Example, HasTheSameDataVerdictAndTimes) {
  SKIP_WITHOUT_HOSTS();
  expect_the_same_on_hosts(pe_program(build_path("examples/" + GetParam())), ": ok\n");
}

INSTANTIATE_TEST_SUITE_P(OnHosts, Example, ::testing::ValuesIn(collective_examples()),
                         [](const auto& info) { return info.param; });

TEST(OnHosts, HelloHasTheSameGreetings) {
  SKIP_WITHOUT_HOSTS();
  expect_the_same_on_hosts(pe_program(build_path("examples/hello_address")), "Hello");
}

TEST(OnHosts, TheBenchmarkHasTheSameTable) {
  SKIP_WITHOUT_HOSTS();
  expect_the_same_on_hosts(pe_program(build_path("examples/benchmark"), {"16384"}), ": ok\n");
}

TEST(OnHosts, ATraceOnASharedFileSystemHasEachPeOnce) {
  SKIP_WITHOUT_HOSTS();
  const TemporaryDirectory folder;
  const Words program = pe_program(build_path("examples/moe"));
  run_job(kPes, program, {"--seed", "3", "--trace", folder / "alone"});
  expect_quiet_success(
      Hosts(2).run_job(kPes, program, {"--seed", "3", "--trace", folder / "spread"}));
  EXPECT_EQ(times_in(folder / "spread"), times_in(folder / "alone"));
}

TEST(OnHosts, TheCheckerWorksBesideAProgramsHandlerOfFaults) {
  SKIP_WITHOUT_HOSTS();
  const Result result =
      Hosts(2).run_job(2, scenario("device/islands/across", {"own_fault_handler"}), {"--check"});
  expect_quiet_success(result);
  EXPECT_EQ(result.out, "400\n0\n");
}

TEST(OnHosts, ADeadlockIsProvedOnceAndInTheSameWords) {
  SKIP_WITHOUT_HOSTS();
  const Words program = scenario("device/job/hangs", {"one_short"});
  const Result alone = run_job(8, program);
  ASSERT_EQ(alone.status, kFoundError);
  for (const int count : {2, 4}) {
    const Result spread = Hosts(count).run_job(8, program);
    EXPECT_EQ(spread.status, kFoundError);
    EXPECT_EQ(spread.err, alone.err);
  }
}

TEST(OnHosts, AFindingOfOtherHostsIsPrintedOnceAndFiledOnTheFirst) {
  SKIP_WITHOUT_HOSTS();
  const Hosts hosts(4);
  const Result result = hosts.run_job(4, scenario("device/islands/across", {"fault_on_the_last"}),
                                      {"--findings", "findings"});
  EXPECT_EQ(result.status, kFoundError);
  EXPECT_TRUE(
      says(result, {marked_line("tests/device/islands/across.cpp", "put_to_nobody"), "[bad-pe]"}));
  EXPECT_EQ(count(result.err, "[bad-pe]"), 1) << result;
  EXPECT_EQ(count(read_file(hosts.scratch_of(0) + "/findings"), "bad-pe"), 1);
}

}  // namespace
}  // namespace shmsim::test
