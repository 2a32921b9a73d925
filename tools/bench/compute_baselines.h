// The work of compute_bench, done natively.
#pragma once

#include <cstdint>

namespace shmsim::bench {

inline constexpr std::uint32_t kTile = 8192;  // Floats that are copied in, added and copied out.

void add_in_tiles(float* sums, const float* first, const float* second, std::uint32_t count);
// c += a b.
void multiply_add(float* c, const float* a, const float* b, int m, int n, int k, int threads = 1);

}  // namespace shmsim::bench
