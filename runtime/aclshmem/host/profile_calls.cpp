// Reading the counters that kernels keep of their profiled frames.
#include <fmt/core.h>

#include <cstdio>

#include "device/core/device.h"
#include "host/utils/shmem_log.h"
#include "runtime/aclshmem/host/host_call.h"

namespace shmsim::shmem {
namespace {

void print(const aclshmem_prof_pe_t& profile, Duration tick) {
  constexpr int kWidth = 60;
  fmt::print("{:=<{}}\n{:<10}{:<10}{:<15}{:<15}{}\n{:-<{}}\n", "", kWidth, "BlockID", "FrameID",
             "Cycles", "Count", "AvgTime(us)", "", kWidth);
  for (int block = 0; block < ACLSHMEM_CYCLE_PROF_MAX_BLOCK; ++block) {
    const auto& [counts, cycles] = profile.block_prof[block];
    for (int frame = 0; frame < ACLSHMEM_CYCLE_PROF_FRAME_CNT; ++frame) {
      if (counts[frame] != 0) {
        const std::chrono::duration<double, std::micro> total = tick * cycles[frame];
        fmt::print("{:<10}{:<10}{:<15}{:<15}{:.3f}\n", block, frame, cycles[frame], counts[frame],
                   (total / counts[frame]).count());
      }
    }
  }
  fmt::print("{:=<{}}\n", "", kWidth);
  std::fflush(stdout);
}

aclshmem_prof_pe_t* read_profile(const HostCall& call, bool verbose) {
  static aclshmem_prof_pe_t copy;
  const bool profiled = ask_instance(call, false, [](Host&, Instance& instance) {
    const aclshmem_prof_pe_t* counters = instance.published().profile();
    if (counters) {
      copy = *counters;
    }
    return counters != nullptr;
  });
  if (profiled && verbose) {
    print(copy, chip().system_tick);
  }
  return profiled ? &copy : nullptr;
}

}  // namespace
}  // namespace shmsim::shmem

void aclshmemx_get_prof(aclshmem_prof_pe_t** counters, bool verbose) {
  aclshmem_prof_pe_t* copy = shmsim::shmem::read_profile(SHMSIM_HOST_CALL, verbose);
  if (counters) {
    *counters = copy;
  }
}

void aclshmemx_show_prof() { shmsim::shmem::read_profile(SHMSIM_HOST_CALL, true); }
