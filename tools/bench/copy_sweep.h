// The copies that the vendor's `cmo` program makes from GM to UB: about 400 million on each PE.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace shmsim::bench {

// In each launch, every core reads through a part of its own, one copy at a time.
struct SweepStep {
  int launches;
  uint32_t cores;
  uint32_t copy_bytes;
  uint32_t stride;  // Between the sources of two copies.
  uint32_t copies;  // Of one core.

  uint64_t core_bytes() const { return uint64_t{stride} * copies; }
  uint64_t bytes() const { return cores * core_bytes(); }
};

inline constexpr uint32_t kSweepUbBytes = 192 << 10;

// With 100 `repeats` it is the whole program.
inline std::vector<SweepStep> copy_sweep(int repeats) {
  constexpr uint32_t kLine = 512;
  constexpr uint32_t kCores = 40;
  std::vector<SweepStep> steps;
  const auto by_copy_size = [&](uint32_t bytes) {
    const uint32_t stride = std::max(bytes, kLine);
    steps.push_back({3 * repeats + 1, kCores, std::min(bytes, kSweepUbBytes), stride,
                     (64 << 20) / kCores / stride});
  };
  const auto by_range = [&](uint32_t bytes) {
    steps.push_back({repeats + 1, 2, kLine, kLine, bytes / kLine});
  };
  for (uint32_t bytes = 8; bytes <= 256 << 10; bytes *= 2) {
    by_copy_size(bytes);
  }
  by_copy_size(kSweepUbBytes);
  for (uint32_t bytes = kLine; bytes <= 64 << 20; bytes *= 2) {
    by_range(bytes);
  }
  by_range(96 << 20);
  return steps;
}

}  // namespace shmsim::bench
