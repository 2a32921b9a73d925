#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

Result crash(int pes, const Words& words, const Words& options = {}) {
  return run_job(pes, scenario("device/host/crashes", words), options);
}

std::string at(const std::string& mark) {
  return marked_line("tests/device/host/crashes.cpp", mark);
}

TEST(Crashes, NameThePeTheCoreAndTheLine) {
  const Result result = crash(2, {"wild_store"});
  EXPECT_EQ(result.status, kFoundError);
  EXPECT_TRUE(says(result, {at("store_to"), "error", "PE 1 core 2", "[out-of-bounds]"}));
  EXPECT_TRUE(says(crash(1, {"stack_overflow"}), {"crashes.cpp:", "overflowed its stack"}));
}

TEST(Crashes, AHostDereferenceOfDeviceMemoryIsFoundByTheChecker) {
  EXPECT_TRUE(says(crash(1, {"host_dereference"}, {"--check"}),
                   {at("host_dereference"), "error", "device memory"}));
}

}  // namespace
}  // namespace shmsim::test
