// A site holds its callers, whether the compiler has inlined them or not.
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "device/base/site.h"
#include "tests/support/expectations.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

using Chains = std::multiset<Words>;

std::string at(const std::string& mark) {
  return marked_line("tests/device/findings/callers.cpp", mark);
}

Words chain(Words marks) {
  std::ranges::transform(marks, marks.begin(), at);
  return marks;
}

Words chain_of(const nlohmann::json& place) {
  Words lines{"callers.cpp:" + place.at("line").dump() + ":"};
  for (const nlohmann::json& caller : place.at("callers")) {
    lines.push_back("callers.cpp:" + caller.at("line").dump() + ":");
  }
  return lines;
}

class Callers : public testing::TestWithParam<std::string> {
 protected:
  Result check(int pes, const std::string& scenario, const std::string& suppressions = "") {
    const Result result = run_job(
        pes, pe_program(build_path("tests/device/findings/callers_" + GetParam()), {scenario}),
        {"--check", "--findings", folder_ / "findings.json", "--suppressions",
         folder_.write("rules", suppressions)});
    findings_.clear();
    for (const std::string& line : lines_of(read_file(folder_ / "findings.json"))) {
      findings_.push_back(nlohmann::json::parse(line));
    }
    return result;
  }

  Chains chains() const {
    Chains all;
    std::ranges::transform(findings_, std::inserter(all, all.end()), chain_of);
    return all;
  }

  const TemporaryDirectory folder_;
  std::vector<nlohmann::json> findings_;
};

TEST_P(Callers, LeadThroughTemplatesMembersAndLambdasAndAreCountedApart) {
  const Result result = check(2, "layers");
  EXPECT_EQ(chains(),
            (Chains{chain({"overrun", "in_member", "in_lambda", "in_process", "first_process"}),
                    chain({"overrun", "in_member", "in_lambda", "in_process", "second_process"}),
                    chain({"in_kernel"})}))
      << result;
  EXPECT_TRUE(says(result, {at("in_member"), "note: in 'overrun', called from here"}));
  EXPECT_TRUE(says(result, {at("second_process"), "note: in 'Stage<int>::process', called"}));
  EXPECT_TRUE(says(result, {at("overrun"), "occurred 2 times", at("first_process")}));
  EXPECT_TRUE(says(result, {at("overrun"), "occurred 6 times", at("second_process")}));
}

TEST_P(Callers, AreAllOpenToSuppressions) {
  check(1, "layers", "out-of-bounds function=process");
  EXPECT_EQ(chains(), Chains{chain({"in_kernel"})});
  EXPECT_EQ(check(1, "layers", "out-of-bounds function=layers").status, 0);
  check(1, "layers", "out-of-bounds function=recursion");
  EXPECT_EQ(chains().size(), 3U);
}

// The 4096 paths differ only in which of the two recursive calls they have taken.
TEST_P(Callers, FollowPointersAndDoNotMultiplyInRecursion) {
  const Result result = check(1, "recursion");
  EXPECT_EQ(chains().size(), 4U) << result;
  for (const Words& lines : chains()) {
    EXPECT_EQ(lines.at(1), at("at_bottom"));
    EXPECT_EQ(lines.back(), at("through_pointer"));
  }
}

TEST_P(Callers, ArePrintedForFiveChainsOfALineInTheWholeJob) {
  const Result result = check(3, "many_callers");
  EXPECT_EQ(count(result.err, ": error: "), 5) << result;
  EXPECT_EQ(count(result.err, "for 8 chains of callers, of which 5 are shown"), 1) << result;
  EXPECT_EQ(findings_.size(), 8U);
}

TEST_P(Callers, AreKeptForEachSimtThreadAndLeadThroughTheLibrary) {
  const Result result = check(1, "threads");
  EXPECT_EQ(chains(), (Chains{chain({"thread_overrun", "first_thread", "start_threads"}),
                              chain({"thread_overrun", "second_thread", "start_threads"})}))
      << result;
}

TEST_P(Callers, AreGivenForBothAccessesOfARaceBetweenProcesses) {
  const Result result = check(2, "race");
  ASSERT_EQ(findings_.size(), 1U) << result;
  EXPECT_EQ((Chains{chain_of(findings_[0]), chain_of(findings_[0]["notes"][0])}),
            (Chains{chain({"put", "put_of_first"}), chain({"put", "put_of_second"})}));
  EXPECT_TRUE(says(result, {at("put_of_first"), "in 'put', called from here"}));
  EXPECT_TRUE(says(result, {at("put_of_second"), "in 'put', called from here"}));
}

TEST_P(Callers, GroupWaitersApart) {
  const Result result = check(3, "hang");
  ASSERT_EQ(chains(), (Chains{chain({"await", "first_await"}), chain({"await", "second_await"})}))
      << result;
  for (const nlohmann::json& finding : findings_) {
    const bool is_first = chain_of(finding).back() == at("first_await");
    EXPECT_TRUE(contains(finding["message"].get<std::string>(),
                         is_first ? "PE 0 core 0 is waiting" : "PEs 1-2, core 0 are waiting"))
        << result;
  }
}

TEST_P(Callers, ThatWereInlinedAreGivenForHostCode) {
  const Result result = check(1, "host");
  EXPECT_EQ(chains(), (Chains{chain({"free", "first_free"}), chain({"free", "second_free"})}))
      << result;
  EXPECT_TRUE(says(result, {at("first_free"), "in 'free_wrongly', called from here"}));
}

INSTANTIATE_TEST_SUITE_P(Levels, Callers, testing::Values("O0", "O2"),
                         [](const auto& level) { return level.param; });

TEST(PackedLocation, KeepsAnyNameAndLosesOnlyWholeOuterCallers) {
  SourceLocation where{
      "a \"b\"\\\n.cpp", "", 3, 4, {{"c d.h", "f<1, 2>", 5, 6}, {"e", "g", 7, 89}}};
  EXPECT_EQ(unpack_location(pack(where)), where);
  const std::string cut = pack(where, pack(where).size() - 1);
  where.callers.pop_back();
  EXPECT_EQ(unpack_location(cut), where);
}

}  // namespace
}  // namespace shmsim::test
