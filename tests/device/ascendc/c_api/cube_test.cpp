// A product through the C API: relu(a b + bias), scaled by 2 for each odd column.
#include <algorithm>

#include "tests/device/ascendc/c_api/buffer.h"

namespace shmsim::test {
namespace {

constexpr uint16_t kM = 32;
constexpr uint16_t kK = 64;
constexpr uint16_t kN = 32;

// The tiles of a matrix in L1 are 32 bytes wide, and lie column by column.
__aicore__ void load_rows(__cbuf__ int8_t* to, __gm__ int8_t* from, uint16_t rows,
                          uint16_t columns) {
#if SHMSIM_ARCH == 2201
  asc_copy_gm2l1_nd2nz(to, from, 1, rows, columns, 0, columns, rows, 1, 0);
#else
  asc_set_gm2l1_nz_para(uint64_t{rows} << 32 | 1 << 16 | 1);
  asc_copy_gm2l1_nd2nz(to, from, columns, 0, rows, columns, 0, false);
#endif
}

__aicore__ void load_bytes(__cbuf__ void* to, __gm__ void* from, uint32_t bytes) {
#if SHMSIM_ARCH == 2201
  asc_copy_gm2l1(to, from, bytes);
#else
  asc_copy_gm2l1(to, from, 1, bytes / 32, 0, 0, 0);
#endif
}

__global__ __cube__ void multiply_in_c(__gm__ int8_t* a, __gm__ int8_t* b, __gm__ int32_t* bias,
                                       __gm__ uint64_t* scales, __gm__ half* c) {
  __cbuf__ int8_t a1[kM * kK], b1[kK * kN];
  __cbuf__ int32_t bias1[kN];
  __cbuf__ uint64_t scales1[kN];
  __fbuf__ uint64_t scales2[kN];
  __ca__ int8_t a0[kM * kK];
  __cb__ int8_t b0[kK * kN];
  __cc__ int32_t c0[kM * kN];
  asc_init();
  load_rows(a1, a, kM, kK);
  load_rows(b1, b, kK, kN);
  load_bytes(bias1, bias, sizeof bias1);
  load_bytes(scales1, scales, sizeof scales1);
  asc_sync_mte2(0);
#if SHMSIM_ARCH == 2201
  asc_copy_l12l0a(a0, a1, 0, 2, 2, 0);
  asc_copy_l12l0a(a0 + 1024, a1, 1, 2, 2, 0);
  asc_copy_l12l0b_trans(b0, b1, 0, 2, 1, 1, false, 0);
#else
  asc_copy_l12l0a(a0, a1, 0, 0, 2, 2, 2, 2);
  asc_copy_l12l0b_trans(b0, b1, 0, 2, 2, 1, 0, 0);
#endif
  asc_copy_l12bt(0, bias1, sizeof bias1);
  asc_copy_l12fb_sync(scales2, scales1, sizeof scales1);
  asc_mmad(c0, a0, b0, kM, kK, kN, 0, false, true, false);
  asc_sync_notify(PIPE_M, PIPE_FIX, EVENT_ID0);
  asc_sync_wait(PIPE_M, PIPE_FIX, EVENT_ID0);
  asc_set_l0c2gm_config(0, reinterpret_cast<uint64_t>(scales2) / 128, false);
#if SHMSIM_ARCH == 2201
  asc_set_l0c_copy_params(1, 0, 0);
  asc_copy_l0c2gm(c, c0, kN, kM, kN, kM, 0, VDEQF16, 1, false, true);
#else
  asc_set_l0c2gm_nz2nd(1, 0, 0);
  asc_copy_l0c2gm(c, c0, kN, kM, kN, kM, 0, 0, 0, VDEQF16, 1, false, true, NoConv, 0, false, 0,
                  false, false, false, false);
#endif
  asc_sync_pipe(PIPE_ALL);
}

TEST(CCube, MultipliesWithABiasAndScales) {
  const auto a = random_values<int8_t>(std::size_t{kM} * kK, -3, 3, 1);
  const auto b = random_values<int8_t>(std::size_t{kK} * kN, -3, 3, 2);
  const auto bias = random_values<int32_t>(kN, -9, 9, 3);
  std::vector<uint64_t> scales;
  std::vector<double> expected;
  for (std::size_t index = 0; index < std::size_t{kM} * kN; ++index) {
    const std::size_t column = index % kN;
    double sum = bias[column];
    for (std::size_t depth = 0; depth < kK; ++depth) {
      sum += a[index / kN * kK + depth] * b[depth * kN + column];
    }
    expected.push_back(std::max(sum, 0.0) * (column % 2 == 0 ? 1 : 2));
    scales.push_back(column % 2 == 0 ? 0x3F80'0000 : 0x4000'0000);
  }
  const DeviceArray left(a);
  const DeviceArray right(b);
  const DeviceArray added(bias);
  const DeviceArray factors(scales);
  const DeviceArray<half> c(expected.size());
  multiply_in_c<<<1, 0, nullptr>>>(left.data(), right.data(), added.data(), factors.data(),
                                   c.data());
  EXPECT_EQ(as_doubles(c.read()), expected);
}

}  // namespace
}  // namespace shmsim::test
