// What the model says of whole programs.
#include <gtest/gtest.h>
#include <sched.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

std::map<std::string, double> times_of(int pes, const char* arch, const Words& workloads,
                                       Words options = {}) {
  options.insert(options.end(), {"--clock", "simulated", "--skip-cube"});
  const std::string program = build_path("tools/calibrate/workloads_") + arch;
  const Result result = run_job(pes, pe_program(program, workloads), options);
  EXPECT_EQ(result.status, 0) << result;
  std::map<std::string, double> times;
  std::istringstream lines(result.out);
  for (std::string name; lines >> name;) {
    lines >> times[name];
  }
  return times;
}

void expect_faster(int pes, const char* arch, const std::string& winner, const std::string& loser) {
  const auto times = times_of(pes, arch, {winner, loser});
  EXPECT_LT(1.1 * times.at(winner), times.at(loser)) << winner << " against " << loser;
}

TEST(Rankings, DoubleBufferingBeatsSingle) {
  expect_faster(1, "2201", "add-one-core-double", "add-one-core");
}

TEST(Rankings, AlignedBeatsMisaligned) {
  expect_faster(1, "2201", "copy-tiles", "copy-misaligned");
}

TEST(Rankings, MteWinsSmallRemoteReadsAndSdmaLargeOnes) {
  expect_faster(2, "2201", "mte-read-4k", "sdma-read-4k");
  expect_faster(2, "2201", "sdma-read-4m", "mte-read-4m");
}

TEST(Rankings, OverlapBeatsSequence) {
  expect_faster(2, "3510", "matmul-while-reduce", "matmul-then-reduce");
}

TEST(Rankings, CoresThatReadInStepHoldEachOtherUp) {
  expect_faster(1, "2201", "copy-same-staggered", "copy-same-in-step");
}

TEST(Rankings, AKernelOnAllCoresStartsLaterThanOneOnOne) {
  expect_faster(1, "2201", "empty-1", "empty-48");
}

TEST(Registers, ALoopTakesAsLongAsTheTensorCallHoweverItIsCalled) {
  const auto times =
      times_of(1, "3510", {"add-tensors", "add-registers", "add-registers-directly"});
  EXPECT_NEAR(times.at("add-registers") / times.at("add-tensors"), 1, 0.25);
  EXPECT_NEAR(times.at("add-registers-directly") / times.at("add-registers"), 1, 0.001);
}

TEST(Warps, PayForScatteredAccessesMisalignedTypesAndBankConflicts) {
  expect_faster(1, "3510", "threads-copy", "threads-transpose");
  expect_faster(1, "3510", "threads-copy", "threads-copy-misaligned");
  expect_faster(1, "3510", "threads-padded-tiles", "threads-tiles");
}

TEST(Warps, RunBothWaysOfABranchThatDividesTheirLanes) {
  const auto times =
      times_of(1, "3510", {"empty-1", "threads-branch-by-warp", "threads-branch-by-lane"});
  const double start = times.at("empty-1");
  EXPECT_NEAR(
      (times.at("threads-branch-by-lane") - start) / (times.at("threads-branch-by-warp") - start),
      2, 0.05);
}

TEST(Warps, TakeTheSameTimeWhenTheyAreTraced) {
  const TemporaryDirectory folder;
  const Words workloads = {"threads-tiles", "atomics-own-words", "gelu-registers"};
  EXPECT_EQ(times_of(1, "3510", workloads, {"--trace", folder.path() + "/run.trace"}),
            times_of(1, "3510", workloads));
}

TEST(Calibration, StaysWithinItsBounds) {
  const Result result =
      run({.arguments = {source_path("tools/calibrate/run"), "--build", build_path(".")},
           .deadline = 4 * kDeadline});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_TRUE(contains(result.out, "held out values")) << result;
}

using Row = std::vector<long>;

// Sorted, so by PE.
std::vector<Row> rows_of(const Result& result) {
  EXPECT_EQ(result.status, 0) << result;
  std::vector<Row> rows;
  for (const std::string& line : lines_of(result.out)) {
    std::istringstream numbers(line);
    rows.emplace_back(std::istream_iterator<long>(numbers), std::istream_iterator<long>());
  }
  std::ranges::sort(rows);
  return rows;
}

Command contention(int pes, const char* mode, const char* chip = "910C") {
  return job(pes, pe_program(build_path("tests/tools/calibrate/contention"), {mode}),
             {"--clock", "simulated", "--chip", chip});
}

// One run is held to a single CPU, and two more compete with it and with each other.
std::vector<Row> rows_of_identical_runs(const Command& command) {
  Command pinned = command;
  pinned.arguments.insert(pinned.arguments.begin(),
                          {"taskset", "-c", std::to_string(::sched_getcpu())});
  Process runs[] = {Process(pinned), Process(command), Process(command)};
  const std::vector<Row> first = rows_of(runs[0].finish());
  EXPECT_EQ(rows_of(runs[1].finish()), first);
  EXPECT_EQ(rows_of(runs[2].finish()), first);
  return first;
}

long slowest_core(const std::vector<Row>& rows) {
  long ticks = 0;
  for (const Row& row : rows) {
    ticks = std::max(ticks, *std::max_element(row.begin() + 2, row.end()));
  }
  return ticks;
}

TEST(SimulatedClock, AnIncastRepeatsExactlyAndQueuesAtTheReceiver) {
  const std::vector<Row> rows = rows_of_identical_runs(contention(8, "incast"));
  ASSERT_EQ(rows.size(), 8U);
  // Six PEs on other cards send 4 MiB each through a port of 196 GB/s, of which data gets 75%.
  constexpr double kPortTicks = 6 * 4 * 1024 * 1024 / (0.75 * 196) / 20;
  EXPECT_NEAR(slowest_core(rows) / kPortTicks, 1, 0.1);
}

TEST(SimulatedClock, AWaitForAnyRepeatsExactlyAndHearsTheEarliestFirst) {
  const Row receiver = rows_of_identical_runs(contention(8, "any", "910B1")).at(0);
  ASSERT_EQ(receiver.size(), 16U);
  for (long turn = 0; turn < 7; ++turn) {
    EXPECT_EQ(receiver[2 + 2 * turn], 7 - turn);
  }
}

TEST(Prefetch, ConcurrentOnesShareTheirRateAndMakeReadsFaster) {
  const std::vector<Row> rows = rows_of(run(contention(1, "prefetch")));
  ASSERT_EQ(rows.size(), 2U);
  const Row& warm = rows[0];
  const Row& cold = rows[1];
  constexpr double kAllTicks = 40 * 1024 * 1024 / 285.0 / 20;
  for (std::size_t column = 2; column < warm.size(); column += 2) {
    EXPECT_NEAR(warm[column] / kAllTicks, 1, 0.1);
    // The vendor puts a hit at 2 to 4 times the bandwidth of a miss.
    EXPECT_GT(cold[column + 1], 2 * warm[column + 1]);
    EXPECT_LT(cold[column + 1], 4 * warm[column + 1]);
  }
}

}  // namespace
}  // namespace shmsim::test
