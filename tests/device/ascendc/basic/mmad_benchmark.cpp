// Mmad on halves against single-threaded OpenBLAS sgemm on the same shapes, in one run.
#include <cblas.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "tests/device/ascendc/basic/product.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr int kRepeats = 500;
constexpr int kRuns = 5;

__global__ __cube__ void multiply_often(half* a, half* b, Sizes sizes) {
  load_left(a, sizes);
  load_right(b, sizes);
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    multiply<half>(sizes, 0, repeat == 0);
  }
}

template <typename Work>
double best_gflops(Sizes sizes, Work work) {
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int run = 0; run < kRuns; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min<std::chrono::duration<double>>(best, std::chrono::steady_clock::now() - start);
  }
  return 2e-9 * kRepeats * sizes.m * sizes.n * sizes.k / best.count();
}

void compare(Sizes sizes) {
  const std::size_t m = sizes.m, n = sizes.n, k = sizes.k;
  const DeviceArray device_a(random_values<half>(m * k, -4, 4));
  const DeviceArray device_b(random_values<half>(k * n, -4, 4));
  const double simulated = best_gflops(sizes, [&] {
    multiply_often<<<1, 0, nullptr>>>(device_a.data(), device_b.data(), sizes);
    aclrtSynchronizeDevice();
  });
  const auto a = random_values<float>(m * k, -4, 4);
  const auto b = random_values<float>(k * n, -4, 4);
  std::vector<float> c(m * n);
  const double native = best_gflops(sizes, [&] {
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a.data(), k, b.data(), n,
                  1, c.data(), n);
    }
  });
  std::printf("%3zu x %3zu x %3zu  Mmad %5.1f GFLOP/s  sgemm %5.1f GFLOP/s  ratio %.2f\n", m, n, k,
              simulated, native, simulated / native);
}

}  // namespace
}  // namespace shmsim::test

int main() {
  using shmsim::test::Sizes;
  openblas_set_num_threads(1);
  for (const Sizes sizes :
       {Sizes{64, 64, 64}, Sizes{128, 128, 128}, Sizes{128, 256, 64}, Sizes{256, 128, 128}}) {
    shmsim::test::compare(sizes);
  }
}
