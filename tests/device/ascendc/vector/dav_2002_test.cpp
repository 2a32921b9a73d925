// dav-2002 has no INF/NaN mode.
#include "tests/device/ascendc/device_array.h"

namespace shmsim::test {
namespace {

__global__ __aicore__ void double_halves(half* values) {
  const AscendC::LocalTensor<half> tile(AscendC::TPosition::VECCALC, 0, 16);
  AscendC::DataCopy(tile, global(values), 16);
  drain();
  AscendC::Add(tile, tile, tile, 16);
  drain();
  AscendC::DataCopy(global(values), tile, 16);
}

TEST(Boundaries, HalvesSaturateUnasked) {
  std::vector<half> halves = {40000, -40000, 3, static_cast<half>(__builtin_nanf(""))};
  halves.resize(16);
  DeviceArray values(halves);
  double_halves<<<1, 0, nullptr>>>(values.data());
  std::vector<double> expected = {65504, -65504, 6, 0};
  expected.resize(16);
  EXPECT_EQ(as_doubles(values.read()), expected);
}

}  // namespace
}  // namespace shmsim::test
