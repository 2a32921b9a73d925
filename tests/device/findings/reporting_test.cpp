#include <nlohmann/json.hpp>

#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

Result misuse(int pes, const Words& words, const Words& options = {}) {
  return run_job(pes, scenario("device/findings/flags", words), options);
}

std::string in_flags(const std::string& mark) {
  return marked_line("tests/device/findings/flags.cpp", mark);
}

TEST(Findings, AFaultWarnsOnceInAPlainRunAndIsAnErrorUnderCheck) {
  const Result plain = misuse(3, {"unpaired_flag", "twice"});
  EXPECT_EQ(plain.status, 0);
  EXPECT_TRUE(says(plain, {in_flags("second_set"), "warning", "[api-misuse]"}));
  EXPECT_TRUE(says(plain, {in_flags("first_set"), "note"}));
  EXPECT_TRUE(says(plain, {in_flags("second_set"), "occurred 12 times"}));
  EXPECT_EQ(count(plain.err, "warning:"), 1) << plain;

  const Result checked = misuse(3, {"unpaired_flag", "once"}, {"--check"});
  EXPECT_EQ(checked.status, kFoundError);
  EXPECT_TRUE(says(checked, {in_flags("first_set"), "error", "never waits", "[api-misuse]"}));
}

TEST(Findings, AreWrittenAsJsonUnlessSuppressed) {
  const TemporaryDirectory folder;
  const std::string findings = folder / "the findings.json";
  misuse(2, {"unpaired_flag", "twice"}, {"--check", "--findings", findings});
  const auto finding = nlohmann::json::parse(read_file(findings));
  EXPECT_EQ(finding["kind"], "api-misuse");
  EXPECT_EQ(finding["severity"], "error");
  EXPECT_EQ("flags.cpp:" + finding["line"].dump() + ":", in_flags("second_set"));
  EXPECT_EQ(finding["notes"][0]["function"], "set_twice");

  const auto run_with = [&](const std::string& rules) {
    const std::string file = folder.write("已知 问题/known faults", rules);
    return misuse(2, {"unpaired_flag", "twice"}, {"--check", "--suppressions", file});
  };
  const auto status_with = [&](const std::string& rules) { return run_with(rules).status; };
  EXPECT_EQ(status_with("\xEF\xBB\xBF# 已知问题\r\napi-misuse file=flags.cpp function=set_*\r\n"),
            0);
  EXPECT_EQ(status_with("race file=flags.cpp\n* function=other\n"), kFoundError);
  EXPECT_EQ(status_with("rase\n"), 2);
  EXPECT_EQ(status_with("\xEF\xBB\xBF* function=\"set_twice\"  # 已知\r\n"), 0);
  EXPECT_EQ(status_with("# GBK: \xD2\xD1\xD6\xAA\r\napi-misuse"), 0);
  EXPECT_EQ(status_with("# CR alone would hide the rule\rapi-misuse\r"), 2);
  const Result utf16 = run_with(std::string("\xFF\xFE*\0\r\0\n\0", 8));
  EXPECT_EQ(utf16.status, 2);
  EXPECT_TRUE(contains(utf16.err, "known faults:1: this is not UTF-8 text")) << utf16;
}

}  // namespace
}  // namespace shmsim::test
