// `sgemm M N K TURNS`: matrix products by OpenBLAS, on one thread.
#include <string>
#include <vector>

#include "tools/bench/compute_baselines.h"

int main(int /*count*/, char** words) {
  const int m = std::stoi(words[1]), n = std::stoi(words[2]), k = std::stoi(words[3]);
  const std::vector<float> a(std::size_t(m) * k, 0.5F), b(std::size_t(k) * n, 0.25F);
  std::vector<float> c(std::size_t(m) * n);
  for (int turn = std::stoi(words[4]); turn > 0; --turn) {
    shmsim::bench::multiply_add(c.data(), a.data(), b.data(), m, n, k);
  }
}
