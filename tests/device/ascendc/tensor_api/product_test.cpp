// The inputs are small whole numbers, so every sum is exact. Where a matrix lies in GM is taken
// from its layout, which layout_test.cpp holds against formulas.
#include <bit>

#include "tensor_api/tensor.h"
#include "tests/device/ascendc/device_array.h"

namespace shmsim::test::products {
namespace {

using namespace AscendC::Te;
using ND = NDExtLayoutPtn;
using DN = DNExtLayoutPtn;
using NZ = NZLayoutPtn;
using ZN = ZNLayoutPtn;

constexpr int kBatch = 2;
constexpr uint64_t kSecondInL1 = 65536;

struct Sizes {
  int m;
  int n;
  int k;
};

template <typename Memory, typename Pattern, typename T, typename Trait = T, typename... Counts>
__aicore__ auto local(uint64_t address, Counts... sizes) {
  return MakeTensor(MakeMemPtr<Memory, T>(address), MakeFrameLayout<Pattern, Trait>(sizes...));
}
template <typename Pattern, typename T, typename... Counts>
__aicore__ auto in_gm(T* start, Counts... sizes) {
  return MakeTensor(MakeMemPtr(start), MakeFrameLayout<Pattern, T>(sizes...));
}
template <typename Operation, typename... Operands>
__aicore__ void copy_and_drain(const Operands&... operands) {
  Copy(MakeCopy(Operation{}), operands...);
  drain();
}

template <typename Case, typename... Arguments>
__global__ __cube__ void on_cube(Arguments... arguments) {
  Case::kernel(arguments...);
}

// A batch of matrices, as numbers in row-major order and as it lies in GM.
template <typename Pattern, typename T>
struct Matrices {
  Matrices(int rows, int columns, int low = -3, int high = 3)
      : rows(rows),
        columns(columns),
        values(random_values<double>(kBatch * rows * columns, low, high, rows + 7 * columns)),
        gm(stored()) {}

  auto layout() const { return MakeFrameLayout<Pattern, T>(kBatch, rows, columns); }
  int64_t place(size_t at) const {
    return layout()(MakeCoord(at / columns / rows, MakeCoord(at / columns % rows, at % columns)));
  }
  std::vector<T> stored() const {
    std::vector<T> elements(layout().Capacity());
    for (size_t at = 0; at < values.size(); ++at) {
      if constexpr (std::is_same_v<T, fp8_e8m0_t>) {
        elements[place(at)].bits = 127 + values[at];
      } else if constexpr (ascendc::kElementBits<T> == 4) {
        elements[place(at) / 2].bits |= T(values[at]).bits << place(at) % 2 * 4;
      } else {
        elements[place(at)] = static_cast<T>(values[at]);
      }
    }
    return elements;
  }
  std::vector<double> read() const {
    const std::vector<double> elements = as_doubles(gm.read());
    std::vector<double> found;
    for (size_t at = 0; at < values.size(); ++at) {
      found.push_back(elements[place(at)]);
    }
    return found;
  }

  int rows;
  int columns;
  std::vector<double> values;
  DeviceArray<T> gm;
};

std::vector<double> product_of(const std::vector<double>& a, const std::vector<double>& b,
                               Sizes sizes) {
  const auto [m, n, k] = sizes;
  std::vector<double> c(a.size() / k * n);
  for (size_t at = 0; at < c.size(); ++at) {
    for (int step = 0; step < k; ++step) {
      c[at] += a[at / n * k + step] * b[(at / n / m * k + step) * n + at % n];
    }
  }
  return c;
}

// Leaves the products in L0C, and returns them.
template <typename Sum, typename StagedA, typename StagedB, typename A, typename B,
          typename... Bias>
__aicore__ auto multiply(const A& a, const B& b, Sizes sizes, const Bias&... bias) {
  using T = typename A::valueType;
  const auto [m, n, k] = sizes;
  const auto l1a = local<Location::L1, StagedA, T>(0, kBatch, m, k);
  const auto l1b = local<Location::L1, StagedB, T>(kSecondInL1, kBatch, k, n);
  const auto l0a = local<Location::L0A, NZ, T>(0, kBatch, m, k);
  const auto l0b = local<Location::L0B, ZN, T>(0, kBatch, k, n);
  const auto l0c = local<Location::L0C, NZ, Sum, _16>(0, kBatch, m, n);
  copy_and_drain<CopyGM2L1>(l1a, a);
  copy_and_drain<CopyGM2L1>(l1b, b);
  copy_and_drain<CopyL12L0A>(l0a, l1a);
  copy_and_drain<CopyL12L0B>(l0b, l1b);
  for (int index = 0; index < kBatch; ++index) {
    const auto first = MakeCoord(index, MakeCoord(0, 0));
    Mmad(MakeMmad(MmadOperation{}).with(MmadParams(m, n, k, 0, true)), l0c(first), l0a(first),
         l0b(first), bias(first)...);
  }
  drain();
  return l0c;
}

template <typename T, typename C, typename A, typename StagedA, typename B, typename StagedB,
          typename Result>
struct Product {
  __aicore__ static void kernel(C* c, T* a, T* b, Sizes sizes) {
    using Sum = std::conditional_t<std::is_integral_v<T>, int32_t, float>;
    const auto [m, n, k] = sizes;
    copy_and_drain<CopyL0C2GM>(in_gm<Result>(c, kBatch, m, n),
                               multiply<Sum, StagedA, StagedB>(in_gm<A>(a, kBatch, m, k),
                                                               in_gm<B>(b, kBatch, k, n), sizes));
  }

  static void expect(Sizes sizes) {
    const Matrices<A, T> a(sizes.m, sizes.k);
    const Matrices<B, T> b(sizes.k, sizes.n);
    const Matrices<Result, C> c(sizes.m, sizes.n);
    on_cube<Product><<<1, 0, nullptr>>>(c.gm.data(), a.gm.data(), b.gm.data(), sizes);
    EXPECT_EQ(c.read(), product_of(a.values, b.values, sizes))
        << sizes.m << " x " << sizes.n << " x " << sizes.k;
  }
};

void expect_products() {
  for (const Sizes sizes : {Sizes{64, 32, 64}, {1, 7, 5}, {40, 37, 70}, {17, 48, 24}}) {
    Product<half, half, ND, NZ, ND, NZ, NZ>::expect(sizes);
    Product<bfloat16_t, float, NZ, NZ, ZN, ZN, DN>::expect(sizes);
    Product<float, float, DN, ZN, DN, NZ, ND>::expect(sizes);
    Product<int8_t, int32_t, ND, ZN, NZ, NZ, ND>::expect(sizes);
  }
}

TEST(TensorProduct, InEveryLayoutAndAtRaggedSizes) { expect_products(); }

struct WithRelu {
  using TraitType = CopyL0C2GMTrait;
  static constexpr TraitType value = {RoundMode::DEFAULT, true, false};
};

__global__ __cube__ void add_bias_and_scale(half* by_column, half* by_one, half* a, half* b,
                                            half* bias, uint64_t* scales, uint64_t scale,
                                            Sizes sizes) {
  const auto [m, n, k] = sizes;
  const auto l1_bias = local<Location::L1, ND, half>(2 * kSecondInL1, kBatch, 1, 32);
  const auto table = local<Location::BIAS, ND, float>(0, kBatch, 1, 32);
  const auto l1_scales = local<Location::L1, ND, uint64_t>(3 * kSecondInL1, kBatch, 1, 32);
  copy_and_drain<CopyGM2L1>(l1_bias, in_gm<ND>(bias, kBatch, 1, n));
  copy_and_drain<CopyGM2L1>(l1_scales, in_gm<ND>(scales, kBatch, 1, n));
  copy_and_drain<CopyL12BT>(table, l1_bias);
  const auto sums =
      multiply<float, NZ, NZ>(in_gm<ND>(a, kBatch, m, k), in_gm<ND>(b, kBatch, k, n), sizes, table);
  Copy(MakeCopy(CopyL0C2GM{}), in_gm<ND>(by_column, kBatch, m, n), sums, l1_scales);
  Copy(MakeCopy(CopyL0C2GM{}, WithRelu{}).with(FixpipeParams{}), in_gm<ND>(by_one, kBatch, m, n),
       sums, scale);
}

void expect_bias_and_scales() {
  constexpr Sizes kSizes = {20, 21, 16};
  const auto [m, n, k] = kSizes;
  const Matrices<ND, half> a(m, k);
  const Matrices<ND, half> b(k, n);
  const Matrices<ND, half> bias(1, n);
  const Matrices<ND, half> by_column(m, n);
  const Matrices<ND, half> by_one(m, n);
  const auto factors = random_values<float>(kBatch * n, 1, 4);
  std::vector<uint64_t> words;
  for (const float factor : factors) {
    words.push_back(std::bit_cast<uint32_t>(factor));
  }
  const DeviceArray scales(words);
  add_bias_and_scale<<<1, 0, nullptr>>>(by_column.gm.data(), by_one.gm.data(), a.gm.data(),
                                        b.gm.data(), bias.gm.data(), scales.data(),
                                        std::bit_cast<uint32_t>(0.5F), kSizes);
  std::vector<double> scaled = product_of(a.values, b.values, kSizes);
  std::vector<double> halved(scaled.size());
  for (size_t at = 0; at < scaled.size(); ++at) {
    const size_t column = at / n / m * n + at % n;
    const double sum = scaled[at] + bias.values[column];
    scaled[at] = sum * factors[column];
    halved[at] = std::max(sum / 2, 0.0);
  }
  EXPECT_EQ(by_column.read(), scaled);
  EXPECT_EQ(by_one.read(), halved);
}

TEST(TensorProduct, WithABiasAndScalesForEachMatrix) { expect_bias_and_scales(); }

struct Microscaled {
  using TraitType = MmadTrait;
  static constexpr TraitType value = {0, false, false, true, MmadType::MX};
};

// Only the first matrix of each batch is multiplied.
template <typename T, typename A, typename StagedA, typename ScaleA, typename ScaleB>
struct MxProduct {
  static constexpr int kM = 40;
  static constexpr int kN = 24;
  static constexpr int kK = 128;
  static constexpr int kScales = kK / 32;

  __aicore__ static void kernel(float* c, T* a, T* b, fp8_e8m0_t* of_a, fp8_e8m0_t* of_b) {
    // The compiler must start each array at a fractal, whatever the size of the one before.
    __cb__ T first[1];
    __cb__ T right[kK * 32];
    const auto address = reinterpret_cast<uint64_t>(right);
    const auto l0a = local<Location::L0A, NZ, T>(reinterpret_cast<uint64_t>(first), kM, kK);
    const auto l0b = MakeTensor(MakeMemPtr(right), MakeFrameLayout<ZN, T>(kK, kN));
    const auto l0c = local<Location::L0C, NZ, float, _16>(0, kM, kN);
    const auto l1a = local<Location::L1, StagedA, T>(0, kM, kK);
    const auto l1b = local<Location::L1, ZN, T>(kSecondInL1, kK, kN);
    const auto scales_a = local<Location::L1, ZZLayoutPtn, fp8_e8m0_t>(2 * kSecondInL1, kM, 8);
    const auto scales_b = local<Location::L1, NNLayoutPtn, fp8_e8m0_t>(3 * kSecondInL1, 8, kN);
    copy_and_drain<CopyGM2L1>(l1a, in_gm<A>(a, kM, kK));
    copy_and_drain<CopyGM2L1>(l1b, in_gm<DN>(b, kK, kN));
    copy_and_drain<CopyGM2L1>(scales_a(0, 2), in_gm<ScaleA>(of_a, kM, kScales));
    copy_and_drain<CopyGM2L1>(scales_b(2, 0), in_gm<ScaleB>(of_b, kScales, kN));
    copy_and_drain<CopyL12L0A>(l0a, l1a);
    copy_and_drain<CopyL12L0B>(l0b, l1b);
    copy_and_drain<CopyL12L0ScaleA>(local<Location::L0ScaleA, ZZLayoutPtn, fp8_e8m0_t>(
                                        reinterpret_cast<uint64_t>(first) / 16, kM, kScales),
                                    scales_a(0, 2));
    copy_and_drain<CopyL12L0ScaleB>(
        local<Location::L0ScaleB, NNLayoutPtn, fp8_e8m0_t>(address / 16, kScales, kN),
        scales_b(2, 0));
    Mmad(MakeMmad(MmadOperation{}, Microscaled{}).with(MmadParams(kM, kN, kK, 3, true)), l0c, l0a,
         l0b);
    Copy(MakeCopy(CopyL0C2GM{}).with(FixpipeParams(3)), in_gm<ND>(c, kM, kN), l0c);
  }

  static void expect() {
    Matrices<A, T> a(kM, kK);
    Matrices<DN, T> b(kK, kN);
    const Matrices<ScaleA, fp8_e8m0_t> of_a(kM, kScales, -2, 2);
    const Matrices<ScaleB, fp8_e8m0_t> of_b(kScales, kN, -2, 2);
    const DeviceArray<float> c(kM * kN);
    on_cube<MxProduct>
        <<<1, 0, nullptr>>>(c.data(), a.gm.data(), b.gm.data(), of_a.gm.data(), of_b.gm.data());
    a.values.resize(kM * kK);
    for (int at = 0; at < kM * kK; ++at) {
      a.values[at] *= std::exp2(of_a.values[at / 32]);
    }
    for (int at = 0; at < kK * kN; ++at) {
      b.values[at] *= std::exp2(of_b.values[at / kN / 32 * kN + at % kN]);
    }
    EXPECT_EQ(as_doubles(c.read()), product_of(a.values, b.values, {kM, kN, kK}));
  }
};

void expect_mx_products() {
  MxProduct<fp4x2_e2m1_t, DN, ZN, ScaleANDLayoutPtn, ScaleBNDLayoutPtn>::expect();
  MxProduct<fp8_e4m3fn_t, ND, NZ, ScaleADNLayoutPtn, NNLayoutPtn>::expect();
}

TEST(TensorProduct, WithMxScales) { expect_mx_products(); }

// A 2 x 2 window over the columns 1 to 4 of a 3 x 6 map of 32 channels, padded on the left with 1.
// The 2 x 4 results of 16 channels go to the same columns of a 2 x 6 map.
template <typename Pattern>
struct Convolution {
  // The sizes of a map, or a place in it, in the order of the pattern.
  static constexpr auto arranged(int n, int h, int w, int c, int c0) {
    if constexpr (std::is_same_v<Pattern, NCHWLayoutPtn>) {
      return MakeShape(n, c, h, w);
    } else if constexpr (std::is_same_v<Pattern, NHWCLayoutPtn>) {
      return MakeShape(n, h, w, c);
    } else {
      return MakeShape(n, c / 16, h, w, c0);
    }
  }
  static constexpr auto layout(int height, int channels) {
    const auto plain = MakeLayout(arranged(1, height, 6, channels, 16));
    return MakePatternLayout<Pattern, _16>(plain.Shape(), plain.Stride());
  }

  __aicore__ static void kernel(half* out, half* in, half* weights) {
    const auto corner = arranged(0, 0, 1, 0, 0);
    const auto map = local<Location::L1, NC1HWC0LayoutPtn, half>(0, 1, 2, 3, 4, 16);
    const auto l1b = local<Location::L1, ZN, half>(kSecondInL1, 128, 16);
    const auto l0a = local<Location::L0A, NZ, half>(0, 8, 128);
    const auto l0b = local<Location::L0B, ZN, half>(0, 128, 16);
    const auto l0c = local<Location::L0C, NZ, float, _16>(0, 8, 16);
    copy_and_drain<CopyGM2L1>(
        map, MakeTensor(MakeMemPtr(in), layout(3, 32)).Slice(corner, arranged(1, 3, 4, 32, 16)));
    copy_and_drain<CopyGM2L1>(l1b, in_gm<ND>(weights, 128, 16));
    const Img2ColParams<half> window = {.mExtension = 8,
                                        .kExtension = 128,
                                        .padList = {1},
                                        .filterW = 2,
                                        .filterH = 2,
                                        .padValue = 1};
    Copy(MakeCopy(CopyL12L0A{}).with(window), l0a, map);
    copy_and_drain<CopyL12L0B>(l0b, l1b);
    Mmad(MakeMmad(MmadOperation{}).with(MmadParams(8, 16, 128, 0, true)), l0c, l0a, l0b);
    drain();
    copy_and_drain<CopyL0C2GM>(
        MakeTensor(MakeMemPtr(out), layout(2, 16)).Slice(corner, arranged(1, 2, 4, 16, 16)), l0c);
  }

  static void expect() {
    const auto pixels = random_values<half>(3 * 6 * 32, -3, 3);
    const Matrices<ND, half> weights(128, 16);
    std::vector<double> expected(2 * 6 * 16);
    for (int at = 0; at < 8 * 16 * 128; ++at) {
      const int y = at / 128 / 16 / 4;
      const int x = at / 128 / 16 % 4;
      const int filter = at / 128 % 16;
      const int step = at % 128;
      const int column = x + step / 16 % 2;
      const double pixel = pixels[layout(
          3, 32)(arranged(0, y + step / 32 % 2, column, step / 64 * 16 + step % 16, step % 16))];
      expected[layout(2, 16)(arranged(0, y, x + 1, filter, filter))] +=
          (column == 0 ? 1 : pixel) * weights.values[step * 16 + filter];
    }
    const DeviceArray in(pixels);
    const DeviceArray<half> out(expected.size());
    on_cube<Convolution><<<1, 0, nullptr>>>(out.data(), in.data(), weights.gm.data());
    EXPECT_EQ(as_doubles(out.read()), expected);
  }
};

void expect_convolutions() {
  Convolution<NCHWLayoutPtn>::expect();
  Convolution<NHWCLayoutPtn>::expect();
  Convolution<NC1HWC0LayoutPtn>::expect();
}

TEST(TensorProduct, AsAConvolutionOfASlice) { expect_convolutions(); }

struct SplitByRows {
  using TraitType = CopyL0C2UBTrait;
  static constexpr TraitType value = {RoundMode::DEFAULT, false, false, DUAL_DST_SPLIT_M};
};

__global__ __mix__(1, 2) void share_result(float* c, half* a, half* b) {
  const auto ub = local<Location::UB, ND, float>(0, kBatch, 32, 16);
  if ASCEND_IS_AIC {
    Copy(MakeCopy(CopyL0C2UB{}, SplitByRows{}), ub,
         multiply<float, NZ, NZ>(in_gm<ND>(a, kBatch, 32, 16), in_gm<ND>(b, kBatch, 16, 16),
                                 {32, 16, 16}));
    AscendC::CrossCoreSetFlag<2, PIPE_FIX>(0);
  } else {
    AscendC::CrossCoreWaitFlag<2, PIPE_MTE3>(0);
    const auto mine = MakeCoord(0, MakeCoord(AscendC::GetSubBlockIdx() * 16, 0));
    Copy(MakeCopy(CopyUB2GM{}), in_gm<ND>(c, kBatch, 32, 16)(mine),
         ub.Slice(MakeCoord(0, MakeCoord(0, 0)), MakeShape(kBatch, MakeShape(16, 16))));
  }
}

void expect_shared_result() {
  const Matrices<ND, half> a(32, 16);
  const Matrices<ND, half> b(16, 16);
  const Matrices<ND, float> c(32, 16);
  share_result<<<1, 0, nullptr>>>(c.gm.data(), a.gm.data(), b.gm.data());
  EXPECT_EQ(c.read(), product_of(a.values, b.values, {32, 16, 16}));
}

TEST(TensorProduct, SplitBetweenTwoVectorCores) { expect_shared_result(); }

TEST(TensorProduct, TheCheckerFindsNothingInRightKernels) {
  const Result result = run_alone(
      [](int32_t*) {
        expect_products();
        expect_bias_and_scales();
        expect_mx_products();
        expect_convolutions();
        expect_shared_result();
      },
      true);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

template <size_t kC0>
__global__ __cube__ void load_without_a_wait(int32_t* gm) {
  const auto l1 = local<Location::L1, NZ, int32_t, AscendC::Std::Int<kC0>>(0, 8, 8);
  Copy(MakeCopy(CopyGM2L1{}), l1, in_gm<ND>(gm, 8, 8));
  Copy(MakeCopy(CopyL12L0A{}), local<Location::L0A, NZ, int32_t>(0, 8, 8), l1);
}
constexpr int kLineOfLoad = __LINE__ - 2;

TEST(TensorProduct, AMissingWaitIsReportedAtTheCall) {
  const Result result =
      run_alone([](int32_t* gm) { load_without_a_wait<8><<<1, 0, nullptr>>>(gm); }, true);
  EXPECT_EQ(result.status, 66);
  const std::string first_line = result.err.substr(0, result.err.find('\n'));
  EXPECT_TRUE(contains(first_line, "product_test.cpp:" + std::to_string(kLineOfLoad)) &&
              contains(first_line, "hazard"))
      << result;
}

TEST(TensorProduct, AWrongC0IsReported) {
  const Result result =
      run_alone([](int32_t* gm) { load_without_a_wait<16><<<1, 0, nullptr>>>(gm); });
  EXPECT_EQ(result.status, 66);
  EXPECT_TRUE(contains(result.err, "in L1 whose C0 is 16; for int32_t it must be 8")) << result;
}

}  // namespace
}  // namespace shmsim::test::products
