// Softmax, its flash forms and its gradient.
#include "tests/device/ascendc/library/bench.h"

namespace shmsim::test {
namespace {

// For rows whose elements lie within 8 of each other.
constexpr double kSoftmaxUnits = 8;

// Statistics of the first `columns` of each row.
struct Shares {
  Shares(Doubles values, size_t pitch, size_t columns) : x(std::move(values)), pitch(pitch) {
    for (size_t first = 0; first < x.size(); first += pitch) {
      max.push_back(*std::max_element(&x[first], &x[first] + columns));
      sum.push_back(sum_of(columns, [&](size_t at) { return power(first + at); }));
    }
  }
  double power(size_t at) const { return std::exp(x[at] - max[at / pitch]); }
  double share(size_t at) const { return power(at) / sum[at / pitch]; }

  Doubles x;
  size_t pitch;
  Doubles max;
  Doubles sum;
};

BENCH_KERNEL(Padded, constexpr SoftMaxShapeInfo kShape{6, 48, 6, 41};
             SoftMax<float>(f(1), f(2), f(3), f(0), scratch(512), given, kShape);
             SimpleSoftMax<float>(f(4), f(2), f(3), f(0), given, kShape);
             LogSoftMax<float>(f(5), f(6), f(7), f(0), scratch(), {}, kShape);
             SoftMax<half>(h(8), f(9), f(10), h(8), given, kShape););

TEST(Softmax, LeavesThePaddingOutOfItsStatistics) {
  Bench bench;
  const Shares wide(bench.put<float>(0, 6 * 48, -4, 4), 48, 41);
  const Shares narrow(bench.put<half>(8, 6 * 48, -4, 4), 48, 41);
  SoftMaxTiling tiling;
  SoftMaxTilingFunc(TensorShape({6, 48}), sizeof(float), 512, tiling);
  EXPECT_EQ(tiling.splitM * tiling.rangeM + tiling.tailM, 6U);
  bench.run<Padded>(tiling);
  for (const uint32_t result : {1, 4}) {
    bench.expect<float>(result, 6 * 48, [&](size_t at) { return wide.share(at); }, kSoftmaxUnits);
  }
  bench.expect<float>(2, 6 * 8, [&](size_t at) { return wide.sum[at / 8]; }, kSoftmaxUnits);
  bench.expect<float>(3, 6 * 8, [&](size_t at) { return wide.max[at / 8]; });
  bench.expect<float>(
      5, 6 * 48, [&](size_t at) { return std::log10(wide.share(at)); }, kSoftmaxUnits);
  bench.expect<half>(8, 6 * 48, [&](size_t at) { return narrow.share(at); });
  bench.expect<float>(9, 6 * 8, [&](size_t at) { return narrow.sum[at / 8]; }, kSoftmaxUnits);
}

BENCH_KERNEL(Shaped, const uint32_t axes[] = {2, 8, 32}; LocalTensor<half> x = h(0);
             x.SetShapeInfo({3, axes}); SoftMax(h(1), x, SoftMaxTiling{});
             SoftMax<half, false, false, true>(h(3), h(4), h(5), h(2), SoftMaxTiling{},
                                               {16, 32, 16, 32}););

TEST(Softmax, TakesTheTensorsShapeAndTheNzFormat) {
  Bench bench;
  const Shares rows(bench.put<half>(0, 16 * 32, -4, 4), 32, 32);
  const auto plain_index = [](size_t at) { return at / 16 % 16 * 32 + at / 256 * 16 + at % 16; };
  bench.put<half>(2, tabulate(16 * 32, [&](size_t at) { return rows.x[plain_index(at)]; }));
  bench.run<Shaped>();
  bench.expect<half>(1, 16 * 32, [&](size_t at) { return rows.share(at); });
  bench.expect<half>(3, 16 * 32, [&](size_t at) { return rows.share(plain_index(at)); });
  bench.expect<half>(5, 16 * 16, [&](size_t at) { return rows.max[at / 16]; });
}

constexpr SoftmaxConfig kDense{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
BENCH_KERNEL(
    InTwoParts, constexpr SoftMaxShapeInfo kShape{8, 32, 8, 32}; if (given == 0) {
      SoftmaxFlash<float>(f(0), f(2), f(3), f(0), f(4), f(2), f(3), {}, false, kShape);
      SoftmaxFlash<float>(f(1), f(2), f(3), f(1), f(4), f(2), f(3), {}, true, kShape);
    } else if (given == 1) {
      SoftmaxFlashV2<float, false>(f(0), f(2), f(3), f(0), f(4), f(2), f(3), {}, kShape);
      SoftmaxFlashV2<float, true>(f(1), f(2), f(3), f(1), f(4), f(2), f(3), scratch(), {}, kShape);
    } else {
      SoftmaxFlashV2<float, false, false, false, false, kDense>(f(0), f(2), f(3), f(0), f(4), f(2),
                                                                f(3), {}, kShape);
      SoftmaxFlashV2<float, true, false, false, false, kDense>(f(1), f(5), f(2), f(3), f(1), f(4),
                                                               f(2), f(3), {}, kShape);
    });

TEST(Softmax, InTwoPartsComesToThatOfWholeRows) {
  for (const int form : {0, 1, 2}) {
    SCOPED_TRACE(form);
    Bench bench;
    const Shares parts[] = {{bench.put<float>(0, 256, -4, 4), 32, 32},
                            {bench.put<float>(1, 256, -4, 4), 32, 32}};
    const Shares whole(
        tabulate(512, [&](size_t at) { return parts[at / 32 % 2].x[at / 64 * 32 + at % 32]; }), 64,
        64);
    bench.run<InTwoParts>(form);
    const size_t copies = form == 2 ? 1 : 8;
    const auto part_of_whole = [&](size_t row, size_t column) {
      return form == 0 ? whole.share(row * 64 + column) : whole.power(row * 64 + column);
    };
    bench.expect<float>(
        1, 256, [&](size_t at) { return part_of_whole(at / 32, 32 + at % 32); }, kSoftmaxUnits);
    bench.expect<float>(
        2, 8 * copies, [&](size_t at) { return whole.sum[at / copies]; }, kSoftmaxUnits);
    bench.expect<float>(3, 8 * copies, [&](size_t at) { return whole.max[at / copies]; });
    bench.expect<float>(
        4, 8 * copies,
        [&](size_t at) {
          const size_t row = at / copies;
          return part_of_whole(row, 0) /
                 (form == 0 ? parts[0].share(row * 32) : parts[0].power(row * 32));
        },
        kSoftmaxUnits);
    bench.expect<float>(5, 8, [&](size_t at) { return form == 2 ? parts[1].max[at] : 0; });
  }
}

BENCH_KERNEL(Shifted, SoftMaxParams params{2, 512, 2, 512, 1, 8, 0.5F};
             SoftmaxFlashV3<half, float, false>(h(0), f(2), f(3), f(4), h(0), h(5), f(2), f(3),
                                                f(4), {}, params);
             params.loopCnt = 2;
             SoftmaxFlashV3<half, float, true>(h(1), f(2), f(3), f(4), h(1), h(5), f(2), f(3), f(4),
                                               scratch(), {}, params););

// With an alpha of a half, each eighth of a row gets its own mean added.
TEST(Softmax, OfTheThirdFormUndoesAShiftByLocalMeans) {
  Bench bench;
  const Doubles parts[] = {bench.put<half>(0, 1024, -3, 2), bench.put<half>(1, 1024, -2, 3)};
  const auto element = [&](size_t at) { return parts[at / 512 % 2][at / 1024 * 512 + at % 512]; };
  const auto mean_around = [&](size_t at, size_t count) {
    return sum_of(count, [&](size_t each) { return element(at / count * count + each); }) /
           static_cast<double>(count);
  };
  const Shares whole(tabulate(2048,
                              [&](size_t at) {
                                return element(at) + mean_around(at, 64) - mean_around(at, 1024);
                              }),
                     1024, 1024);
  bench.run<Shifted>();
  bench.expect<half>(1, 1024,
                     [&](size_t at) { return whole.power(at / 512 * 1024 + 512 + at % 512); });
  bench.expect<float>(3, 16, [&](size_t at) { return whole.sum[at / 8]; }, kSoftmaxUnits);
  bench.expect<float>(4, 16, [&](size_t at) { return whole.max[at / 8]; }, kSoftmaxUnits);
}

BENCH_KERNEL(Backward, constexpr SoftMaxShapeInfo kShape{4, 16, 4, 13};
             SoftmaxGrad(f(2), f(0), f(1), {}, false, kShape);
             SoftmaxGradFront(f(3), f(0), f(1), scratch(), {}, kShape);
             f(6).SetValue(0, AdjustSoftMaxRes(f(4), f(5), 0x3F800000, 7.0F, kShape));
             f(6).SetValue(1, AdjustSoftMaxRes(f(4), f(5), 0x41000000, 9.0F, kShape)););

TEST(Softmax, HasAGradientAndAnAdjustment) {
  Bench bench;
  const Doubles dy = bench.put<float>(0, 64, -1, 1);
  const Doubles y = bench.put<float>(1, 64, 0, 1);
  bench.put<float>(5, tabulate(32, [](size_t at) { return at / 8; }));
  bench.run<Backward>();
  const auto dot = [&](size_t row) {
    return sum_of(13, [&](size_t at) { return dy[row * 16 + at] * y[row * 16 + at]; });
  };
  bench.expect<float>(2, 64, [&](size_t at) { return (dy[at] - dot(at / 16)) * y[at]; });
  bench.expect<float>(3, 32, [&](size_t at) { return dot(at / 8); });
  bench.expect<float>(4, 64, [](size_t at) { return at / 16 == 1 ? 7 : 0; });
  EXPECT_EQ(bench.get<float>(6, 2), (Doubles{1, 0}));
}

}  // namespace
}  // namespace shmsim::test
