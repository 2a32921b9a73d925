// Each example compares its result with a host reference; these run them in many shapes.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <sstream>

#include "tests/examples/collectives.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

Words example(const std::string& name, const Words& more = {}) {
  return pe_program(build_path("examples/" + name), more);
}

void expect_right(const Result& result, int pes) {
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.out, ": ok\n"), pes) << result;
  EXPECT_EQ(result.err, "");
}

class Collective : public ::testing::TestWithParam<std::string> {};

TEST_P(Collective, IsRightForAnyNumberOfPes) {
  for (const int pes : {1, 2, 3, 8}) {
    expect_right(run_job(pes, example(GetParam())), pes);
  }
}

TEST_P(Collective, IsRightWithFewerElementsThanPes) {
  expect_right(run_job(3, example(GetParam(), {"2"}), {"--check"}), 3);
}

TEST_P(Collective, PassesTheCheckerAndAHostileSchedule) {
  expect_right(run_job(4, example(GetParam()), {"--check", "--seed", "1"}), 4);
}

INSTANTIATE_TEST_SUITE_P(Examples, Collective, ::testing::ValuesIn(collective_examples()),
                         [](const auto& info) { return info.param; });

TEST(Examples, RunWithoutTheLauncher) {
  for (const Result& result : run_by_hand(3, {example("all_gather")})) {
    expect_right(result, 1);
  }
}

TEST(Examples, HelloGreetsByAddressAndByUniqueId) {
  for (const Result& result : {run_job(3, example("hello_address"), {"--check"}),
                               run({{build_path("examples/hello_unique_id"), "3"}})}) {
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_TRUE(contains(result.out, "PE 0 of 3, greeted by PE 2")) << result;
    EXPECT_EQ(count(result.out, "Hello"), 3);
  }
}

// The microseconds of each method in the row for this size.
std::vector<double> latencies(const std::string& table, int bytes) {
  std::istringstream row(table.substr(table.find(fmt::format("\n{:10}", bytes))));
  std::vector<double> times(4);
  double other = 0;
  row >> other;
  for (double& time : times) {
    row >> time >> other;
  }
  return times;
}

TEST(Examples, TheBenchmarkShowsLatencyAndThenBandwidth) {
  const Result result = run_job(2, example("benchmark", {"262144"}), {"--check"});
  expect_right(result, 2);
  for (int method = 0; method < 4; ++method) {
    const auto time = [&](int bytes) { return latencies(result.out, bytes)[method]; };
    EXPECT_GT(time(4), 0);
    EXPECT_LT(time(64), 2 * time(4)) << result;
    EXPECT_GT(time(1 << 20), 2 * time(1 << 18)) << result;
  }
}

}  // namespace
}  // namespace shmsim::test
