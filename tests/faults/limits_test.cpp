// The main limits of docs/limits.md: up to each all works, and past it the refusal names it.
#include "tests/faults/programs.h"

namespace shmsim::test {
namespace {

using Limits = LeavesNothing;

TEST_F(Limits, MoreMemoryThanTheChipHasIsRefusedAndTheProgramGoesOn) {
  const Result result = run_job(2, trial({"too_much_memory"}));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_TRUE(says(result, {"device 0 has no room for 68719476737 bytes"}));
  for (const char* pe : {"fails on PE 0", "fails on PE 1"}) {
    EXPECT_TRUE(says(result, {pe, "on PE 1, a heap of", "does not fit", "64 GiB"}));
  }
}

TEST_F(Limits, WhatIsPastOneIsRefusedByName) {
  const struct {
    Words trial;
    const char* message;
  } cases[] = {
      {{"heaps", "41"}, "not 2 MiB to 40 GiB"}, {{"pes", "16385"}, "not 1 to 16384"},
      {{"pes", "600"}, "48 TiB of addresses"},  // Without waiting for the other 599.
      {{"blocks", "65536"}, "65535"},           {{"device", "16384"}, "they are 0 to 16383"},
  };
  for (const auto& [words, message] : cases) {
    const Result result = run_job(1, trial(words));
    EXPECT_TRUE(result.status > 0 && result.status < 124) << result;
    EXPECT_TRUE(says(result, {message}));
  }
}

TEST_F(Limits, WhatIsAtOneWorks) {
  if (kAddressSanitizer) {
    GTEST_SKIP() << "it would take too long";
  }
  for (const Words& words : {Words{"heaps", "40"}, Words{"blocks", "65535"},
                             Words{"device", "16383"}, Words{"streams", "2000"}}) {
    expect_quiet_success(run_job(1, trial(words)));
  }
}

TEST_F(Limits, MoreBusyStreamsThanMappingsAreNamed) {
  const int mappings = std::stoi(read_file("/proc/sys/vm/max_map_count"));
  if (mappings > 100'000 || kAddressSanitizer) {
    GTEST_SKIP() << "using up " << mappings << " mappings would take too long here";
  }
  expect_end(run_job(1, trial({"streams", std::to_string(mappings)})), 1, "vm.max_map_count");
}

TEST_F(Limits, AProcessHas255Instances) {
  if (kAddressSanitizer) {
    GTEST_SKIP() << "it would take too long";
  }
  const auto make_room = [] { limit_open_files(256 * 17); };  // As docs/limits.md says for PE 0.
  SKIP_UNLESS_ALLOWED(make_room);
  Command command = job(1, trial({"too_many_instances"}));
  command.prepare = make_room;
  const Result result = run(command);
  expect_end(result, 0, "at most 255 instances");
  EXPECT_EQ(result.out, "255 instances\n");
}

}  // namespace
}  // namespace shmsim::test
