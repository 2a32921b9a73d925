// How much slower the simulated vector and cube units are than the host itself, in CPU time.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "acl/acl.h"
#include "examples/require.h"
#include "kernel_operator.h"
#include "tools/bench/compute_baselines.h"
#include "tools/bench/device_copy.h"

namespace shmsim::bench {

using namespace AscendC;

__global__ __vector__ void add(float* sums, float* first, float* second, uint32_t count) {
  GlobalTensor<float> x, y, z;
  x.SetGlobalBuffer(first);
  y.SetGlobalBuffer(second);
  z.SetGlobalBuffer(sums);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 1, 2 * kTile * sizeof(float));
  pipe.InitBuffer(outputs, 1, kTile * sizeof(float));
  for (uint32_t done = GetBlockIdx() * kTile; done < count; done += GetBlockNum() * kTile) {
    LocalTensor<float> in = inputs.AllocTensor<float>();
    DataCopy(in, x[done], kTile);
    DataCopy(in[kTile], y[done], kTile);
    inputs.EnQue(in);
    in = inputs.DeQue<float>();
    LocalTensor<float> out = outputs.AllocTensor<float>();
    Add(out, in, in[kTile], kTile);
    inputs.FreeTensor(in);
    outputs.EnQue(out);
    out = outputs.DeQue<float>();
    DataCopy(z[done], out, kTile);
    outputs.FreeTensor(out);
  }
}

// Every element of both matrices is 1, so every sum is k times `turns`.
__global__ __cube__ void multiply(float* sums, half* ones, uint16_t m, uint16_t n, uint16_t k,
                                  uint32_t turns) {
  InitSocState();
  GlobalTensor<half> source;
  GlobalTensor<float> result;
  source.SetGlobalBuffer(ones);
  result.SetGlobalBuffer(sums);
  const LocalTensor<half> staged(TPosition::A1, 0, std::max(m, n) * k), a(TPosition::A2, 0, m * k),
      b(TPosition::B2, 0, n * k);
  const LocalTensor<float> c(TPosition::CO1, 0, m * n);
  DataCopy(staged, source, staged.GetSize());
  PipeBarrier<PIPE_ALL>();
  LoadData(a, staged, LoadData2DParams(0, m * k / CUBE_MAX_SIZE, 1, 0, 0, false, 0));
  LoadData(b, staged, LoadData2DParams(0, n * k / CUBE_MAX_SIZE, 1, 0, 0, false, 0));
  PipeBarrier<PIPE_ALL>();
  for (uint32_t turn = 0; turn < turns; ++turn) {
    Mmad(c, a, b, MmadParams(m, n, k, 0, false, turn == 0));
  }
  PipeBarrier<PIPE_ALL>();
  Fixpipe(result, c, FixpipeParamsV220(n, m, m, n, false));
  PipeBarrier<PIPE_ALL>();
}

// The least CPU time of several runs, in milliseconds.
template <typename Work>
double best_time(Work work) {
  constexpr int kRuns = 9;
  std::clock_t best = 0;
  for (int run = 0; run < kRuns; ++run) {
    const std::clock_t start = std::clock();
    work();
    const std::clock_t spent = std::clock() - start;
    best = run == 0 ? spent : std::min(best, spent);
  }
  return 1000.0 * static_cast<double>(best) / CLOCKS_PER_SEC;
}

void print_times(double simulated, double native) {
  std::printf("%8.2f ms simulated, %8.2f ms native, ratio %.2f\n", simulated, native,
              simulated / native);
}

void measure_add(uint32_t count, uint32_t blocks) {
  std::vector<float> terms(count), sums(count);
  std::generate(terms.begin(), terms.end(), [next = 0.0F]() mutable { return next += 0.25F; });
  const std::vector<float> others(terms.rbegin(), terms.rend());
  const DeviceCopy x(terms), y(others), z(sums);
  const double native =
      best_time([&] { add_in_tiles(sums.data(), terms.data(), others.data(), count); });
  const double simulated = best_time([&] {
    add<<<blocks, nullptr, nullptr>>>(z.data(), x.data(), y.data(), count);
    aclrtSynchronizeDevice();
  });
  require(z.values() == sums, "the vector add");
  std::printf("Add of %8u floats on %2u cores: ", count, blocks);
  print_times(simulated, native);
}

void measure_multiply(uint16_t m, uint16_t n, uint16_t k) {
  constexpr uint32_t kTurns = 200;
  const size_t inputs = size_t{std::max(m, n)} * k;
  const std::vector<float> a(inputs, 1), b(inputs, 1);
  std::vector<float> c(size_t{m} * n);
  const DeviceCopy ones(std::vector<half>(inputs, 1));
  const DeviceCopy sums(c);
  const double native = best_time([&] {
    std::fill(c.begin(), c.end(), 0);
    for (uint32_t turn = 0; turn < kTurns; ++turn) {
      multiply_add(c.data(), a.data(), b.data(), m, n, k);
    }
  });
  const double simulated = best_time([&] {
    multiply<<<1, nullptr, nullptr>>>(sums.data(), ones.data(), m, n, k, kTurns);
    aclrtSynchronizeDevice();
  });
  require(sums.values() == c, "the matrix product");
  std::printf("Mmad of %3u x %3u x %3u halves:     ", m, n, k);
  print_times(simulated, native);
}

}  // namespace shmsim::bench

int main() {
  using namespace shmsim::bench;
  ::setenv("SHMSIM_CPUS_PER_PE", "1", 1);  // A worker's lingering would count as CPU time.
  require(aclrtSetDevice(0) == ACL_SUCCESS, "aclrtSetDevice");
  measure_add(1 << 20, 8);
  measure_add(1 << 24, 8);
  measure_add(1 << 24, 40);
  measure_multiply(128, 256, 64);
  measure_multiply(128, 128, 256);
  measure_multiply(64, 64, 64);
}
