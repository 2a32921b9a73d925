// Reducing, ranking, arranging and filtering.
#include "tests/device/ascendc/library/bench.h"

namespace shmsim::test {
namespace {

constexpr CumSumConfig kDownColumns{false, false, true};
BENCH_KERNEL(Reduced, using namespace Pattern::Reduce; const uint32_t shape[] = {5, 72};
             ReduceSum<float, AR>(f(2), f(0), scratch(), shape, true);
             ReduceMean<float, RA>(f(3), f(0), shape, true);
             ReduceProd<float, RA, true>(f(4), f(0), shape, true);
             ReduceMax<float, AR>(f(5), f(0), shape, true);
             ReduceMin<float, RA>(f(6), f(0), shape, true); const uint32_t flags[] = {3, 32};
             ReduceAny<uint8_t, RA>(slot<uint8_t>(7), slot<uint8_t>(1), flags, true);
             ReduceAll<uint8_t, RA>(slot<uint8_t>(7)[32], slot<uint8_t>(1), flags, true);
             Mean(f(8), f(0), {5, 72, 67}); CumSum(f(9), f(11), f(0), {5, 72});
             CumSum<float, kDownColumns>(f(10), f(11), f(0), {5, 72}););

TEST(Reductions, RunAlongEitherAxis) {
  Bench bench;
  const Doubles x =
      bench.put<float>(0, tabulate(360, [](size_t at) { return at * 37 % 101 * 0.25 - 9; }));
  const Doubles flags = bench.put<uint8_t>(1, 96, 0, 1);
  bench.run<Reduced>();
  const auto along = [&](size_t row, size_t count) {
    return sum_of(count, [&](size_t at) { return x[row * 72 + at]; });
  };
  const auto down = [&](size_t column, size_t count) {
    return sum_of(count, [&](size_t row) { return x[row * 72 + column]; });
  };
  bench.expect<float>(2, 5, [&](size_t row) { return along(row, 72); });
  bench.expect<float>(3, 72, [&](size_t at) { return down(at, 5) / 5; });
  bench.expect<float>(4, 72, [&](size_t at) {
    return x[at] * x[72 + at] * x[144 + at] * x[216 + at] * x[288 + at];
  });
  bench.expect<float>(
      5, 5, [&](size_t row) { return *std::max_element(&x[row * 72], &x[row * 72] + 72); });
  bench.expect<float>(6, 72, [&](size_t at) {
    return std::min({x[at], x[72 + at], x[144 + at], x[216 + at], x[288 + at]});
  });
  bench.expect<uint8_t>(7, 64, [&](size_t at) {
    return flags[at % 32] + flags[32 + at % 32] + flags[64 + at % 32] >= (at < 32 ? 1 : 3);
  });
  bench.expect<float>(8, 5, [&](size_t row) { return along(row, 67) / 67; });
  bench.expect<float>(9, 360, [&](size_t at) { return along(at / 72, at % 72 + 1); });
  bench.expect<float>(10, 360, [&](size_t at) { return down(at % 72, at / 72 + 1); });
  bench.expect<float>(11, 72, [&](size_t at) { return down(at, 5); });
}

BENCH_KERNEL(Ranked, const LocalTensor<bool> finished = slot<bool>(2);
             TopK<half, true, true>(h(3), slot<int32_t>(4), h(0), slot<int32_t>(1), finished,
                                    scratch(), 3, {}, {2, 32, 5});
             TopK<half, false, false, false, TopKMode::TOPK_NSMALL>(h(5), slot<int32_t>(6), h(0),
                                                                    {}, {}, 3, {}, {2, 32, 5},
                                                                    false););

TEST(TopK, KeepsTiesInOrderAndPutsNanFirst) {
  Bench bench;
  Doubles rows = {2, 7, -1, 7, 3, 99};
  rows.resize(32, -99);
  rows.insert(rows.end(), {4, 1, NAN, 1, 8});
  bench.put<half>(0, rows);
  bench.put<int32_t>(1, {10, 11, 12, 13, 14});
  bench.put<uint8_t>(2, {0, 1});
  bench.run<Ranked>();
  EXPECT_EQ(bench.get<half>(3, 3), (Doubles{7, 7, 3}));
  EXPECT_EQ(bench.get<half>(3, 18).back(), 8);
  EXPECT_EQ(bench.get<int32_t>(4, 11), (Doubles{11, 13, 14, 0, 0, 0, 0, 0, 5, 5, 5}));
  EXPECT_EQ(bench.get<int32_t>(6, 6), (Doubles{2, 0, 4, 2, 1, 3}));
}

// Batches of 2 heads of 16 x 32. Element (n, s, d) has its number in that order.
double head_element(size_t n, size_t s, size_t d) {
  return static_cast<double>(n * 512 + s * 32 + d);
}
double heads_in_strips(size_t at) {
  return head_element(at / 512, at / 16 % 16, at / 256 % 2 * 16 + at % 16);
}

BENCH_KERNEL(Transposed, using enum TransposeType;
             Transpose(h(1), h(0), TRANSPOSE_NZ2ND_0213, given);
             Transpose(h(2), h(0), scratch(), TRANSPOSE_NZ2NZ_012_WITHOUT_N, given);
             Transpose(h(3), h(2), TRANSPOSE_NZ2NZ_012_WITH_N, given);
             Transpose(h(4), h(2), TRANSPOSE_NZ2ND_012_WITH_N, given);
             Transpose(h(5), h(0), TRANSPOSE_NZ2ND_012_WITHOUT_N, given);
             Transpose(h(6), h(4), TRANSPOSE_ND2ND_ONLY, {1, 16, 32});
             Transpose(h(8), h(0), TRANSPOSE_NZ2NZ_0213, given););

TEST(Transposes, MoveHeadsBetweenTheirFormats) {
  Bench bench;
  bench.put<half>(0, tabulate(1024, heads_in_strips));
  ConfusionTransposeTiling tiling;
  GetTransposeTilingInfo(TensorShape({1, 2, 16, 32}), 0, sizeof(half), 1, tiling);
  bench.run<Transposed>(tiling);
  for (const uint32_t result : {1, 5}) {
    bench.expect<half>(
        result, 1024, [](size_t at) { return head_element(at / 32 % 2, at / 64, at % 32); }, 0);
  }
  bench.expect<half>(3, 1024, heads_in_strips, 0);
  bench.expect<half>(4, 1024, [](size_t at) { return at; }, 0);
  bench.expect<half>(6, 512, [](size_t at) { return head_element(0, at % 16, at / 16); }, 0);
  bench.expect<half>(
      8, 8192,
      [](size_t at) {
        return at / 16 % 16 < 2 ? head_element(at / 16 % 16, at / 512, at / 256 % 2 * 16 + at % 16)
                                : 0;
      },
      0);
}

constexpr TransDataConfig kSplit{DataFormat::NCDHW, DataFormat::NDC1HWC0};
constexpr TransDataConfig kToFractals{DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
constexpr TransDataConfig kFromFractals{DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};
BENCH_KERNEL(Formatted, auto plain = MakeLayout(MakeShape(2, 18, 2, 1, 2), MakeStride());
             auto split = MakeLayout(MakeShape(2, 2, 2, 1, 2, 16), MakeStride());
             auto fractals = MakeLayout(MakeShape(2, 2, 1, 2, 1, 16, 16), MakeStride());
             using Plain = decltype(plain); using Fractals = decltype(fractals);
             TransData<kSplit>(h(1), h(0), TransDataParams<Plain, decltype(split)>{plain, split});
             TransData<kToFractals>(h(2), h(0), TransDataParams<Plain, Fractals>{plain, fractals});
             TransData<kFromFractals>(h(3), h(2),
                                      TransDataParams<Fractals, Plain>{fractals, plain}););

TEST(Transposes, SplitChannelsAndPadThemWithZeros) {
  Bench bench;
  const Doubles x = bench.put<half>(0, 2 * 18 * 2 * 16, 1, 99);
  bench.run<Formatted>();
  const auto element = [&](size_t n, size_t c, size_t d, size_t w) {
    return n < 2 && c < 18 ? x[((n * 18 + c) * 2 + d) * 16 + w] : 0;
  };
  bench.expect<half>(
      1, 256,
      [&](size_t at) {
        return element(at / 128, at / 32 % 2 * 16 + at % 16, at / 64 % 2, at / 16 % 2);
      },
      0);
  bench.expect<half>(
      2, 2048,
      [&](size_t at) {
        return element(at / 16 % 16, at / 512 % 2 * 16 + at % 16, at / 1024, at / 256 % 2);
      },
      0);
  bench.expect<half>(3, x.size(), [&](size_t at) { return at % 16 < 2 ? x[at] : NAN; }, 0);
}

BENCH_KERNEL(Filtered, Pad(f(2), f(0), {1, 2, -7}, {8, 5, 5});
             Pad(f(3), f(0), {0, 3, 9}, {4, 8, 5}); UnPad(f(4), f(0), {0, 3}, scratch(), {4, 8});
             DropOut(f(5), f(0), slot<uint8_t>(1), 0.5F, {2, 16, 32});
             DropOut(f(6), f(0), slot<uint8_t>(1), scratch(), 0.25F, {2, 32, 4});
             Select(f(7), f(0), 1.5F, slot<uint8_t>(1), scratch(), {2, 16, 32});
             Select(f(8), 1.5F, f(0), slot<uint8_t>(1), scratch(), {2, 16, 32});
             Arange(f(9), -2.0F, 0.5F, 70); ArithProgression<int32_t>(slot<int32_t>(10), 5, 3, 7););

TEST(Filters, PadChooseAndCount) {
  Bench bench;
  const Doubles x = bench.put<float>(0, 64, 2, 9);
  const Doubles mask = bench.put<uint8_t>(1, 64, 0, 1);
  bench.run<Filtered>();
  bench.expect<float>(2, 64, [&](size_t at) {
    return at % 8 >= 1 && at % 8 < 6 ? x[at / 8 * 5 + at % 8 - 1] : -7;
  });
  bench.expect<float>(3, 32, [&](size_t at) { return at % 8 < 5 ? x[at] : 9; });
  bench.expect<float>(4, 20, [&](size_t at) { return x[at / 5 * 8 + at % 5]; });
  const auto is_set = [&](size_t at) { return mask[at / 16 * 32 + at % 16] != 0; };
  bench.expect<float>(5, 32, [&](size_t at) { return is_set(at) ? 2 * x[at] : 0; });
  bench.expect<float>(6, 64, [&](size_t at) { return at % 8 == 0 ? 4 * x[at] * mask[at / 8] : 0; });
  bench.expect<float>(7, 32, [&](size_t at) { return is_set(at) ? 1.5 : x[at]; });
  bench.expect<float>(8, 32, [&](size_t at) { return is_set(at) ? x[at] : 1.5; });
  bench.expect<float>(9, 70, [](size_t at) { return 0.5 * static_cast<double>(at) - 2; });
  EXPECT_EQ(bench.get<int32_t>(10, 8), (Doubles{5, 8, 11, 14, 17, 20, 23, 0}));
}

BENCH_KERNEL(Expanded, const LocalTensor<int8_t> x = slot<int8_t>(0, 128);
             AscendAntiQuant<int8_t, half, false>(h(3), x, h(1), h(2), 4, {2, 32, 2, 32});
             AscendAntiQuant<int8_t, half, true>(h(4), x, h(1), h(2), scratch(), 64, {2, 2, 2, 2});
             AscendAntiQuant<int8_t, half, false>(h(5), x, half(3), half(0.5), 4););

TEST(Quantization, IsUndoneByGroupsAlongEitherAxis) {
  Bench bench;
  const Doubles x = bench.put<int8_t>(0, 128, -100, 100);
  const Doubles offsets = bench.put<half>(1, 64, -9, 9);
  const Doubles scales = bench.put<half>(2, 64, 1, 2);
  bench.run<Expanded>();
  const auto with = [&](size_t at, size_t group) {
    return (x[at] + offsets[group]) * scales[group];
  };
  bench.expect<half>(3, 128, [&](size_t at) { return with(at, at / 64 * 32 + at % 32); });
  bench.expect<half>(4, 128, [&](size_t at) { return with(at, at / 32); });
  bench.expect<half>(5, 128, [&](size_t at) { return (x[at] + 3) / 2; });
}

}  // namespace
}  // namespace shmsim::test
