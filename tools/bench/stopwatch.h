// How the workloads and their baselines time themselves, so that both sides do it alike.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

namespace shmsim::bench {

// Prints the seconds that one turn takes in the middle one of several batches. `batch` does `turns`
// turns, and runs once beforehand to touch its pages. In a job, one PE `prints`.
template <std::size_t kBatches = 5, typename Batch>
void time_turns(long turns, Batch batch, bool prints = true) {
  std::array<std::chrono::duration<double>, kBatches> times;
  batch();
  for (auto& time : times) {
    const auto start = std::chrono::steady_clock::now();
    batch();
    time = std::chrono::steady_clock::now() - start;
  }
  std::sort(times.begin(), times.end());
  if (prints) {
    std::printf("seconds %.6e\n", times[times.size() / 2].count() / static_cast<double>(turns));
  }
}

}  // namespace shmsim::bench
