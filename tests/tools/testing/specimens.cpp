// A comment such as "fails Crashes" marks the line at which that test must be said to fail.
#include <signal.h>
#include <unistd.h>

#include "shmsim/testing.h"

constexpr int kCount = 256;

[[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void ring_put(__gm__ int* inbox,
                                                                  __gm__ int* outbox) {
  aclshmem_int32_put(inbox, outbox, kCount, (aclshmem_my_pe() + 1) % aclshmem_n_pes());
}

[[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void all_to_first(__gm__ int* inbox,
                                                                      __gm__ int* outbox) {
  aclshmem_int32_put(inbox, outbox, kCount, 0);  // fails Races
}

[[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void wait_in_vain(__gm__ int* signal) {
  aclshmem_signal_wait_until(signal, ACLSHMEM_CMP_EQ, 1);  // fails Deadlocks
}

[[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void insist_on_first() {
  assert(aclshmem_my_pe() == 0);
}

[[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void divide_by_pe(__gm__ int* word) {
  *word /= aclshmem_my_pe();  // fails CrashesInAKernel
}

[[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void count_for_ever(__gm__ int* word) {
  while (true) *word += 1;  // fails HangsInAKernel
}

static void race(shmsim::testing::Pe& pe) {
  auto outbox = pe.device<int>(kCount, pe.id() + 1);
  auto inbox = pe.symmetric<int>(kCount);
  all_to_first<<<1, nullptr, pe.stream()>>>(inbox.data(), outbox.data());
}

SHMSIM_TEST(Specimen, FailsOnOnePe, pes({1, 3})) {
  EXPECT_NE(pe.id(), 2);  // fails FailsOnOnePe
}

SHMSIM_TEST(Specimen, Asserts, pes(2)) {
  ASSERT_EQ(pe.id(), 0);  // fails Asserts
  aclshmem_barrier_all();
}

SHMSIM_TEST(Specimen, IsKilled) {  // fails IsKilled
  if (pe.id() == 1) {
    raise(SIGKILL);
  }
}

SHMSIM_TEST(Specimen, Crashes) {
  int word = 0;
  int* const volatile words[] = {&word, nullptr};
  *words[pe.id()] = 1;  // fails Crashes
}

SHMSIM_TEST(Specimen, Aborts) {
  if (pe.id() == 0) {
    abort();  // fails Aborts
  }
}

SHMSIM_TEST(Specimen, CrashesInAKernel) {
  divide_by_pe<<<1, nullptr, pe.stream()>>>(pe.device<int>(1).data());
}

SHMSIM_TEST(Specimen, AssertsInAKernel) {
  insist_on_first<<<1, nullptr, pe.stream()>>>();
  pe.wait();  // fails AssertsInAKernel
}

SHMSIM_TEST(Specimen, Throws, pes(1)) {  // fails Throws
  throw std::runtime_error("out of luck");
}

SHMSIM_TEST(Specimen, HangsInAKernel, timeout(3)) {
  if (pe.id() == 1) {
    count_for_ever<<<1, nullptr, pe.stream()>>>(pe.device<int>(1).data());
  }
}

SHMSIM_TEST(Specimen, HangsAfterItsRace, expect_finding("race").timeout(3)) {
  race(pe);
  pe.wait_all();  // fails HangsAfterItsRace
  pause();
}

SHMSIM_TEST(Specimen, Deadlocks, pes(2)) {
  auto signal = pe.symmetric<int>(1);
  wait_in_vain<<<1, nullptr, pe.stream()>>>(signal.data());
}

SHMSIM_TEST(Specimen, Races, pes(2)) { race(pe); }

SHMSIM_TEST(Specimen, MissesAFinding, expect_finding("race")) {}  // fails MissesAFinding

SHMSIM_TEST(Specimen, FailsUnderOneSeed, pes(1).seeds(5)) {
  EXPECT_STRNE(std::getenv("SHMSIM_SEED"), "2");  // fails FailsUnderOneSeed
}

SHMSIM_TEST(Specimen, IsSkipped, pes(2)) { GTEST_SKIP(); }

SHMSIM_TEST(Specimen, ExpectsItsRace, expect_finding("race")) { race(pe); }

SHMSIM_TEST(Specimen, ExpectsItsDeadlock, expect_finding("deadlock")) {
  wait_in_vain<<<1, nullptr, pe.stream()>>>(pe.symmetric<int>(1).data());
}

SHMSIM_TEST(Specimen, RacesUnchecked, check(false)) { race(pe); }

SHMSIM_TEST(Specimen, PassesABlockOn, pes({1, 2, 3}).seeds(2)) {
  auto outbox = pe.device<int>(kCount, pe.id());
  auto inbox = pe.symmetric<int>(kCount, -1);
  ring_put<<<1, nullptr, pe.stream()>>>(inbox.data(), outbox.data());
  pe.wait_all();
  EXPECT_EQ(inbox.read(), std::vector<int>(kCount, pe.left()));
}
