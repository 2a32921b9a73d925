// Products of small whole numbers, which are exact in any order, against three plain loops.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/device/ascendc/cube/product.h"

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

constexpr Sizes kSquare = {16, 16, 16};

__global__ __cube__ void hf32_product(float* a, float* b, float* c, HF32TransMode ties) {
  SetHF32Mode(HF32Mode::ENABLE);
  SetHF32TransMode(ties);
  load_left(a, kSquare);
  load_right(b, kSquare);
  Fixpipe(global(c), multiply<float>(kSquare), row_major(kSquare));
}

// A product with the identity shows what became of the other factor.
TEST(Mmad, RoundsBothFactorsToHf32) {
  constexpr double kSteps = kIs3510 ? 1 << 10 : 1 << 11;
  std::vector<float> values(256), identity(256);
  for (int index = 0; index < 256; ++index) {
    values[index] = (index < 128 ? 1 : -1) * (1 + index * 0x1p-14F);
    identity[index] = index % 17 == 0;
  }
  DeviceArray factor(values), one(identity);
  DeviceArray<float> c(256);
  for (const auto ties : {HF32TransMode::NEAREST_EVEN, HF32TransMode::NEAREST_ZERO}) {
    const auto expected = changed(as_doubles(values), [&](double value, std::size_t) {
      const double inward = std::copysign(std::ceil(std::abs(value) * kSteps - 0.5), value);
      return (ties == HF32TransMode::NEAREST_ZERO ? inward : std::rint(value * kSteps)) / kSteps;
    });
    hf32_product<<<1, 0, nullptr>>>(factor.data(), one.data(), c.data(), ties);
    EXPECT_EQ(as_doubles(c.read()), expected);
    hf32_product<<<1, 0, nullptr>>>(one.data(), factor.data(), c.data(), ties);
    EXPECT_EQ(as_doubles(c.read()), expected);
  }
}

__global__ __cube__ void copy_out_as_set(int8_t* a, int8_t* b, uint64_t* scales, half* c,
                                         QuantMode_t mode) {
  const auto table = at<uint64_t>(TPosition::C2PIPE2GM);
  DataCopy(table, stage(256 * 1024, scales, 1, kRagged.n, 1),
           DataCopyParams(1, kRagged.n * sizeof(uint64_t) / (kIs3510 ? 64 : 128), 0, 0));
  load_left(a, kRagged);
  load_right(b, kRagged);
  SetFixPipeConfig(table);
  SetFixpipePreQuantFlag(GetScalarBitcodeValue(0.25F));
  SetFixpipeNz2ndFlag(1, 0, 0);
  DataCopy(global(c), multiply<int8_t>(kRagged),
           DataCopyCO12DstParams(kRagged.n, kRagged.m, kRagged.n, 48, mode, 0, false, true));
}

TEST(Fixpipe, TakesItsScalesFromTheSettersInACopy) {
  const Factors<int8_t> factors{kRagged};
  DeviceArray scales(std::vector<uint64_t>(kRagged.n, std::bit_cast<uint32_t>(2.0F)));
  DeviceArray<half> c(factors.c.size());
  for (const auto& each : {std::pair(DEQF16, 0.25), std::pair(VDEQF16, 2.0)}) {
    copy_out_as_set<<<1, 0, nullptr>>>(factors.device_a.data(), factors.device_b.data(),
                                       scales.data(), c.data(), each.first);
    EXPECT_EQ(as_doubles(c.read()),
              changed(factors.c, [&](double sum, std::size_t) { return sum * each.second; }));
  }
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

// Each panel of 16 columns moves as a matrix of its own, to where it belongs.
TEST(Fixpipe, MovesABatchOfMatrices) {
  const Factors<half> factors{kRagged};
  FixpipeParamsV220 params = row_major(kRagged);
  params.nSize = params.dstNdStride = 16;
  params.ndNum = kRagged.n / 16;
  params.srcNdStride = kIs3510 ? 48 : 3;
  EXPECT_EQ(run<float>(factors, params), factors.c);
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

// The first product goes to L1 as half, and is the left matrix of the second. Its unit flags are
// never emptied, but cleared.
__global__ __cube__ void multiply_twice(half* a, half* b, float* c) {
  const auto between = at<half>(TPosition::A1, 8192);
  load_left(a, kSquare);
  load_right(b, kSquare);
  Fixpipe<half, float, CFG_NZ>(between, multiply<half>(kSquare, 3),
                               FixpipeParamsV220(16, 16, 16, 16, false, F322F16, 0, 1, 0, 0, 2));
  drain();
  SetFixPipeConfig(at<uint64_t>(TPosition::C2PIPE2GM), true);
  LoadData(at<half>(TPosition::A2), between, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
  Fixpipe(global(c), multiply<half>(kSquare, 3),
          FixpipeParamsV220(16, 16, 16, 16, false, NoQuant, 0, 1, 0, 0, 3));
}

TEST(Fixpipe, FeedsTheNextProductThroughL1) {
  const Factors<half> factors{kSquare};
  DeviceArray<float> c(256);
  multiply_twice<<<1, 0, nullptr>>>(factors.device_a.data(), factors.device_b.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), product_of(factors.c, as_doubles(factors.b), kSquare));
}

__global__ __cube__ void multiply_unplaced(half* a, half* b, float* c) {
  load_left(a, kSquare);
  load_right(b, kSquare);
  const LocalTensor<half> factor;
  const LocalTensor<float> sums;
  drain();
  Mmad(sums[256], factor, factor, MmadParams(kSquare.m, kSquare.n, kSquare.k, 0, false, true));
  drain();
  Fixpipe(global(c), sums[256], row_major(kSquare));
}

TEST(Mmad, TakesATensorThatNothingHasPlacedAsTheStartOfItsMemory) {
  const Factors<half> factors{kSquare};
  DeviceArray<float> c(256);
  multiply_unplaced<<<1, 0, nullptr>>>(factors.device_a.data(), factors.device_b.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), factors.c);
}

__global__ __cube__ void add_product_to_gm(half* a, half* b, float* c) {
  load_left(a, kSquare);
  load_right(b, kSquare);
  SetAtomicAdd<float>();
  Fixpipe(global(c), multiply<half>(kSquare), row_major(kSquare));
  DisableDmaAtomic();
}

TEST(Fixpipe, AddsToGmInAnAtomicMode) {
  const Factors<half> factors{kSquare};
  DeviceArray<float> c(256);
  add_product_to_gm<<<3, 0, nullptr>>>(factors.device_a.data(), factors.device_b.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()),
            changed(factors.c, [](double sum, std::size_t) { return 3 * sum; }));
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

// A is 20 by 128 and B 128 by 64. They are staged as bytes.
constexpr Sizes kOfNibbles = {20, 64, 128};

__global__ __cube__ void nibble_product(uint8_t* a, uint8_t* b, int32_t* c) {
  load_left(a, {kOfNibbles.m, kOfNibbles.n, kOfNibbles.k / 2});
  LoadDataWithTranspose(at<int4b_t>(TPosition::B2),
                        stage(4096, b, 128, 32, 128).ReinterpretCast<int4b_t>(),
                        LoadData2dTransposeParams(0, 2, 1, 3, 0));
  drain();
  Mmad(at<int32_t>(TPosition::CO1), at<int4b_t>(TPosition::A2), at<int4b_t>(TPosition::B2),
       MmadParams(kOfNibbles.m, kOfNibbles.n, kOfNibbles.k, 0, false, true));
  drain();
  Fixpipe(global(c), at<int32_t>(TPosition::CO1), row_major(kOfNibbles));
}

TEST(Mmad, MultipliesFourBitIntegers) {
  const auto packed = [](const std::vector<int>& values) {
    std::vector<uint8_t> bytes(values.size() / 2);
    for (std::size_t index = 0; index < values.size(); ++index) {
      bytes[index / 2] |= (values[index] & 15) << index % 2 * 4;
    }
    return bytes;
  };
  const auto a = random_values<int>(20 * 128, -8, 7);
  const auto b = random_values<int>(128 * 64, -8, 7, 2);
  DeviceArray device_a(packed(a)), device_b(packed(b));
  DeviceArray<int32_t> c(20 * 64);
  nibble_product<<<1, 0, nullptr>>>(device_a.data(), device_b.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), product_of(a, b, kOfNibbles));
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
template <typename T, typename InL0>
__global__ __cube__ void scaled_square(uint8_t* rows, uint8_t* scales, float* c, bool by_name) {
  constexpr uint16_t kRowBytes = ascendc::bytes_of<T>(64);
  const auto matrix = stage(0, rows, 16, kRowBytes, 16).template ReinterpretCast<T>();
  const auto l1_scales = stage(4096, scales, 1, 32, 1).template ReinterpretCast<fp8_e8m0_t>();
  const LoadData2DParamsV2 shape(0, 0, 1, kRowBytes / 32, 1, 1, false, 0);
  LoadData(at<InL0>(TPosition::A2), matrix, l1_scales, shape, LoadData2DMxParams(0, 0, 1, 1, 1, 1));
  LoadData(at<InL0>(TPosition::B2), matrix, l1_scales, shape, LoadData2DMxParams(0, 0, 1, 1, 1, 1));
  drain();
  if (by_name) {
    MmadMx(at<float>(TPosition::CO1), at<T>(TPosition::A2), at<T>(TPosition::B2),
           MmadParams(16, 16, 64, 0, false, true));
    drain();
  } else {
    multiply<InL0>(kOneTile);
  }
  Fixpipe(global(c), at<float>(TPosition::CO1), row_major(kOneTile));
}

// `value(index)` decodes an element of `bytes`. MmadMx always scales, and Mmad by the type in L0.
template <typename T, typename InL0, typename Value>
void expect_scaled_square(const std::vector<uint8_t>& bytes, bool type_scales, Value value) {
  const auto scales = random_values<uint8_t>(32, 126, 128);
  DeviceArray device_bytes(bytes), device_scales(scales);
  for (const bool by_name : {true, false}) {
    std::vector<float> a(16 * 64), b(16 * 64);
    for (int index = 0; index < 16 * 64; ++index) {
      a[index] = b[index % 64 * 16 + index / 64] =
          std::ldexp(value(index), by_name || type_scales ? scales[index / 32] - 127 : 0);
    }
    DeviceArray<float> c(256);
    scaled_square<T, InL0>
        <<<1, 0, nullptr>>>(device_bytes.data(), device_scales.data(), c.data(), by_name);
    EXPECT_EQ(as_doubles(c.read()), product_of(a, b, kOneTile)) << by_name;
  }
}

TEST(MmadMx, ScalesEachThirtyTwoElements) {
  const auto fp8 = random_values<uint8_t>(1024, 0x38, 0x47);
  const auto e4m3 = [&](int index) {
    return std::ldexp(8.0F + fp8[index] % 8, fp8[index] / 8 - 10);
  };
  expect_scaled_square<fp8_e4m3fn_t, fp8_e4m3fn_t>(fp8, false, e4m3);
  expect_scaled_square<fp8_e4m3fn_t, mx_fp8_e4m3_t>(fp8, true, e4m3);
  expect_scaled_square<fp8_e5m2_t, mx_fp8_e5m2_t>(
      fp8, true, [&](int index) { return std::ldexp(4.0F + fp8[index] % 4, fp8[index] / 4 - 17); });
  const auto fp4 = random_values<uint8_t>(512, 0, 255);
  expect_scaled_square<fp4x2_e1m2_t, fp4x2_e1m2_t>(fp4, true, [&](int index) {
    const int bits = fp4[index / 2] >> index % 2 * 4;
    return ((bits & 8) != 0 ? -0.25F : 0.25F) * (bits & 7);
  });
}

__global__ __cube__ void product_as_hifloat8(uint8_t* a, uint8_t* b, float* c, Sizes sizes) {
  load_left(a, sizes);
  load_right(b, sizes);
  SetCtrlSpr<45, 45>(1);
  Fixpipe(global(c), multiply<fp8_e4m3fn_t>(sizes), row_major(sizes));
}

TEST(Mmad, ReadsE4m3AsHifloat8WhenAsked) {
  // In hifloat8 the bytes 8 to 15 are 1 to 1.875.
  constexpr Sizes kSizes = {16, 32, 32};
  const auto bytes = random_values<uint8_t>(1024, 8, 15);
  const auto values = changed(as_doubles(bytes), [](double byte, std::size_t) { return byte / 8; });
  DeviceArray factor(bytes);
  DeviceArray<float> c(512);
  product_as_hifloat8<<<1, 0, nullptr>>>(factor.data(), factor.data(), c.data(), kSizes);
  EXPECT_EQ(as_doubles(c.read()), product_of(values, values, kSizes));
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
    NotifyEvent<PIPE_MTE3>(0);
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

// Each vector core gets 16 of the 32 columns.
__global__ __mix__(1, 2) void split_by_columns(half* a, half* b, float* c, Sizes sizes) {
  const auto result = at<float>(TPosition::VECOUT);
  if ASCEND_IS_AIV {
    CrossCoreWaitFlag<4, PIPE_MTE3>(1);
    DataCopy(global(c)[16 * GetSubBlockIdx()], result, DataCopyParams(16, 2, 0, 2));
  } else {
    load_left(a, sizes);
    load_right(b, sizes);
    FixpipeParamsArch3510<> params(32, 16, 16, 16);
    params.dualDstCtl = 2;
    Fixpipe<float, float, kRowsToUb>(result, multiply<half>(sizes), params);
    CrossCoreSetFlag<4, PIPE_FIX>(1);
    CrossCoreSetFlag<4, PIPE_FIX>(17);
  }
}

TEST(Pair, SplitsAResultByColumns) {
  const Factors<half> factors{{16, 32, 16}};
  DeviceArray<float> c(factors.c.size());
  split_by_columns<<<1, 0, nullptr>>>(factors.device_a.data(), factors.device_b.data(), c.data(),
                                      factors.sizes);
  EXPECT_EQ(as_doubles(c.read()), factors.c);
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
