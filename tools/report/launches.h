// What the cores do in each launch of a kernel, in the terms of the vendor's profiler.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

// A time, and the places that it belongs to. Plain scalar code belongs to none.
struct Activity {
  Duration time{};
  std::map<LabelId, Duration> places;
};

struct PipeUse {
  Activity busy;
  std::uint64_t operations = 0;  // Without those in runs.
  std::uint64_t bytes = 0;       // Of those operations.
};

// The cube cores or the vector cores. Times are those of one core, if all blocks took equally long
// and were dealt out evenly: the mean of a block, times the number of waves.
struct CoreUse {
  std::uint64_t blocks = 0;  // Each vector core of a mixed block counts.
  Duration time{};
  Duration in_all_blocks{};
  Duration longest_block{};
  std::array<PipeUse, kPipeCount> pipes{};
  Activity stalled;  // No pipe works, and one waits for something outside the core.
  std::uint64_t hit_bytes = 0;
  std::uint64_t miss_bytes = 0;
};

// One launch, or the sum of several. A unified core counts as a core of both kinds.
struct KernelUse {
  KernelUse& operator+=(const KernelUse& more);
  bool is_mixed() const { return cube.blocks != 0 && vector.blocks != 0 && !on_unified_cores; }

  std::string name;
  std::int64_t launches = 0;
  Duration duration{};
  std::uint64_t blocks = 0;
  bool on_unified_cores = false;
  CoreUse cube;
  CoreUse vector;
};

struct KernelLaunch {
  struct Block {
    TrackId core;  // Its scalar pipe.
    const Span* scope;
  };

  TrackId stream;
  const Span* scope;
  std::vector<Block> blocks;
};

// By PE, and then by start.
std::vector<KernelLaunch> launches_of(const Trace& trace);

class UseMeter {
 public:
  explicit UseMeter(const Trace& trace);

  KernelUse of(const KernelLaunch& launch) const;
  CoreUse of(const KernelLaunch::Block& block) const;

 private:
  using CoreName = std::tuple<std::uint32_t, std::uint32_t, CoreType, std::uint32_t>;
  struct PipeRecord {
    const Track* track = nullptr;
    std::vector<CacheUse> cache_uses;  // By start.
  };
  static CoreName core_of(const Track& track);

  const Trace& trace_;
  std::map<CoreName, std::array<PipeRecord, kPipeCount>> cores_;
  // A trace that does not say how many the chip has still shows those that were used.
  std::uint64_t cube_cores_;
  std::uint64_t vector_cores_;
};

// The sum for each name, the longest first.
std::vector<KernelUse> kernels_of(const Trace& trace);

}  // namespace shmsim::report_tool
