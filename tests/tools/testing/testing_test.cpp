#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {
namespace {

std::string between(const std::string& text, const std::string& start, const std::string& end) {
  const std::size_t first = text.find(start);
  return first == text.npos ? "" : text.substr(first, text.find(end, first + 1) - first);
}

TEST(TestingLibrary, FailsEachWrongTestAloneWithItsPeAndLine) {
  const TemporaryDirectory folder;
  const Result result = run({{build_path("tests/tools/testing/testing_specimens"),
                              "--gtest_output=xml:" + folder / "report.xml"},
                             {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "SHMSIM_SEED"}});
  ASSERT_EQ(result.status, 1) << result;
  const std::string report = read_file(folder / "report.xml");
  const std::string source = read_file(source_path("tests/tools/testing/specimens.cpp"));
  const auto verdict = [&](const std::string& name) {
    return between(report, fmt::format("<testcase name=\"{}\"", name), "<testcase");
  };

  const std::pair<std::string, std::string> failures[] = {
      {"FailsOnOnePe", "PE 2 (3 PEs): Expected"},
      {"Asserts", "PE 1 (2 PEs): Expected"},
      {"IsKilled", "PE 1 (2 PEs): was killed by signal 9"},
      {"Crashes", "PE 1 (2 PEs): was killed by signal 11"},
      {"Aborts", "PE 0 (2 PEs): was killed by signal 6"},
      {"CrashesInAKernel", "PE 0 core 0 divides an integer by zero, and uses the result"},
      {"AssertsInAKernel", "Assertion `aclshmem_my_pe() == 0' failed"},
      {"Throws", "PE 0 (1 PE): out of luck"},
      {"HangsInAKernel", "PE 1 core 0 is running count_for_ever"},
      {"HangsAfterItsRace", "The job (2 PEs): did not end in 3 s"},
      {"Deadlocks", "[deadlock]"},
      {"Races", "[race]"},
      {"MissesAFinding", "no [race] was reported"},
      {"FailsUnderOneSeed", "SHMSIM_SEED=2"},
  };
  for (const auto& [name, message] : failures) {
    const int line = 1 + count(source.substr(0, source.find("// fails " + name + '\n')), "\n");
    const std::string text = verdict(name);
    EXPECT_EQ(count(text, "<failure "), 1) << text;
    EXPECT_TRUE(contains(text, fmt::format("specimens.cpp:{}\n", line))) << text;
    EXPECT_TRUE(contains(text, message)) << text;
  }
  EXPECT_TRUE(contains(verdict("Races"), "pe.symmetric&lt;int&gt;(kCount)")) << verdict("Races");
  EXPECT_TRUE(contains(verdict("IsSkipped"), "result=\"skipped\""));
  EXPECT_TRUE(contains(result.out, "[  PASSED  ] 4 tests")) << result;
}

}  // namespace
}  // namespace shmsim::test
