#include <random>

#include "tests/device/job/programs.h"

namespace shmsim::test {
namespace {

using Ending = LeavesNothing;

TEST_F(Ending, APeThatEndsAtAnyMomentOfACollectiveIsNamedWithItsStatus) {
  const struct {
    const char* fate;
    int status;
    const char* words;
  } kFates[] = {
      {"kill", 137, "shmsim: PE {} was killed by signal 9"},
      {"exit-3", 3, "shmsim: PE {} exited with status 3"},
      {"_exit-5", 5, "shmsim: PE {} exited with status 5"},
      {"exit-0", 66, "PE {}: exited with status 0 without finalizing"},
  };
  std::mt19937 random(1);
  for (int run = 0; run < 24; ++run) {
    const auto& [fate, status, words] = kFates[run % std::size(kFates)];
    const unsigned victim = random() % 8;
    const std::string word = fmt::format("{} {} {}", victim, 1 + random() % 30'000, fate);
    SCOPED_TRACE(word);
    const Result result = run_job(8, together({"collective", word}));
    expect_end(result, status, fmt::format(fmt::runtime(words), victim));
    EXPECT_EQ(count(result.err, "because PE"),
              count(result.err, fmt::format("because PE {} ", victim)))
        << result;
  }
}

TEST_F(Ending, EveryPeNamesTheFirstCauseWithoutALauncherToo) {
  const auto results = run_by_hand(4, {together({"collective", "2 5000 exit-3"})});
  for (const int pe : {0, 1, 3}) {
    expect_end(results[pe], 1, fmt::format("PE {} stops, because PE 2 exited with status 3", pe));
  }
  EXPECT_EQ(results[2].status, 3) << results[2];
}

TEST_F(Ending, TheFirstToFailIsBlamedThoughItIsTheLastToExit) {
  expect_end(run_job(2, together({"slow_failure"})), 3, "shmsim: PE 1 exited with status 3");
}

TEST_F(Ending, AnAbruptExitWith0IsNoDeath) {
  const Result result = run_job(2, together({"abrupt_success"}));
  expect_end(result, 66, "PE 0: exited with status 0 without finalizing");
  EXPECT_FALSE(contains(result.err, "died")) << result;
}

}  // namespace
}  // namespace shmsim::test
