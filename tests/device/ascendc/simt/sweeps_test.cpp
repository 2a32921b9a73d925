// That threads which are swept, or whose accesses take a short cut, do what they do on the general
// path. An observer sends them down that one.
#include <set>

#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

class Sweeps : public testing::TestWithParam<std::string> {
 protected:
  Result run_kernels(const Words& words, const Words& options = {}) {
    Words program = {build_path("tests/device/ascendc/simt/" + GetParam())};
    program.insert(program.end(), words.begin(), words.end());
    return run_job(1, program, options);
  }
  Result run_observed(const Words& words) {
    return run_kernels(words, {"--trace", folder_ / "trace"});
  }

 private:
  TemporaryDirectory folder_;
};

// The kernels of which some block was not swept.
std::set<std::string> not_swept(const Result& result) {
  std::set<std::string> names;
  for (const std::string& line : lines_of(result.err)) {
    if (line.ends_with(" blocks not swept") && !line.ends_with(" 0 blocks not swept")) {
      names.insert(line.substr(0, line.find(':')));
    }
  }
  return names;
}

std::string findings_in(const Result& result) {
  std::string findings;
  for (const std::string& line : lines_of(result.err)) {
    findings += contains(line, "sweeps.cpp:") ? line + "\n" : "";
  }
  return findings;
}

TEST_P(Sweeps, ChangeNeitherDataNorTime) {
  const Result general = run_observed({"right"});
  ASSERT_EQ(general.status, 0) << general;
  EXPECT_TRUE(contains(general.out, "right") && !contains(general.out, "WRONG")) << general;
  EXPECT_TRUE(not_swept(general).contains("striding")) << general;

  const Result swept = run_kernels({"right"});
  EXPECT_EQ(swept.out, general.out);
  std::set<std::string> expected = {"clashing_in_one_block",
                                    "catching_up",
                                    "wrapping_in_one_block",
                                    "shifting",
                                    "one_target",
                                    "lone_thread",
                                    "wrapping",
                                    "short_rows",
                                    "gathering",
                                    "long_with_bound_in_memory"};
  if (GetParam() == "sweeps_pure") {  // Its pointers into UB are plain ones.
    expected.insert({"through_ub", "parting_in_ub"});
  }
  EXPECT_EQ(not_swept(swept), expected);

  EXPECT_EQ(run_kernels({"right"}, {"--cpus-per-pe", "3"}).out, general.out);
  EXPECT_EQ(run_kernels({"right", "decline"}).out, general.out);
}

TEST_P(Sweeps, PushTheSameLinesOutOfASmallL2) {
  const Words chip = {"--chip", source_path("tests/device/ascendc/simt/small_l2.toml")};
  const Result swept = run_kernels({"right"}, chip);
  ASSERT_EQ(swept.status, 0) << swept;
  EXPECT_EQ(swept.out, run_kernels({"right", "decline"}, chip).out);
  EXPECT_NE(swept.out, run_kernels({"right"}).out);
}

TEST_P(Sweeps, GiveTheSameFindings) {
  const Result swept = run_kernels({"faulty"});
  EXPECT_EQ(swept.status, kFoundError);
  EXPECT_EQ(count(swept.err, " 0 blocks not swept"), 2) << swept;
  EXPECT_TRUE(contains(swept.err, "divides an integer by zero")) << swept;
  EXPECT_TRUE(contains(swept.err, "before anything has set it")) << swept;
  const Result general = run_observed({"faulty"});
  EXPECT_EQ(findings_in(swept), findings_in(general));
  EXPECT_EQ(swept.out, general.out);
}

INSTANTIATE_TEST_SUITE_P(Simt, Sweeps, testing::Values("sweeps_pure", "sweeps_in_vector_functions"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace shmsim::test
