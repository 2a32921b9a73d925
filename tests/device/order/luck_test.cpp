#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

Result try_luck(int pes, const Words& words, const Words& options = {}) {
  return run_job(pes, scenario("device/order/luck", words), options);
}

TEST(LateDraining, AKernelThatLacksItsWaitGetsWrongData) {
  EXPECT_EQ(try_luck(1, {"missing_wait"}).out, "found 41\n");
  EXPECT_EQ(try_luck(1, {"missing_wait"}, {"--drain-late"}).out, "found 1515870810\n");  // 0x5A...
  EXPECT_EQ(try_luck(1, {"missing_wait", "right"}, {"--drain-late"}).out, "found 41\n");
}

TEST(Seeds, ExploringFindsEachFaultAndItsSeedReplaysIt) {
  for (const Words& words : {Words{"hand_over_a_block", "no_quiet"},
                             Words{"hand_over_a_block", "no_flush"}, Words{"fresh_memory"}}) {
    const Result found = try_luck(2, words, {"--explore", "30"});
    ASSERT_EQ(found.status, EXIT_FAILURE) << words.back() << found;
    const std::size_t flag = found.err.rfind("--seed ");
    ASSERT_NE(flag, std::string::npos) << found;
    const std::string seed = std::to_string(std::stoull(found.err.substr(flag + 7)));
    const Result replayed = try_luck(2, words, {"--seed", seed});
    EXPECT_EQ(replayed.status, EXIT_FAILURE) << replayed;
    EXPECT_TRUE(contains(replayed.err, "failed: the right value")) << replayed;
  }
}

TEST(Seeds, ARightProgramSurvivesThem) {
  const Result result = try_luck(2, {"hand_over_a_block", "right"}, {"--explore", "30"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(Seeds, ExploringWithoutTheLauncherIsRefused) {
  const auto results =
      run_by_hand(1, {scenario("device/order/luck", {"missing_wait"}), {"SHMSIM_EXPLORE=5"}});
  EXPECT_EQ(results[0].status, 2);
  EXPECT_TRUE(says(results[0], {"SHMSIM_EXPLORE", "shmsim run -n"}));
}

}  // namespace
}  // namespace shmsim::test
