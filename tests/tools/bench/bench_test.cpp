// That the benchmark's workloads move the right data, and that its command reports. Nothing is
// timed.
#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

TEST(Workloads, CheckTheDataThatTheyMove) {
  struct Case {
    const char* name;
    int pes;
    int bytes;
    int compared;  // Elements, on the PE that receives.
  };
  constexpr int kPastTheCaches = (16 << 20) + 36;
  for (const Case& each :
       {Case{"put_mte", 2, kPastTheCaches, kPastTheCaches / 4},
        Case{"get_sdma", 2, kPastTheCaches, kPastTheCaches / 4}, Case{"all_gather", 3, 4096, 3072},
        Case{"supernode", 3, 4096, 3072}, Case{"ring", 3, 4096, 1024}}) {
    const Result result =
        run_job(each.pes, pe_program(build_path("tools/bench/workloads"),
                                     {each.name, std::to_string(each.bytes), "1"}));
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_TRUE(contains(result.out, std::to_string(each.compared) + " elements compared: ok"))
        << result;
  }
}

// Or the rows on its cost would time the reporting of an error.
TEST(Workloads, ThatMeasureTheCheckerGiveItNothingToFind) {
  for (const char* name : {"gather_by_gets", "all_to_all", "all_reduce", "scalar_dispatch"}) {
    const Result result = run_job(
        3, pe_program(build_path("tools/bench/workloads"), {name, "0", "2", "4"}), {"--check"});
    EXPECT_TRUE(result.status == 0 && result.err.empty()) << result;
    EXPECT_TRUE(contains(result.out, "holding")) << result;
  }
}

TEST(Workloads, OfThreadsGiveWhatTheirNativeLoopsGive) {
  for (const char* work :
       {"add", "add_bytes", "copy", "leaky_relu", "relu", "floor_mod", "sigmoid"}) {
    for (const char* blocks : {"0", "3"}) {
      const Result result =
          run({{build_path("tools/bench/simt_kernels"), work, "10001", blocks, "256"}});
      EXPECT_TRUE(result.status == 0 && contains(result.out, "10001 elements compared: ok"))
          << result;
    }
  }
}

TEST(Workloads, OfArithmeticCheckTheirResults) {
  for (const auto& [work, size] : {std::pair{"product", "400"}, std::pair{"gelu", "16384"}}) {
    const Result result = run({{build_path("tools/bench/arithmetic"), work, size}});
    EXPECT_TRUE(result.status == 0 && result.out.starts_with("seconds ")) << result;
  }
}

Result bench(const std::string& group) {
  return run({{source_path("tools/bench/run"), "--build", build_path(""), "--rounds", "1", group}});
}

TEST(Bench, PrintsARowAndSaysByItsStatusWhetherItIsMet) {
  const Result result = bench("launch");
  const Words lines = lines_of(result.out);
  ASSERT_EQ(lines.size(), 3U) << result;
  EXPECT_TRUE(lines[2].starts_with("| Launch and synchronise an empty kernel | ")) << result;
  EXPECT_TRUE(lines[2].ends_with(result.status == 0 ? "| 20 us | met |" : "| 20 us | short |"))
      << result;
  std::istringstream cell(lines[2].substr(lines[2].find('|', 1) + 1));
  double figure = 0;
  std::string unit;
  cell >> figure >> unit;
  if (figure != 20) {  // It is rounded.
    EXPECT_EQ(result.status, unit == "us" && figure < 20 ? 0 : 1) << result;
  }
}

TEST(Bench, RefusesAnUnknownGroupByName) {
  const Result result = bench("lunch");
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.err, "there is no group 'lunch'")) << result;
}

}  // namespace
}  // namespace shmsim::test
