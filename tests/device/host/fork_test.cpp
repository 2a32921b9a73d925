#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

TEST(Fork, AtAnyMomentLeavesTheChildAMachineOfItsOwn) {
  const Result result = run({{build_path("tests/device/host/early_forks")}});
  EXPECT_EQ(result.status, 0) << result;
}

}  // namespace
}  // namespace shmsim::test
