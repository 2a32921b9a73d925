#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/device/machine/programs.h"

namespace shmsim::test {
namespace {

Result mishap(int pes, const Words& words, const Words& options = {}) {
  Command command = job(pes, scenario("mishaps", words), options);
  command.environment.push_back("SHMSIM_DRAIN_LATE");  // These tests choose it themselves.
  return run(command);
}

std::string at(const std::string& mark) { return marked("mishaps.cpp", mark); }

TEST(Hangs, AlikeWaitersAreOneGroupWithTheWordItsValueAndItsWriter) {
  const Result result = mishap(8, {"one_short"});
  EXPECT_EQ(result.status, kFoundError);
  EXPECT_TRUE(says(result, {at("await_count"), "error", "PEs 1-7, cores 0-47", "5", "[deadlock]"}));
  EXPECT_TRUE(says(result, {"bytes [0, 4) of the local copy", "scenario.h:", "value there is 4",
                            "last written by PE 0 core 0"}));
  EXPECT_EQ(count(result.err, "error:"), 1) << result;
  EXPECT_EQ(count(result.out, "is about to wait"), 7) << result;
}

TEST(Hangs, AreProvedWithoutTheLauncherToo) {
  const auto results = run_by_hand(3, {scenario("mishaps", {"one_short"})});
  int reports = 0;
  for (const Result& result : results) {
    EXPECT_EQ(result.status, kFoundError) << result;
    reports += count(result.err, "[deadlock]");
  }
  EXPECT_EQ(reports, 1);
}

TEST(Hangs, APeThatHasExitedIsNamed) {
  const Result result = mishap(2, {"sender_exits"});
  EXPECT_TRUE(says(result, {at("await_count"), "[deadlock]"}));
  EXPECT_TRUE(says(result, {"PE 0", "exited with status 0"}));
}

TEST(Hangs, BlocksThatNeverGotACoreAreNamed) {
  EXPECT_TRUE(says(mishap(1, {"too_many_blocks"}),
                   {at("meet"), "cores 0-47", "cores 48-49 never got a core", "[deadlock]"}));
}

TEST(Hangs, AStalledPipeIsBlamedOnItsWait) {
  EXPECT_TRUE(says(mishap(1, {"unset_flag"}), {at("wait_for_no_flag"), "MTE2_V 3", "[deadlock]"}));
}

TEST(Hangs, AnotherThreadOfTheProgramMayStillAct) {
  const Result result = mishap(2, {"thread_signals"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(Hangs, AWaitWithATimeoutIsNotStuck) {
  const Result result = mishap(2, {"times_out"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.out, "timed out"), 2) << result;
}

TEST(Hangs, TimeoutShowsWhereEveryoneStands) {
  const Result result = mishap(2, {"sender_sleeps"}, {"--timeout", "4"});
  EXPECT_EQ(result.status, 124);
  EXPECT_TRUE(says(result, {at("await_count"), "PE 1 core 0 is waiting"}));
  EXPECT_TRUE(says(result, {"PE 0 host is blocked outside shmsim"}));
}

TEST(Hangs, AStallWarnsOnceAndCtrlCShowsThePicture) {
  Process launcher(job(2, scenario("mishaps", {"sender_sleeps"})));
  ASSERT_TRUE(launcher.wait_for("warning: no progress for 10 s"));
  launcher.signal(SIGINT);
  const Result result = launcher.finish();
  EXPECT_EQ(result.status, 128 + SIGINT);
  EXPECT_TRUE(says(result, {"interrupted"}));
  EXPECT_EQ(count(result.err, "PE 1 core 0 is waiting"), 2) << result;
}

TEST(Crashes, NameThePeTheCoreAndTheLine) {
  const Result result = mishap(2, {"wild_store"});
  EXPECT_EQ(result.status, kFoundError);
  EXPECT_TRUE(says(result, {at("store_to"), "error", "PE 1 core 2", "[out-of-bounds]"}));
  EXPECT_TRUE(says(mishap(1, {"stack_overflow"}), {"mishaps.cpp:", "overflowed its stack"}));
}

TEST(Crashes, AHostDereferenceOfDeviceMemoryIsFoundByTheChecker) {
  EXPECT_TRUE(says(mishap(1, {"host_dereference"}, {"--check"}),
                   {at("host_dereference"), "error", "device memory"}));
}

TEST(Findings, AFaultWarnsOnceInAPlainRunAndIsAnErrorUnderCheck) {
  const Result plain = mishap(3, {"unpaired_flag", "twice"});
  EXPECT_EQ(plain.status, 0);
  EXPECT_TRUE(says(plain, {at("second_set"), "warning", "[api-misuse]"}));
  EXPECT_TRUE(says(plain, {at("first_set"), "note"}));
  EXPECT_TRUE(says(plain, {at("second_set"), "occurred 12 times"}));
  EXPECT_EQ(count(plain.err, "warning:"), 1) << plain;

  const Result checked = mishap(3, {"unpaired_flag", "once"}, {"--check"});
  EXPECT_EQ(checked.status, kFoundError);
  EXPECT_TRUE(says(checked, {at("first_set"), "error", "never waits", "[api-misuse]"}));
}

TEST(Findings, AreWrittenAsJsonUnlessSuppressed) {
  const TemporaryDirectory folder;
  const std::string findings = folder / "the findings.json";
  mishap(2, {"unpaired_flag", "twice"}, {"--check", "--findings", findings});
  const auto finding = nlohmann::json::parse(read_file(findings));
  EXPECT_EQ(finding["kind"], "api-misuse");
  EXPECT_EQ(finding["severity"], "error");
  EXPECT_EQ("mishaps.cpp:" + finding["line"].dump() + ":", at("second_set"));
  EXPECT_EQ(finding["notes"][0]["function"], "set_twice");

  const auto run_with = [&](const std::string& rules) {
    const std::string file = folder.write("已知 问题/known faults", rules);
    return mishap(2, {"unpaired_flag", "twice"}, {"--check", "--suppressions", file});
  };
  const auto status_with = [&](const std::string& rules) { return run_with(rules).status; };
  EXPECT_EQ(status_with("\xEF\xBB\xBF# 已知问题\r\napi-misuse file=mishaps.cpp function=set_*\r\n"),
            0);
  EXPECT_EQ(status_with("race file=mishaps.cpp\n* function=other\n"), kFoundError);
  EXPECT_EQ(status_with("rase\n"), 2);
  EXPECT_EQ(status_with("\xEF\xBB\xBF* function=\"set_twice\"  # 已知\r\n"), 0);
  EXPECT_EQ(status_with("# GBK: \xD2\xD1\xD6\xAA\r\napi-misuse"), 0);
  EXPECT_EQ(status_with("# CR alone would hide the rule\rapi-misuse\r"), 2);
  const Result utf16 = run_with(std::string("\xFF\xFE*\0\r\0\n\0", 8));
  EXPECT_EQ(utf16.status, 2);
  EXPECT_TRUE(contains(utf16.err, "known faults:1: this is not UTF-8 text")) << utf16;
}

TEST(LateDraining, AKernelThatLacksItsWaitGetsWrongData) {
  EXPECT_EQ(mishap(1, {"missing_wait"}).out, "found 41\n");
  EXPECT_TRUE(contains(mishap(1, {"missing_wait"}, {"--drain-late"}).out, "found 0\n"));
  EXPECT_EQ(mishap(1, {"missing_wait", "right"}, {"--drain-late"}).out, "found 41\n");
}

TEST(Seeds, ExploringFindsEachFaultAndItsSeedReplaysIt) {
  for (const Words& words : {Words{"hand_over_a_block", "no_quiet"},
                             Words{"hand_over_a_block", "no_flush"}, Words{"fresh_memory"}}) {
    const Result found = mishap(2, words, {"--explore", "30"});
    ASSERT_EQ(found.status, EXIT_FAILURE) << words.back() << found;
    const std::size_t flag = found.err.rfind("--seed ");
    ASSERT_NE(flag, std::string::npos) << found;
    const std::string seed = std::to_string(std::stoull(found.err.substr(flag + 7)));
    const Result replayed = mishap(2, words, {"--seed", seed});
    EXPECT_EQ(replayed.status, EXIT_FAILURE) << replayed;
    EXPECT_TRUE(contains(replayed.err, "failed: the right value")) << replayed;
  }
}

TEST(Seeds, ARightProgramSurvivesThem) {
  const Result result = mishap(2, {"hand_over_a_block", "right"}, {"--explore", "30"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(Seeds, ExploringWithoutTheLauncherIsRefused) {
  const auto results =
      run_by_hand(1, {scenario("mishaps", {"missing_wait"}), {"SHMSIM_EXPLORE=5"}});
  EXPECT_EQ(results[0].status, 2);
  EXPECT_TRUE(says(results[0], {"SHMSIM_EXPLORE", "shmsim run -n"}));
}

TEST(Memory, AnAlignedBlockOf512BytesBecomesVisibleWhole) {
  const Result result = mishap(2, {"whole_blocks"});
  EXPECT_EQ(result.status, 0) << result;
}

}  // namespace
}  // namespace shmsim::test
