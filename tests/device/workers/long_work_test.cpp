// That workers change nothing but the time on the wall.
#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

// With 0 `cpus` it takes those that are spare.
Result long_work(const std::string& name, int cpus, Words options = {}, int pes = 1) {
  if (cpus != 0) {
    options.insert(options.end(), {"--cpus-per-pe", std::to_string(cpus)});
  }
  return run_job(pes, scenario("device/workers/long_work", {name}), options);
}

TEST(LongWork, HasTheSameDataAndTimesOnAnyNumberOfCpus) {
  const TemporaryDirectory folder;
  for (const char* name : {"cube", "vector"}) {
    for (const Words& options :
         {Words{}, Words{"--seed", "3"}, Words{"--check"}, Words{"--trace", folder / "trace"}}) {
      SCOPED_TRACE(name + (options.empty() ? "" : options[0]));
      const Result alone = long_work(name, 1, options);
      ASSERT_TRUE(alone.status == 0 && alone.out.starts_with("data ")) << alone;
      EXPECT_TRUE(contains(alone.err, "0 workers")) << alone;
      const Result shared = long_work(name, 4, options);
      EXPECT_TRUE(shared.status == 0 && contains(shared.err, "3 workers")) << shared;
      EXPECT_EQ(shared.out, alone.out);
    }
    EXPECT_EQ(long_work(name, 0).out, long_work(name, 2).out);
  }
}

// For a debugger's sake, every effect runs at once under --patient.
void expect_same_as_at_once(const char* name, const Words& options) {
  Words patient = options;
  patient.push_back("--patient");
  const Result at_once = long_work(name, 1, patient);
  ASSERT_TRUE(at_once.status == 0 && at_once.out.starts_with("data ")) << at_once;
  EXPECT_EQ(long_work(name, 1, options).out, at_once.out) << name;
  EXPECT_EQ(long_work(name, 2, options).out, at_once.out) << name;
}

TEST(LongWork, EndsAsIfNoEffectWerePutOffEvenWhereCoresRace) {
  for (const char* name : {"cube", "racing_cube"}) {
    expect_same_as_at_once(name, {});
    expect_same_as_at_once(name, {"--seed", "3"});
  }
}

TEST(LongWork, EndsAsIfEveryBlockOfAFactorWereCopied) {
  expect_same_as_at_once("blocks", {});
  expect_same_as_at_once("blocks", {"--drain-late"});
}

// Only PEs that take turns repeat their times exactly.
TEST(LongWork, MovesTheSameBytesInTheSameTime) {
  const Result plain = long_work("transfers", 3, {}, 2);
  EXPECT_TRUE(plain.status == 0 && contains(plain.err, "2 workers")) << plain;
  const Result alone = long_work("transfers", 1, {"--clock", "simulated"}, 2);
  ASSERT_TRUE(alone.status == 0 && contains(alone.out, "ticks")) << alone;
  EXPECT_EQ(long_work("transfers", 3, {"--clock", "simulated"}, 2).out, alone.out);
}

TEST(LongWork, StartsNoWorkerWhereTheMaskHasOneCpu) {
  const Result result = long_work("one_cpu", 0);
  EXPECT_TRUE(result.status == 0 && contains(result.err, "0 workers")) << result;
}

TEST(LongWork, GetsNewWorkersInAForkedChild) {
  const Result result = long_work("fork", 3);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.err, "2 workers"), 2) << result;
  EXPECT_EQ(count(result.out, result.out.substr(0, result.out.find(','))), 2) << result;
}

TEST(LongWork, LeavesADeadlockProvable) {
  const Result result = long_work("hang", 3);
  EXPECT_TRUE(result.status == kFoundError && contains(result.err, "[deadlock]")) << result;
}

}  // namespace
}  // namespace shmsim::test
