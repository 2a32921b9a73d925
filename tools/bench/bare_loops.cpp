// Baselines that simulate nothing: the same bytes, moved by memcpy.
// Usage: bare_loops copy BYTES TURNS | bare_loops copy_sweep REPEATS
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

#include "examples/require.h"
#include "tools/bench/copy_sweep.h"
#include "tools/bench/stopwatch.h"

namespace shmsim::bench {
namespace {

// A call through this cannot be left out, although nothing reads most of the copies.
void* (*volatile copy_bytes)(void*, const void*, size_t) = std::memcpy;

void copy(size_t bytes, long turns) {
  const std::vector<char> from(bytes, 1);
  std::vector<char> to(bytes);
  time_turns(turns, [&] {
    for (long turn = 0; turn < turns; ++turn) {
      copy_bytes(to.data(), from.data(), bytes);
    }
  });
  require(to == from, "the copy");
}

void sweep(int repeats) {
  const std::vector<SweepStep> steps = copy_sweep(repeats);
  const std::vector<char> gm(std::ranges::max(steps, {}, &SweepStep::bytes).bytes(), 1);
  std::vector<char> ub(kSweepUbBytes);
  for (const SweepStep& step : steps) {
    for (int launch = 0; launch < step.launches; ++launch) {
      for (uint64_t at = 0; at < step.bytes(); at += step.stride) {
        copy_bytes(ub.data(), &gm[at], step.copy_bytes);
      }
    }
  }
}

}  // namespace
}  // namespace shmsim::bench

int main(int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : "";
  if (name == "copy" && argc == 4) {
    shmsim::bench::copy(std::atol(argv[2]), std::atol(argv[3]));
  } else {
    require(name == "copy_sweep" && argc == 3, "usage: copy BYTES TURNS, or copy_sweep REPEATS");
    shmsim::bench::sweep(std::atoi(argv[2]));
  }
}
