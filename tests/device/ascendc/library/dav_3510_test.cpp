// The high-level calls that only dav-3510 has.
#include "tests/device/ascendc/library/bench.h"

namespace shmsim::test {
namespace {

__aicore__ LocalTensor<bool> truths(uint32_t part) { return slot<bool>(4)[32 * part]; }

constexpr LogicalOrsConfig kScalarFirst{false, 0};
BENCH_KERNEL(Tested, IsNan(truths(0), f(0), 5); IsInf(truths(1), f(0), 5);
             IsFinite(truths(2), f(0), 5); LogicalNot(truths(3), f(0), 5);
             LogicalAnd(truths(4), f(0), f(1), 5); LogicalOr(truths(5), f(0), f(1), 5);
             LogicalXor(truths(6), f(0), f(1), 5); LogicalAnds(truths(7), f(1), 2.0F, 5);
             LogicalOrs<kScalarFirst>(truths(8), f(1)[1], f(0), 5); IsNan(f(5), f(0), 5);
             Where(f(6), f(1), 7.0F, truths(2), 5); Clamp(f(7), f(0), -1.0F, f(1), 5););

TEST(Logic, TestsAndChoosesElements) {
  Bench bench;
  bench.put<float>(0, {NAN, -INFINITY, 0, 3, 0});
  bench.put<float>(1, {1, 0, 0, 2, -5});
  bench.run<Tested>();
  const char* const expected[] = {"10000", "01000", "00111", "00101", "10010",
                                  "11011", "01001", "10011", "11010"};
  bench.expect<uint8_t>(
      4, 9 * 32, [&](size_t at) { return at % 32 < 5 && expected[at / 32][at % 32] == '1'; });
  EXPECT_EQ(bench.get<float>(5, 2), (Doubles{1, 0}));
  EXPECT_EQ(bench.get<float>(6, 5), (Doubles{7, 7, 0, 2, -5}));
  bench.expect<float>(7, 5, [](size_t at) { return Doubles{NAN, -1, 0, 2, -5}[at]; });
  EXPECT_TRUE(std::isnan(bench.get<float>(7, 1)[0]));
}

BENCH_KERNEL(Newer, const LocalTensor<int64_t> a = slot<int64_t>(2);
             const LocalTensor<int64_t> out = slot<int64_t>(3); BitwiseAnd(out, a, a[4], 1);
             BitwiseOr(out[4], a, a[4], 1); BitwiseXor(out[8], a, a[4], 1);
             BitwiseNot(out[12], a, 1); Rint(f(4), f(0), 64); Fma(f(5), f(0), f(1), f(0), 64);
             SinCos(f(6), f(7), f(0), 64); Hypot(f(8), f(0), f(1), 64); Silu(f(1), f(1), 64););

TEST(Functions, ThatAreNewerAreWithinOneUnit) {
  Bench bench;
  const Doubles x = bench.put<float>(0, 64, -9, 9);
  const Doubles y = bench.put<float>(1, 64, -9, 9);
  bench.put<int64_t>(2, {0x1p40 + 12, 0, 0, 0, 10});
  bench.run<Newer>();
  const double bits[] = {8, 0x1p40 + 14, 0x1p40 + 6, -0x1p40 - 13};
  bench.expect<int64_t>(3, 16, [&](size_t at) { return at % 4 == 0 ? bits[at / 4] : 0; });
  bench.expect<float>(4, 64, [&](size_t at) { return std::round(x[at]); });
  bench.expect<float>(5, 64, [&](size_t at) { return x[at] * (y[at] + 1); });
  bench.expect<float>(6, 64, [&](size_t at) { return std::sin(x[at]); });
  bench.expect<float>(7, 64, [&](size_t at) { return std::cos(x[at]); });
  bench.expect<float>(8, 64, [&](size_t at) { return std::sqrt(x[at] * x[at] + y[at] * y[at]); });
  bench.expect<float>(1, 64, [&](size_t at) { return y[at] / (1 + std::exp(-y[at])); });
}

constexpr QuantizeConfig kByToken{QuantizePolicy::PER_TOKEN, true, RoundMode::CAST_FLOOR};
constexpr DequantizeConfig kByChannel{DequantizePolicy::PER_CHANNEL};
constexpr AntiQuantizeConfig kByGroup{AntiQuantizePolicy::PER_GROUP, true};
constexpr AscendAntiQuantConfig kTransposed{false, true, 0};
BENCH_KERNEL(Scaled, Quantize<kByToken>(slot<int8_t>(4), f(0), f(1), 0.5F, {2, 64});
             Dequantize<kByChannel>(f(5), slot<int32_t>(2), f(1), 0, {2, 64});
             AntiQuantize<kByGroup>(f(6), slot<int8_t>(3), f(1), f(0), {2, 64, 32});
             AscendAntiQuant<float, int8_t, float, kTransposed, AscendAntiQuantPolicy::PER_GROUP>(
                 f(7), slot<int8_t>(3), f(1), f(0), {2, 64, 128, 32}););

TEST(Quantization, FollowsItsPolicy) {
  Bench bench;
  const Doubles x = bench.put<float>(0, 128, -99, 99);
  const Doubles scales = bench.put<float>(1, 64, 1, 2);
  const Doubles wide = bench.put<int32_t>(2, 128, -9999, 9999);
  const Doubles narrow = bench.put<int8_t>(3, 128, -99, 99);
  bench.run<Scaled>();
  bench.expect<int8_t>(4, 128, [&](size_t at) {
    return std::clamp(std::floor(x[at] * scales[at / 64] + 0.5), -128.0, 127.0);
  });
  bench.expect<float>(5, 128, [&](size_t at) { return wide[at] * scales[at % 64]; });
  bench.expect<float>(6, 128,
                      [&](size_t at) { return (narrow[at] + x[at / 32]) * scales[at / 32]; });
  bench.expect<float>(7, 128, [&](size_t at) { return narrow[at] * scales[at / 32]; });
}

constexpr SortConfig kDescending{SortType::RADIX_SORT, true};
BENCH_KERNEL(Ordered, const LocalTensor<int16_t> x = slot<int16_t>(0); using enum TransposeType;
             Sort(slot<int16_t>(2), slot<uint32_t>(3), x, 6);
             Sort<int16_t, int64_t, false, kDescending>(slot<int16_t>(4), slot<int64_t>(5), x,
                                                        slot<int64_t>(1), scratch(), 6);
             Transpose(slot<int16_t>(6), x, TRANSPOSE_ND2ND_021, {1, 2, 3});
             Transpose(slot<int16_t>(7), x, TRANSPOSE_ND2ND_102, {3, 2, 1});
             Transpose(slot<int16_t>(8), x, TRANSPOSE_ND2ND_210, {2, 1, 3});
             const uint32_t shape[] = {2, 3};
             ReduceMax<int16_t, Pattern::Reduce::AR>(slot<int16_t>(9), x, shape, false););

TEST(Arrangements, OfRowsThatAreNotWholeBlocks) {
  Bench bench;
  bench.put<int16_t>(0, {5, -3, 9, 5, 0, -7});
  bench.put<int64_t>(1, {10, 11, 12, 13, 14, 15});
  bench.run<Ordered>();
  EXPECT_EQ(bench.get<int16_t>(2, 6), (Doubles{-7, -3, 0, 5, 5, 9}));
  EXPECT_EQ(bench.get<uint32_t>(3, 6), (Doubles{5, 1, 4, 0, 3, 2}));
  EXPECT_EQ(bench.get<int64_t>(5, 6), (Doubles{12, 10, 13, 14, 11, 15}));
  EXPECT_EQ(bench.get<int16_t>(6, 6), (Doubles{5, 5, -3, 0, 9, -7}));
  EXPECT_EQ(bench.get<int16_t>(7, 6), (Doubles{5, 9, 0, -3, 5, -7}));
  EXPECT_EQ(bench.get<int16_t>(8, 6), (Doubles{5, 5, -3, 0, 9, -7}));
  EXPECT_EQ(bench.get<int16_t>(9, 2), (Doubles{9, 5}));
}

BENCH_KERNEL(Random, PhiloxRandom<10>(slot<uint32_t>(0), {0, 0}, {0, 0, 0, 0}, 16);
             PhiloxRandom<10>(slot<uint32_t>(1), {0, 0}, {~0U, ~0U, ~0U, ~0U},
                              PhiloxRandomParams{12, 2, 4});
             PhiloxRandom<10>(f(2), {0, 0}, {0, 0, 0, 0}, 4););

// The first four words are the published answer for a key and a counter of zeros.
TEST(Philox, GivesTheKnownAnswer) {
  Bench bench;
  bench.run<Random>();
  const Doubles words = bench.get<uint32_t>(0, 16);
  EXPECT_EQ(bench.get<uint32_t>(0, 4), (Doubles{0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8}));
  bench.expect<uint32_t>(1, 8, [&](size_t at) { return at < 4 ? NAN : words[4 + at]; });
  bench.expect<float>(2, 4, [&](size_t at) { return std::fmod(words[at], 0x1p23) / 0x1p23; });
}

}  // namespace
}  // namespace shmsim::test
