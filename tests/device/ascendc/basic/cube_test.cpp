// Products of small whole numbers, which are exact in any order, against three plain loops.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/device/ascendc/basic/product.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr Sizes kRagged = {37, 64, 70};

template <typename T>
struct Factors {
  Sizes sizes;
  int bound = 4;
  std::vector<T> a = random_values<T>(std::size_t{sizes.m} * sizes.k, -bound, bound, 1);
  std::vector<T> b = random_values<T>(std::size_t{sizes.k} * sizes.n, -bound, bound, 2);
  std::vector<double> c = product_of(a, b, sizes);
  DeviceArray<T> device_a{a};
  DeviceArray<T> device_b{b};
};

template <const FixpipeConfig& kLayout, typename T, typename Out, typename Params>
__global__ __cube__ void product(T* a, T* b, Out* c, uint64_t* scales, Sizes sizes, Params params) {
  const auto l1_scales = at<uint64_t>(TPosition::C1, 256 * 1024);
  DataCopy(l1_scales, global(scales), sizes.n);
  load_left(a, sizes);
  load_right(b, sizes);
  Fixpipe<Out, SumOf<T>, kLayout>(global(c), multiply<T>(sizes, params.unitFlag), l1_scales,
                                  params);
}

template <typename Out, const FixpipeConfig& kLayout = CFG_ROW_MAJOR, typename T, typename Params>
std::vector<double> run(const Factors<T>& factors, Params params,
                        const std::vector<uint64_t>& scales = std::vector<uint64_t>(64)) {
  DeviceArray<Out> c(factors.c.size());
  DeviceArray device_scales(scales);
  product<kLayout><<<1, 0, nullptr>>>(factors.device_a.data(), factors.device_b.data(), c.data(),
                                      device_scales.data(), factors.sizes, params);
  return as_doubles(c.read());
}

template <typename T>
void expect_product(Sizes sizes, int bound = 4) {
  const Factors<T> factors{sizes, bound};
  EXPECT_EQ(run<SumOf<T>>(factors, row_major(sizes)), factors.c);
}

template <typename Change>
std::vector<double> changed(std::vector<double> values, Change change) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = change(values[index], index);
  }
  return values;
}

// The same elements, each at `place(row, column)`.
template <typename Place>
std::vector<double> moved(const std::vector<double>& c, Place place) {
  std::vector<double> result(c.size());
  for (std::size_t index = 0; index < c.size(); ++index) {
    result[place(index / kRagged.n, index % kRagged.n)] = c[index];
  }
  return result;
}

TEST(Mmad, MultipliesEachTypeAtRaggedSizes) {
  expect_product<half>(kRagged);
  expect_product<bfloat16_t>(kRagged);
  expect_product<float>(kRagged);
  expect_product<int8_t>({20, 32, 600}, 127);
}

TEST(Mmad, ReadsASingleRowAsItLies) { expect_product<half>({1, 48, 300}); }

TEST(Mmad, NeedsNoEventBeforeFixpipeWithUnitFlags) {
  const Factors<half> factors{kRagged};
  FixpipeParamsV220 params = row_major(kRagged);
  params.unitFlag = 3;
  EXPECT_EQ(run<float>(factors, params), factors.c);
}

__global__ __cube__ void twice_with_bias(half* a, half* b, half* bias, float* c, Sizes sizes) {
  const auto table = at<float>(TPosition::C2);
  const uint16_t length = sizes.n * sizeof(half) / (kIs3510 ? 32 : 64);
  DataCopy(table, stage(256 * 1024, bias, 1, sizes.n, 1), DataCopyParams(1, length, 0, 0));
  load_left(a, sizes);
  load_right(b, sizes);
  drain();
  Mmad(at<float>(TPosition::CO1), at<half>(TPosition::A2), at<half>(TPosition::B2), table,
       MmadParams(sizes.m, sizes.n, sizes.k, 0, false, false));
  Fixpipe(global(c), multiply<half>(sizes, 0, false), row_major(sizes));
}

TEST(Mmad, StartsFromABiasAndAccumulates) {
  const Factors<half> factors{kRagged};
  const auto bias = random_values<half>(kRagged.n, -99, 99);
  DeviceArray device_bias(bias);
  DeviceArray<float> c(factors.c.size());
  twice_with_bias<<<1, 0, nullptr>>>(factors.device_a.data(), factors.device_b.data(),
                                     device_bias.data(), c.data(), kRagged);
  EXPECT_EQ(as_doubles(c.read()), changed(factors.c, [&](double sum, std::size_t index) {
              return 2 * sum + static_cast<double>(bias[index % kRagged.n]);
            }));
}

TEST(Fixpipe, RoundsToHalfAfterRelu) {
  const Factors<half> factors{kRagged, 20};
  FixpipeParamsV220 params = row_major(kRagged);
  params.quantPre = F322F16;
  params.reluEn = true;
  EXPECT_EQ(run<half>(factors, params), changed(factors.c, [](double sum, std::size_t) {
              return static_cast<double>(static_cast<half>(std::max(sum, 0.0)));
            }));
}

TEST(Fixpipe, KeepsTenBitsOfEachColumnsScale) {
  const Factors<int8_t> factors{kRagged};
  std::vector<uint64_t> scales;
  for (int column = 0; column < kRagged.n; ++column) {
    scales.push_back(std::bit_cast<uint32_t>(static_cast<float>(column + 1) / 8) | 0x1FFF);
  }
  FixpipeParamsV220 params = row_major(kRagged);
  params.quantPre = VDEQF16;
  EXPECT_EQ(run<half>(factors, params, scales),
            changed(factors.c, [](double sum, std::size_t index) {
              return static_cast<double>(
                  static_cast<half>(sum * static_cast<double>(index % kRagged.n + 1) / 8));
            }));
}

TEST(Fixpipe, WritesNzInPanelsOfOneFractalsWidth) {
  const Factors<half> factors{kRagged};
  const auto panels = [](std::size_t width) {
    return [=](std::size_t row, std::size_t column) {
      return (column / width * kRagged.m + row) * width + column % width;
    };
  };
  FixpipeParamsV220 params = row_major(kRagged);
  params.dstStride = 2 * kRagged.m;
  EXPECT_EQ((run<float, CFG_NZ>(factors, params)), moved(factors.c, panels(16)));
  params.dstStride = kRagged.m;
  params.isChannelSplit = true;
  EXPECT_EQ((run<float, CFG_NZ>(factors, params)), moved(factors.c, panels(8)));
  params.isChannelSplit = false;
  params.quantPre = QF322B8_PRE;
  params.deqScalar = std::bit_cast<uint32_t>(1.5F) | uint64_t{3} << 37 | uint64_t{1} << 46;
  const auto bytes = changed(factors.c, [](double sum, std::size_t) {
    return std::clamp(std::nearbyint(sum * 1.5) + 3, -128.0, 127.0);
  });
  EXPECT_EQ((run<int8_t, CFG_NZ>(factors, params)), moved(bytes, panels(32)));
}

// A 3 by 2 window, with a stride of 2 across, over a 5 by 6 map of 32 channels padded with 3s.
constexpr Sizes kUnfolded = {5 * 4, 16, 3 * 2 * 32};

__global__ __cube__ void convolve(half* map, half* weights, float* c) {
  LoadData(at<half>(TPosition::A2), stage(0, map, 30, 32, 30),
           LoadData3DParamsV2<half>({1, 1, 1, 1}, 5, 6, 32, kUnfolded.k, kUnfolded.m, 0, 0, 2, 1, 2,
                                    3, 1, 1, false, false, 3));
  load_right(weights, kUnfolded);
  Fixpipe(global(c), multiply<half>(kUnfolded), row_major(kUnfolded));
}

TEST(LoadData, UnfoldsAFeatureMap) {
  const auto map = random_values<half>(30 * 32, -4, 4);
  const auto weights = random_values<half>(std::size_t{kUnfolded.k} * kUnfolded.n, -4, 4, 2);
  std::vector<half> unfolded;
  for (int place = 0; place < kUnfolded.m; ++place) {
    for (int step = 0; step < kUnfolded.k; ++step) {
      const int y = place / 4 + step % 96 / 32 - 1;
      const int x = place % 4 * 2 + step / 16 % 2 - 1;
      const bool inside = y >= 0 && y < 5 && x >= 0 && x < 6;
      unfolded.push_back(inside ? map[(y * 6 + x) * 32 + step / 96 * 16 + step % 16] : half(3));
    }
  }
  DeviceArray device_map(map), device_weights(weights);
  DeviceArray<float> c(std::size_t{kUnfolded.m} * kUnfolded.n);
  convolve<<<1, 0, nullptr>>>(device_map.data(), device_weights.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), product_of(unfolded, weights, kUnfolded));
}

constexpr Sizes kOneTile = {16, 16, 64};

#if SHMSIM_ARCH == 2201

__global__ __cube__ void sparse_product(int8_t* a, int8_t* kept, uint8_t* indices, int32_t* c) {
  load_left(a, kOneTile);
  LoadDataWithSparse(at<int8_t>(TPosition::B2), stage(4096, kept, 16, 32, 16),
                     stage(8192, indices, 1, 128, 1), LoadData2DParams(0, 1, 0, 0, 0, false, 0));
  drain();
  MmadWithSparse(at<int32_t>(TPosition::CO1), at<int8_t>(TPosition::A2), at<int8_t>(TPosition::B2),
                 MmadParams(16, 16, 64, 0, false, true));
  drain();
  Fixpipe(global(c), at<int32_t>(TPosition::CO1), row_major(kOneTile));
}

TEST(Mmad, SpreadsASparseMatrixByItsIndices) {
  const auto a = random_values<int8_t>(16 * 64, -9, 9);
  const auto kept = random_values<int8_t>(16 * 32, 1, 9, 2);
  const auto picks = random_values<int>(16 * 32, 0, 2, 3);
  std::vector<uint8_t> indices(128);
  std::vector<int8_t> b(64 * 16);
  for (int index = 0; index < 16 * 32; ++index) {
    indices[index / 4] |= picks[index] << index % 4 * 2;
    b[(index % 32 / 2 * 4 + picks[index] + index % 2) * 16 + index / 32] += kept[index];
  }
  DeviceArray device_a(a), device_kept(kept);
  DeviceArray device_indices(indices);
  DeviceArray<int32_t> c(256);
  sparse_product<<<1, 0, nullptr>>>(device_a.data(), device_kept.data(), device_indices.data(),
                                    c.data());
  EXPECT_EQ(as_doubles(c.read()), product_of(a, b, kOneTile));
}

__global__ __cube__ void fill_and_read(int16_t* out) {
  const auto l1 = at<int16_t>(TPosition::A1);
  Fill(l1, {1, 8, 0, 1});
  drain();
  Fill(l1, {2, 2, 3, 7});
  drain();
  DataCopy(global(out), l1, 128);
}

TEST(Fill, LeavesGapsInL1) {
  std::vector<int16_t> expected(128, 1);
  std::fill_n(&expected[0], 32, 7);
  std::fill_n(&expected[80], 32, 7);
  DeviceArray<int16_t> out(128);
  fill_and_read<<<1, 0, nullptr>>>(out.data());
  EXPECT_EQ(out.read(), expected);
}

#else

TEST(Fixpipe, WritesColumns) {
  const Factors<half> factors{kRagged};
  FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> params(kRagged.n, kRagged.m, 48, kRagged.m);
  params.params.srcNzC0Stride = 1;
  EXPECT_EQ((run<float, CFG_COLUMN_MAJOR>(factors, params)),
            moved(factors.c,
                  [](std::size_t row, std::size_t column) { return column * kRagged.m + row; }));
}

// Multiplies 16 rows of 64 by their own transpose. Each row has two scales.
template <typename T>
__global__ __cube__ void scaled_square(uint8_t* rows, uint8_t* scales, float* c) {
  constexpr uint16_t kRowBytes = ascendc::bytes_of<T>(64);
  const auto matrix = stage(0, rows, 16, kRowBytes, 16).template ReinterpretCast<T>();
  const auto l1_scales = stage(4096, scales, 1, 32, 1).template ReinterpretCast<fp8_e8m0_t>();
  const LoadData2DParamsV2 shape(0, 0, 1, kRowBytes / 32, 1, 1, false, 0);
  LoadData(at<T>(TPosition::A2), matrix, l1_scales, shape, LoadData2DMxParams(0, 0, 1, 1, 1, 1));
  LoadData(at<T>(TPosition::B2), matrix, l1_scales, shape, LoadData2DMxParams(0, 0, 1, 1, 1, 1));
  drain();
  MmadMx(at<float>(TPosition::CO1), at<T>(TPosition::A2), at<T>(TPosition::B2),
         MmadParams(16, 16, 64, 0, false, true));
  drain();
  Fixpipe(global(c), at<float>(TPosition::CO1), row_major(kOneTile));
}

// `value(index)` decodes an element of `bytes`.
template <typename T, typename Value>
void expect_scaled_square(const std::vector<uint8_t>& bytes, Value value) {
  const auto scales = random_values<uint8_t>(32, 126, 128);
  std::vector<float> a(16 * 64), b(16 * 64);
  for (int index = 0; index < 16 * 64; ++index) {
    a[index] = b[index % 64 * 16 + index / 64] = std::ldexp(value(index), scales[index / 32] - 127);
  }
  DeviceArray device_bytes(bytes), device_scales(scales);
  DeviceArray<float> c(256);
  scaled_square<T><<<1, 0, nullptr>>>(device_bytes.data(), device_scales.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), product_of(a, b, kOneTile));
}

TEST(MmadMx, ScalesEachThirtyTwoElements) {
  const auto fp8 = random_values<uint8_t>(1024, 0x38, 0x47);
  expect_scaled_square<fp8_e4m3fn_t>(
      fp8, [&](int index) { return std::ldexp(8.0F + fp8[index] % 8, fp8[index] / 8 - 10); });
  const auto fp4 = random_values<uint8_t>(512, 0, 255);
  expect_scaled_square<fp4x2_e1m2_t>(fp4, [&](int index) {
    const int bits = fp4[index / 2] >> index % 2 * 4;
    return ((bits & 8) != 0 ? -0.25F : 0.25F) * (bits & 7);
  });
}

constexpr Sizes kShared = {32, 16, 16};
constexpr FixpipeConfig kRowsToUb = {CO2Layout::ROW_MAJOR, true};

// Each vector core hands the cube core half of A, and gets half of the product back.
__global__ __mix__(1, 2) void product_within_pair(half* a, half* b, float* c) {
  const auto result = at<float>(TPosition::VECOUT, 1024);
  if ASCEND_IS_AIV {
    const uint32_t own = 256 * GetSubBlockIdx();
    DataCopy(at<half>(TPosition::VECIN), global(a)[own], 256);
    drain();
    DataCopy(at<half>(TPosition::A1)[own], at<half>(TPosition::VECIN), 256);
    CrossCoreSetFlag<2, PIPE_MTE3>(0);
    CrossCoreWaitFlag(1);
    DataCopy(global(c)[own], result, 256);
  } else {
    load_right(b, kShared);
    CrossCoreWaitFlag(0);
    LoadData(at<half>(TPosition::A2), at<half>(TPosition::A1),
             LoadData2DParamsV2(0, 0, 2, 1, 2, 2, false, 0));
    FixpipeParamsArch3510<> params(16, 32, 32, 16);
    params.dualDstCtl = 1;
    Fixpipe<float, float, kRowsToUb>(result, multiply<half>(kShared), params);
    CrossCoreSetFlag<2, PIPE_FIX>(1);
  }
}

TEST(Pair, MovesDataBetweenItsCoresBuffers) {
  const Factors<half> factors{kShared};
  DeviceArray<float> c(factors.c.size());
  product_within_pair<<<1, 0, nullptr>>>(factors.device_a.data(), factors.device_b.data(),
                                         c.data());
  EXPECT_EQ(as_doubles(c.read()), factors.c);
}

#endif

}  // namespace
}  // namespace shmsim::test
