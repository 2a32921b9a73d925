// Many rounds, many jobs, large heaps and long waits.
#include <sstream>

#include "tests/faults/programs.h"

namespace shmsim::test {
namespace {

using Scale = LeavesNothing;

struct Usage {
  std::int64_t descriptors = 0;
  std::int64_t threads = 0;
  std::int64_t allocated_bytes = 0;
  std::int64_t resident_bytes = 0;
  std::int64_t mapped_bytes = 0;
};

Usage usage_in(const Result& result, const std::string& when) {
  Usage usage;
  std::istringstream(result.out.substr(result.out.find(when) + when.size())) >> usage.descriptors >>
      usage.threads >> usage.allocated_bytes >> usage.resident_bytes >> usage.mapped_bytes;
  return usage;
}

// From the end of the first fifth of the rounds to the last.
void expect_no_growth(int rounds, const Words& variables, int spare_bytes) {
  // Else the C library keeps freed blocks for each thread, and maps an arena when threads collide.
  Command each{trial({"rounds", std::to_string(rounds)}), variables};
  each.environment.push_back("GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1");
  for (const Result& result : run_by_hand(2, each)) {
    ASSERT_EQ(result.status, 0) << result;
    const Usage early = usage_in(result, "early");
    const Usage last = usage_in(result, "last");
    EXPECT_EQ(last.descriptors, early.descriptors) << result;
    EXPECT_LE(last.threads, early.threads + 2) << result;  // Joined threads linger for a moment.
    if (!kAddressSanitizer) {                              // It holds freed memory back.
      EXPECT_LT(last.allocated_bytes - early.allocated_bytes, spare_bytes) << result;
      EXPECT_LT(last.resident_bytes - early.resident_bytes, 1024 * 1024) << result;
      EXPECT_LT(last.mapped_bytes - early.mapped_bytes, 4 * 1024 * 1024) << result;
    }
  }
}

TEST_F(Scale, AThousandRoundsOfInitAndFinalizeLeakNothing) {
  expect_no_growth(kAddressSanitizer ? 50 : 1000, {}, 8 * 1024);
}

// The checker keeps a small record of each past instance, to which its history may refer.
TEST_F(Scale, CheckedRoundsKeepOnlyASmallRecord) {
  expect_no_growth(50, {"SHMSIM_CHECK=1"}, 40 * 2048);
}

TEST_F(Scale, TwentyJobsRunAtOnce) {
  std::vector<Process> jobs;
  for (int started = 0; started < 20; ++started) {
    jobs.emplace_back(job(3, healthy_program()));
  }
  for (const Result& result : finish_all(jobs)) {
    expect_quiet_success(result);
    EXPECT_EQ(count(result.out, "launched"), 3) << result;
  }
}

TEST_F(Scale, KernelsReachOffsetsAbove4GiB) {
  for (const Words& options : {Words{}, Words{"--check"}, Words{"--seed", "1"}}) {
    expect_quiet_success(run_job(2, trial({"far_offsets"}), options));
  }
}

TEST_F(Scale, WorkInAnotherInstanceIsNoStall) {
  expect_quiet_success(run_job(2, trial({"wait_in_second_instance", "11"})));
}

}  // namespace
}  // namespace shmsim::test
