// Whatever a program makes and destroys in a loop leaves nothing behind, in the machine or in an
// observer. Time that grows with the square of the rounds comes from tables that grow, so this
// shows linear time too.
#include <gtest/gtest.h>

#include <cstdio>
#include <string>
#include <tuple>

#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

struct Loop {
  const char* name;
  int pes = 1;
  int rounds = 1500;  // More than any bounded table has entries.
};

std::ostream& operator<<(std::ostream& stream, const Loop& loop) { return stream << loop.name; }

class Growth : public testing::TestWithParam<std::tuple<Loop, std::string>> {};

TEST_P(Growth, IsNone) {
  // Less than the smallest block of the heap for each round, and than a page for every tenth.
  constexpr long kHeapBytesPerRound = 16;
  constexpr long kResidentBytesPerRound = 400;
  const auto& [loop, mode] = GetParam();
  const TemporaryDirectory folder;
  Command command =
      job(loop.pes,
          pe_program(build_path("tests/observers/checker/checker_loops"), {loop.name, "correct"}),
          mode == "plain"   ? Words{}
          : mode == "check" ? Words{"--check"}
                            : Words{"--trace", folder / "trace"});
  command.environment.push_back("ROUNDS=" + std::to_string(loop.rounds));
  const Result result = run(command);
  ASSERT_EQ(result.status, 0) << result;
  ASSERT_EQ(lines_of(result.out).size(), loop.pes) << result;
  for (const std::string& line : lines_of(result.out)) {
    long heap = 0;
    long resident = 0;
    ASSERT_EQ(std::sscanf(line.c_str(), "grew %ld %ld", &heap, &resident), 2) << result;
    EXPECT_LT(heap, kHeapBytesPerRound * loop.rounds);
    EXPECT_LT(resident, kResidentBytesPerRound * loop.rounds);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Loops, Growth,
    testing::Combine(testing::Values(Loop{"launches"}, Loop{"streams"}, Loop{"events"},
                                     Loop{"contexts"}, Loop{"device_blocks"}, Loop{"pinned_blocks"},
                                     Loop{"symmetric_blocks", 2}, Loop{"teams", 2},
                                     Loop{"instances", 2, 300}, Loop{"threads"},
                                     Loop{"unordered_threads"}, Loop{"host_functions"}),
                     testing::Values("plain", "check", "trace")),
    [](const auto& run) { return std::get<0>(run.param).name + ("_" + std::get<1>(run.param)); });

}  // namespace
}  // namespace shmsim::test
