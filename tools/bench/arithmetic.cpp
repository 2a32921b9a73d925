// Long arithmetic of one PE, on all its cores. It checks its results.
// Usage: arithmetic product SIDE | arithmetic gelu COUNT
#include <algorithm>
#include <cmath>
#include <string_view>

#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "tiling/tiling_api.h"
#include "tools/bench/device_copy.h"
#include "tools/bench/stopwatch.h"

namespace shmsim::bench {

using namespace AscendC;

constexpr uint32_t kCubeCores = 24;
constexpr uint32_t kVectorTile = 8192;

using Halves = MatmulType<TPosition::GM, CubeFormat::ND, half>;

template <typename T>
__aicore__ GlobalTensor<T> global(T* data) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}

__global__ __cube__ void multiply(half* c, half* a, half* b, TCubeTiling tiling) {
  const int across = Ceil(tiling.N, tiling.singleCoreN);
  const int row = GetBlockIdx() / across * tiling.singleCoreM;
  const int column = GetBlockIdx() % across * tiling.singleCoreN;
  TPipe pipe;
  MatmulImpl<Halves, Halves, Halves, Halves, CFG_MDL> product;
  product.Init(&tiling);
  product.SetTail(std::min(tiling.singleCoreM, tiling.M - row),
                  std::min(tiling.singleCoreN, tiling.N - column));
  product.SetTensorA(global(a)[row * tiling.Ka]);
  product.SetTensorB(global(b)[column]);
  product.IterateAll(global(c)[row * tiling.N + column]);
  product.End();
}

__global__ __vector__ void activate(float* results, float* values, uint32_t count) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 1, kVectorTile * sizeof(float));
  pipe.InitBuffer(outputs, 1, kVectorTile * sizeof(float));
  for (uint32_t at = GetBlockIdx() * kVectorTile; at < count; at += GetBlockNum() * kVectorTile) {
    LocalTensor<float> in = inputs.AllocTensor<float>();
    DataCopy(in, global(values)[at], kVectorTile);
    inputs.EnQue(in);
    in = inputs.DeQue<float>();
    LocalTensor<float> out = outputs.AllocTensor<float>();
    Gelu(out, in, kVectorTile);
    inputs.FreeTensor(in);
    outputs.EnQue(out);
    out = outputs.DeQue<float>();
    DataCopy(global(results)[at], out, kVectorTile);
    outputs.FreeTensor(out);
  }
}

// From -2 to 2 in quarters, so that sums of their products are exact.
template <typename T>
std::vector<T> quarters(size_t count, uint32_t seed) {
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<float>(((seed = seed * 1664525 + 1013904223) >> 16) % 17) / 4 - 2;
  }
  return values;
}

TCubeTiling tiling_for(int side) {
  namespace host = matmul_tiling;
  host::MultiCoreMatmulTiling chooser;
  chooser.SetDim(kCubeCores);
  chooser.SetAType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT16);
  chooser.SetBType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT16);
  chooser.SetCType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT16);
  chooser.SetOrgShape(side, side, side);
  chooser.SetShape(side, side, side);
  TCubeTiling tiling;
  require(chooser.GetTiling(tiling) == 0, "a tiling");
  return tiling;
}

void time_product(size_t side) {
  const std::vector<half> left = quarters<half>(side * side, 1);
  const std::vector<half> right = quarters<half>(side * side, 2);
  const DeviceCopy a(left), b(right), c(left);
  const TCubeTiling tiling = tiling_for(static_cast<int>(side));
  time_turns<1>(1, [&] {
    multiply<<<tiling.usedCoreNum, nullptr, nullptr>>>(c.data(), a.data(), b.data(), tiling);
    REQUIRE_OK(aclrtSynchronizeDevice());
  });
  const std::vector<half> sums = c.values();
  for (size_t row = 0; row < side; ++row) {  // One element of each row, all over the columns.
    const size_t column = row * 1237 % side;
    float sum = 0;
    for (size_t step = 0; step < side; ++step) {
      sum += static_cast<float>(left[row * side + step]) *
             static_cast<float>(right[step * side + column]);
    }
    require(static_cast<float>(sums[row * side + column]) == static_cast<float>(half(sum)),
            "the product");
  }
}

void time_gelu(uint32_t count) {
  require(count % kVectorTile == 0, "a COUNT of whole tiles");
  const std::vector<float> values = quarters<float>(count, 1);
  const DeviceCopy x(values), y(values);
  time_turns(1, [&] {
    activate<<<2 * kCubeCores, nullptr, nullptr>>>(y.data(), x.data(), count);
    REQUIRE_OK(aclrtSynchronizeDevice());
  });
  const auto is_close = [](float value, float result) {  // To what the card's formula stands for.
    return std::abs(result - value * std::erfc(-value / std::sqrt(2.0)) / 2) < 1e-3;
  };
  require(std::equal(values.begin(), values.end(), y.values().begin(), is_close), "the activation");
}

}  // namespace shmsim::bench

int main(int argc, char** argv) {
  const std::string_view name = argc == 3 ? argv[1] : "";
  require(name == "product" || name == "gelu", "usage: product SIDE, or gelu COUNT");
  REQUIRE_OK(aclrtSetDevice(0));
  name == "product" ? shmsim::bench::time_product(std::atoi(argv[2]))
                    : shmsim::bench::time_gelu(std::atoi(argv[2]));
}
