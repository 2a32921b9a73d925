#include "tests/device/job/programs.h"

namespace shmsim::test {
namespace {

TEST(Step, AKernelWaitsForAPeerWhoseHostIsStillFillingANewBlock) {
  for (const char* before : {"nothing", "kernel"}) {
    expect_quiet_success(run_job(2, together({"late_fill", before})));
  }
}

TEST(Step, OrdersNothing) {
  EXPECT_TRUE(says(run_job(2, together({"late_fill"}), {"--check"}), {"error", "[race]"}));
}

TEST(Deadlocks, AreNotProvedWhileAThreadThatHasReplacedAnotherMayStillAct) {
  expect_quiet_success(run_job(2, together({"worker_replaced"})));
}

}  // namespace
}  // namespace shmsim::test
