// How many CPUs a PE takes.
#include <gtest/gtest.h>

#include "device/workers/allowance.h"
#include "device/workers/cpu_supply.h"
#include "tests/support/files.h"

namespace shmsim {
namespace {

TEST(CpuQuota, IsTheTightestOnTheWayUpInVersion2) {
  const test::TemporaryDirectory root;
  root.write("proc/self/cgroup", "0::/jobs/a job:1/step\n");
  root.write("sys/fs/cgroup/jobs/a job:1/step/cpu.max", "max 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/jobs/a job:1/cpu.max", "800000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 8U);
  root.write("sys/fs/cgroup/jobs/cpu.max", "175000 50000\n");
  EXPECT_EQ(cpu_quota(root.path()), 3U);
}

TEST(CpuQuota, IsFoundAtTheRootOfAContainersMountInVersion1) {
  const test::TemporaryDirectory root;
  root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/0123\n0::/\n");
  root.write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(cpu_quota(root.path()), 2U);
}

TEST(CpuShare, DividesTheJobsCpusAmongItsBusyPes) {
  const CpuLimits unbound{64, 64, {}};
  EXPECT_EQ(unbound.share({8, 8}), 8U);
  EXPECT_EQ(unbound.share({8, 1}), 64U);
  EXPECT_EQ(unbound.share({384, 1}), 1U);
  EXPECT_EQ(unbound.share({100, 100}), 1U);
  EXPECT_EQ((CpuLimits{8, 64, {}}.share({8, 8})), 8U);
  EXPECT_EQ((CpuLimits{1, 64, {}}.share({2, 2})), 1U);
  EXPECT_EQ((CpuLimits{64, 0, 6}.share({2, 2})), 3U);
  EXPECT_EQ((CpuLimits{64, 64, 0}.share({1, 1})), 1U);
}

// A host on which every allowed worker is awake.
struct ModelHost {
  std::uint32_t look(int others, bool were_crowded = false) {
    now += patience::kLookAtCpus;
    const int idle = cpus - 1 - others - static_cast<int>(workers);
    return workers = allowance.revise(now, {share, idle, workers, were_crowded});
  }
  int looks_until(std::uint32_t wanted) {
    int looks = 1;
    for (; look(0) != wanted && looks < 10'000; ++looks) {
    }
    return looks;
  }

  int cpus;
  std::uint32_t share;
  Allowance allowance = {};
  WallClock::time_point now = {};
  std::uint32_t workers = 0;
};

TEST(Allowance, GrowsByOneUpToTheShare) {
  ModelHost host{16, 4};
  for (const std::uint32_t workers : {1, 2, 3, 3}) {
    EXPECT_EQ(host.look(0), workers);
  }
  host.share = 2;
  EXPECT_EQ(host.look(0), 1U);
}

TEST(Allowance, GivesWayToOtherWorkThatLasts) {
  ModelHost host{8, 8};
  EXPECT_EQ(host.look(7), 0U);
  EXPECT_EQ(host.looks_until(7), 7);
  EXPECT_EQ(host.look(5), 7U);
  EXPECT_EQ(host.look(0), 7U);
  EXPECT_EQ(host.look(5), 7U);
  EXPECT_EQ(host.look(5), 2U);
  host.look(20);
  EXPECT_EQ(host.look(20), 0U);
}

TEST(Allowance, RestsLongerEachTimeThatWorkersWereCrowded) {
  ModelHost host{64, 2};
  host.look(0);
  const auto rest = [&] {
    EXPECT_EQ(host.look(0, true), 0U);
    return host.looks_until(1) * patience::kLookAtCpus;
  };
  for (WallTime expected = patience::kCrowding; expected < 4 * patience::kNoWorkers;
       expected *= 2) {
    EXPECT_EQ(rest(), std::min(expected, patience::kNoWorkers));
  }
  host.now += 2 * patience::kNoWorkers;
  host.look(0);
  EXPECT_EQ(rest(), patience::kCrowding);
}

}  // namespace
}  // namespace shmsim
