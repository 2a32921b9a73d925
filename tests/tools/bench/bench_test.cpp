// That the benchmark's workloads move the right data, and that its command reports. Nothing is
// timed.
#include <gtest/gtest.h>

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
}

TEST(Bench, RefusesAnUnknownGroupByName) {
  const Result result = bench("lunch");
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.err, "there is no group 'lunch'")) << result;
}

}  // namespace
}  // namespace shmsim::test
