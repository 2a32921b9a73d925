// Matrix products by OpenBLAS. It names the kernels that it has chosen for this CPU.
// Usage: sgemm M N K TURNS | sgemm SIDE THREADS
// The first form only computes, on one thread. The second times one product.
#include <cblas.h>

#include <string>
#include <vector>

#include "examples/require.h"
#include "tools/bench/compute_baselines.h"
#include "tools/bench/stopwatch.h"

int main(int count, char** words) {
  require(count == 3 || count == 5, "usage: sgemm M N K TURNS, or sgemm SIDE THREADS");
  const bool is_timed = count == 3;
  const auto size = [&](int at) { return std::stoi(words[is_timed ? 1 : at]); };
  const int m = size(1), n = size(2), k = size(3), last = std::stoi(words[count - 1]);
  const std::vector<float> a(std::size_t(m) * k, 0.5F), b(std::size_t(k) * n, 0.25F);
  std::vector<float> c(std::size_t(m) * n);
  const auto multiply = [&] {
    shmsim::bench::multiply_add(c.data(), a.data(), b.data(), m, n, k, is_timed ? last : 1);
  };
  std::printf("kernels %s\n", openblas_get_corename());
  if (is_timed) {
    shmsim::bench::time_turns<1>(1, multiply);
    return 0;
  }
  for (int turn = 0; turn < last; ++turn) {
    multiply();
  }
}
