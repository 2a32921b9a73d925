#include "tools/bench/compute_baselines.h"

#include <cblas.h>

#include <cstring>

namespace shmsim::bench {
namespace {

// Keeps the compiler from dropping the copies.
void publish(const void* buffer) { asm volatile("" : : "r"(buffer) : "memory"); }

}  // namespace

void add_in_tiles(float* sums, const float* first, const float* second, std::uint32_t count) {
  alignas(64) static float tiles[3][kTile];
  for (std::uint32_t done = 0; done < count; done += kTile) {
    std::memcpy(tiles[0], first + done, sizeof tiles[0]);
    std::memcpy(tiles[1], second + done, sizeof tiles[1]);
    publish(tiles);
    for (std::uint32_t index = 0; index < kTile; ++index) {
      tiles[2][index] = tiles[0][index] + tiles[1][index];
    }
    publish(tiles);
    std::memcpy(sums + done, tiles[2], sizeof tiles[2]);
  }
}

void multiply_add(float* c, const float* a, const float* b, int m, int n, int k, int threads) {
  openblas_set_num_threads(threads);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 1, c, n);
}

}  // namespace shmsim::bench
