// How many CPUs this process may use, and how many of them the host has to spare.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>

namespace shmsim {

// The PEs of a job that are on this host, this one included.
struct Neighbours {
  std::uint32_t all = 1;
  std::uint32_t busy = 1;
};

inline constexpr pid_t kThisThread = 0;
// 0 if the mask cannot be read.
std::uint32_t cpus_in_mask_of(pid_t thread);

// In CPUs.
struct CpuLimits {
  // What one PE may take without taking from its neighbours. At least 1.
  std::uint32_t share(Neighbours neighbours) const;

  std::uint32_t own;  // By its affinity mask.
  // By its parent's. A launcher that binds each PE to CPUs of its own has the whole job's.
  std::uint32_t parents;
  std::optional<std::uint32_t> quota;
};

// The whole CPUs of the tightest quota among this process's cgroups, of version 1 or 2. `root`
// stands for "/".
std::optional<std::uint32_t> cpu_quota(const std::filesystem::path& root = "/");

// The `online` CPUs less the threads that can run at this moment, so less than 0 where they queue.
// Nothing if the system does not tell.
std::optional<int> idle_cpus(int online);

}  // namespace shmsim
