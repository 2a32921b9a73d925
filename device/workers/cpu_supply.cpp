#include "device/workers/cpu_supply.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

#include "device/base/units.h"

namespace shmsim {
namespace {

// PEs that work one after another would otherwise each keep a thread for every CPU.
constexpr std::uint32_t kMostThreadsPerCpu = 8;

// Where there is no quota, version 1 says "-1" and version 2 "max".
std::optional<std::uint32_t> quota_of_group(const std::filesystem::path& group) {
  std::int64_t time = 0;
  std::int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> time >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> time;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? std::optional<std::uint32_t>(time / period) : std::nullopt;
}

}  // namespace

std::uint32_t cpus_in_mask_of(pid_t thread) {
  std::array<cpu_set_t, 8> mask{};  // Linux has at most 8,192 CPUs.
  ::sched_getaffinity(thread, sizeof mask, mask.data());
  return static_cast<std::uint32_t>(CPU_COUNT_S(sizeof mask, mask.data()));
}

std::uint32_t CpuLimits::share(Neighbours neighbours) const {
  const std::uint32_t of_job = std::min(std::max(own, parents), quota.value_or(UINT32_MAX));
  const auto sharers =
      std::max<std::uint64_t>({1, neighbours.busy, ceil_div(neighbours.all, kMostThreadsPerCpu)});
  return std::max<std::uint32_t>(1, std::min<std::uint64_t>(own, of_job / sharers));
}

// A container may see its own group as the root of the mount, and yet be told the host's name for
// it. Then the folders on the way up are missing, and the last is the right one.
std::optional<std::uint32_t> cpu_quota(const std::filesystem::path& root) {
  std::optional<std::uint32_t> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, name; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, name);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
      continue;
    }
    const auto mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    for (auto group = std::filesystem::path(name).relative_path();; group = group.parent_path()) {
      if (const auto quota = quota_of_group(mount / group)) {
        tightest = std::min(*quota, tightest.value_or(*quota));
      }
      if (group.empty()) {
        break;
      }
    }
  }
  return tightest;
}

std::optional<int> idle_cpus(int online) {
  std::string average;
  int runnable = 0;  // The reader is one, but a sandbox may say 0.
  std::ifstream("/proc/loadavg") >> average >> average >> average >> runnable;
  return runnable > 0 ? std::optional(online - runnable) : std::nullopt;
}

}  // namespace shmsim
