#include "tests/support/hosts.h"
#include "tests/support/scenario_commands.h"

namespace shmsim::test {
namespace {

Result across(int hosts, int pes, const std::string& name, const Words& options = {}) {
  return Hosts(hosts).run_job(pes, scenario("device/islands/across", {name}), options);
}

TEST(RemoteMemory, AFlagDoesNotOvertakeDataThatGoesToAnotherHost) {
  SKIP_WITHOUT_HOSTS();
  for (const int hosts : {2, 3}) {  // The flag stays on its host, and goes to a third.
    expect_quiet_success(across(hosts, 3, "third_party"));
  }
}

TEST(RemoteMemory, OfTwoPesThatRaiseAFlagAndLookOneSeesTheOthers) {
  SKIP_WITHOUT_HOSTS();
  expect_quiet_success(across(2, 2, "both_look"));
}

TEST(RemoteMemory, AtomicsFromAllHostsLoseNothing) {
  SKIP_WITHOUT_HOSTS();
  const Result result = across(3, 6, "one_counter");
  expect_quiet_success(result);
  EXPECT_EQ(result.out, "1200\n0\n0\n0\n0\n0\n");
}

TEST(RemoteMemory, ALoopThatPollsItIsWokenByAThirdHost) {
  SKIP_WITHOUT_HOSTS();
  for (const Words& options : {Words{}, Words{"--seed", "1"}}) {
    const Result result = across(4, 4, "polls_elsewhere", options);
    expect_quiet_success(result);
    EXPECT_EQ(result.out, "0\n0\n0\n100\n");
  }
}

TEST(RemoteMemory, PutsToOnePlaceOfSeveralPesKeepTheirOwnBytes) {
  SKIP_WITHOUT_HOSTS();
  expect_quiet_success(across(2, 8, "nearly_the_same"));
}

TEST(RemoteMemory, AHostThatDereferencesItIsTold) {
  SKIP_WITHOUT_HOSTS();
  const Result result = across(2, 2, "host_dereferences");
  expect_end(result, kFoundError, "PE 0 host dereferences a pointer to device memory");
  EXPECT_EQ(result.out, "");
}

}  // namespace
}  // namespace shmsim::test
